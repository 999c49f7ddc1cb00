import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { ask, withLink } from "../client/connect/link.ts";

export const record = {
  name: "note",
  summary: "Leave a note for whoever drives a terminal",
  details: "The next run or wait delivers it, once. peek shows it without using it up.",
  operands: ["terminal", "message"],
  required: 2,
  flags: [],
  statuses: ["noted"],
  examples: ["note build 'I fixed the certificate; try again'"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export function operate({ terminal, message }: Args, { home, signal }: Context): Promise<Draft> {
  return withLink(home, terminal, async (link) => {
    await ask(link, ["note", { text: message }], signal);
    return { status: "noted", terminal };
  });
}
