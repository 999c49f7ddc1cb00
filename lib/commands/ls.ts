import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { summaryOf } from "../client/reply/status.ts";
import { asTree, withTrueParents } from "../client/lifecycle/family.ts";
import { observeAll } from "../client/connect/observe.ts";
import { type Skipped, skippedText } from "../client/connect/stored_state.ts";

export const record = {
  name: "ls",
  summary: "List the terminals, live and dead",
  operands: [],
  required: 0,
  flags: ["tree"],
  statuses: ["ok"],
  examples: ["ls", "ls --tree"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate({ tree }: Args, { home, signal }: Context): Promise<Draft> {
  const skipped: Skipped[] = [];
  const all = withTrueParents(await observeAll(home, signal, skipped)).map((state) =>
    summaryOf(home, state)
  );
  return { status: "ok", output: skippedText(skipped), terminals: tree ? asTree(all) : all };
}
