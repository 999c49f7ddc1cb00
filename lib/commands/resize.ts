import type { CommandRecord } from "../flags/record.ts";
import type { Args } from "../flags/table.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { ask, withLink } from "../client/connect/link.ts";

export const record: CommandRecord = {
  name: "resize",
  summary: "Change a terminal's screen size",
  operands: ["terminal", "size"],
  required: 2,
  flags: [],
  meanings: { size: "Columns and rows" },
  statuses: ["ok"],
  examples: ["resize build 80x24"],
};

export function operate({ terminal, size }: Args, { home, signal }: Context): Promise<Draft> {
  return withLink(home, terminal!, async (link) => {
    await ask(link, ["resize", size!], signal);
    return { status: "ok", terminal, mode: link.state.mode };
  });
}
