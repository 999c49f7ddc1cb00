import { Dashboard } from "./dashboard.ts";
import type { ArgsOf, CommandRecord } from "../../../commands/flags/record.ts";
import type { Context } from "../../../client/reply/context.ts";
import { Fleet } from "../../../client/connect/fleet.ts";
import { usesColour } from "../stdio.ts";
import { requireTty, untilSignalled } from "../tty.ts";

export const record = {
  name: "watch",
  summary: "Show a live dashboard of every project's terminals",
  details: "Each has its status, command, age and last lines, and those awaiting input stand " +
    "out. The arrows or j and k select, Tab goes to the next that is waiting, Enter attaches " +
    "(Ctrl-Q comes back), and q leaves.",
  operands: [],
  required: 0,
  flags: ["readOnly"],
  meanings: { readOnly: "Enter attaches without typing" },
  statuses: [],
  examples: ["watch"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function perform({ readOnly }: Args, { home }: Context): Promise<number> {
  requireTty("watch", { command: "events" });
  const fleet = await Fleet.open(home, { subscribe: "output", everywhere: true });
  const dashboard = new Dashboard(fleet, { styled: usesColour(Deno.stdout), readOnly });
  return await untilSignalled((signal) => dashboard.run(signal)).finally(() => fleet.close());
}
