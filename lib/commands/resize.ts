import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { ask, withLink } from "../client/connect/link.ts";

export const record = {
  name: "resize",
  summary: "Change a terminal's screen size",
  operands: ["terminal", "size"],
  required: 2,
  flags: [],
  meanings: { size: "Columns and rows" },
  statuses: ["ok"],
  examples: ["resize build 80x24"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export function operate({ terminal, size }: Args, { home, signal }: Context): Promise<Draft> {
  return withLink(home, terminal, async (link) => {
    await ask(link, ["resize", size!], signal);
    return { status: "ok", terminal, mode: link.state.mode };
  });
}
