import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { summaryOf } from "../client/reply/status.ts";
import { survivorParts } from "../client/reply/survivors.ts";
import { PairmuxError } from "../system/errors.ts";
import { withChildren, withTrueParents } from "../client/lifecycle/family.ts";
import {
  requireState,
  type Skipped,
  skippedText,
  storedStates,
} from "../client/connect/stored_state.ts";
import { terminate } from "../client/lifecycle/terminate.ts";

export const record = {
  name: "kill",
  summary: "End terminals, their processes and their child terminals",
  details: "A terminal's session and descendants get TERM, and two seconds later KILL. A daemon " +
    "that has detached itself may be serving others, so it is left, and named in survivors. " +
    "--daemons ends those too, also for a dead terminal. The journal is kept. From inside a " +
    "terminal, --all means the terminals below that one.",
  operands: ["terminals"],
  required: 0,
  flags: ["all", "everywhere", "daemons"],
  meanings: { all: "Every terminal of this project" },
  statuses: ["killed"],
  examples: ["kill web", "kill web db", "kill web --daemons", "kill --all"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(args: Args, { home }: Context): Promise<Draft> {
  const { all, everywhere, daemons } = args;
  const names = args.terminals?.map((name) => home.names.shortest(name));
  if (!names === !all) throw usageError(record, "kill needs either terminals' names or --all");
  if (everywhere && !all) throw usageError(record, "--everywhere needs --all");
  const named = names?.map((name) => requireState(home, name));
  const skipped: Skipped[] = [];
  const everyone = withTrueParents(storedStates(home, { skipped }));
  const { inside } = home;
  const inScope = new Set(all ? home.terminalNames(everywhere) : []);
  const roots = named ??
    everyone.filter(({ name, parent }) =>
      inside && !everywhere ? parent === inside : inScope.has(name)
    );
  const targets = withChildren(roots, everyone).filter(({ name }) => named || name !== inside);

  // Our own terminal may be among them, and its hang-up must not stop the job half done.
  const carryOn = (): void => {};
  if (inside) Deno.addSignalListener("SIGHUP", carryOn);
  const { after, survivors, unseen } = await terminate(home, targets, { daemons })
    .finally(() => inside && Deno.removeSignalListener("SIGHUP", carryOn));

  const killed = after.filter(({ name }, index) =>
    targets[index]!.phase !== "dead" || names?.includes(name)
  );
  const living = killed.find(({ phase }) => phase !== "dead");
  if (living) {
    throw new PairmuxError(
      "E_STATE",
      `terminal "${living.name}" is still running: its processes cannot be seen from here, and ` +
        "its recorder does not answer; run kill where the terminal was opened",
      { command: "doctor" },
    );
  }
  const left = survivorParts(home, survivors, targets);
  const notes = [
    all && skippedText(skipped.filter(({ name }) => inScope.has(name))),
    left.output,
    ...unseen.map((name) =>
      `the processes of "${name}" cannot be seen from here; any that ignored its hang-up run on`
    ),
  ];
  return {
    status: "killed",
    terminal: names?.length === 1 ? names[0] : undefined,
    ...left,
    output: notes.filter(Boolean).join("\n"),
    terminals: killed.length > 1 || all
      ? killed.map((state) => summaryOf(home, state, everywhere))
      : undefined,
  };
}
