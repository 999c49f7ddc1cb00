import type { CommandRecord } from "../flags/record.ts";
import type { Args } from "../flags/table.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";

/** The shape of every other module in this folder. */
export interface Operation {
  record: CommandRecord;
  operate(args: Args, context: Context): Promise<Draft>;
}
