import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { operate as note } from "./note.ts";

export const record = {
  name: "report",
  summary: "From inside a terminal, leave a note for whoever drives it",
  operands: ["message"],
  required: 1,
  flags: [],
  statuses: ["noted"],
  examples: ["report 'migration finished'"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export function operate({ message }: Args, context: Context): Promise<Draft> {
  const terminal = context.home.inside;
  if (!terminal) {
    throw usageError(record, "report works only inside a pairmux terminal; elsewhere use note");
  }
  return note({ terminal, message }, context);
}
