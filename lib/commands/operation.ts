import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import type { ArgsOf, CommandRecord } from "./flags/record.ts";

/** The shape of each command's module in this folder. A front makes `args` from `record`. */
export interface Operation {
  record: CommandRecord;
  operate(args: ArgsOf<CommandRecord>, context: Context): Promise<Draft>;
}
