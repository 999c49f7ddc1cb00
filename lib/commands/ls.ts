import { sandboxWarning } from "../client/connect/confinement.ts";
import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { summaryOf } from "../client/reply/status.ts";
import { asTree, withTrueParents } from "../client/lifecycle/family.ts";
import { observeAll } from "../client/connect/observe.ts";
import { type Skipped, skippedText } from "../client/connect/stored_state.ts";

export const record = {
  name: "ls",
  summary: "List this project's terminals, live and dead",
  details: "A project is a git work tree, or else a folder. The reply says how many terminals " +
    "other projects have. One that its name alone wouldn't reach from here is listed with its address.",
  operands: [],
  required: 0,
  flags: ["tree", "everywhere"],
  statuses: ["ok"],
  examples: ["ls", "ls --tree", "ls --everywhere"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate({ tree, everywhere }: Args, context: Context): Promise<Draft> {
  const { home, signal } = context;
  const skipped: Skipped[] = [];
  const states = withTrueParents(await observeAll(home, { everywhere, signal, skipped }));
  const listed: (TerminalState & { depth?: number })[] = tree ? asTree(states) : states;
  const elsewhere = everywhere ? 0 : home.names.countElsewhere();
  return {
    status: "ok",
    output: skippedText(skipped),
    warning: sandboxWarning(states),
    terminals: listed.map((state) => ({
      ...summaryOf(home, state, everywhere),
      depth: state.depth,
    })),
    in_other_projects: elsewhere || undefined,
    next: elsewhere ? [{ command: "ls", args: { everywhere: true } }] : undefined,
  };
}
