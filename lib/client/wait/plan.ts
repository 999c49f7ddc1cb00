import { type Args, CONDITION_FLAGS } from "../../flags/table.ts";
import type { Subscription } from "../../protocol/messages.ts";
import type { Match } from "../reply/reply.ts";
import { doneCheck } from "./done.ts";
import { idleCheck } from "./idle.ts";
import { afterLastLine } from "./last_line.ts";
import type { Outside } from "./outside.ts";
import type { Check, Scope } from "./scope.ts";

const OUTSIDE = ["port", "http", "file", "probe", "channel"];
const ABOUT_OUTPUT = ["pattern", "screenText", "screenGone"];

/** A wait's conditions, checked and compiled before anything is typed. */
export interface Plan {
  args: Args;
  subscription: Subscription;
  outside?: Outside;
  /** A terminal's checks. The first that holds wins, so what came first in time comes first. */
  checks(scope: Scope, doneId: number | undefined): Check[];
  earlierMatch(scope: Scope, signal?: AbortSignal): Promise<Match | undefined> | undefined;
}

export function conditionsIn(args: Args): string[] {
  return CONDITION_FLAGS.filter((name) => args[name] !== undefined);
}

export function needsTerminal(args: Args): boolean {
  return conditionsIn(args).some((name) => !OUTSIDE.includes(name));
}

/** Loads only what the conditions need: a plain `run` pays for none of the rest. */
export async function planFor(args: Args): Promise<Plan> {
  const conditions = conditionsIn(args);
  const only = (...names: string[]): boolean => conditions.every((name) => names.includes(name));
  const more = only("done", "idle") ? undefined : await import("./more_conditions.ts");
  const others = await more?.compileConditions(args, {
    needsOutput: only(...ABOUT_OUTPUT),
    hasOutside: conditions.some((name) => OUTSIDE.includes(name)),
  });
  const aboutOutput = args.idle !== undefined || args.human ||
    conditions.some((name) => ABOUT_OUTPUT.includes(name));
  const endings: Plan["checks"] = (scope, doneId) => [
    ...args.done ? [doneCheck(scope, doneId)] : [],
    ...args.idle !== undefined ? [idleCheck(scope, args.idle)] : [],
    ...others ? [others.watched(scope)] : [],
  ];
  return {
    args,
    subscription: aboutOutput ? "output" : "state",
    outside: others?.outside,
    earlierMatch: (scope, signal) => others?.earlierMatch(scope, signal),
    checks: (scope, doneId) => [
      ...others?.leading(scope) ?? [],
      ...scope.options.batch
        ? [afterLastLine(scope, (id) => endings(scope, id))]
        : endings(scope, doneId),
      (state) => state.phase === "dead" ? { status: "dead" } : undefined,
    ],
  };
}
