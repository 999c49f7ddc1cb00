/** The flags that `run`, `send` and `wait` share, and the wait that they describe. */
import type { Context } from "../../client/reply/context.ts";
import { CONDITION_NAMES, type ConditionName } from "../../client/wait/conditions.ts";
import type { WaitOptions } from "../../client/wait/options.ts";
import { Wait } from "../../client/wait/wait.ts";
import { badArgs } from "../../system/errors.ts";
import type { FlagName } from "./table.ts";

const MODIFIERS = [
  ...["quiet", "interval", "notify", "fixed", "ignoreCase", "timeout"] as const,
  ...["head", "tail", "maxBytes", "check", "raw"] as const,
] satisfies FlagName[];

export const WAIT_FLAGS: (ConditionName | (typeof MODIFIERS)[number])[] = [
  ...CONDITION_NAMES,
  ...MODIFIERS,
];

export function prepareWait(options: WaitOptions, context: Context): Promise<Wait> {
  if (options.quiet !== undefined && !options.settled) throw badArgs("--quiet needs --settled");
  // The hint to wait again repeats every flag but --notify, which would ring the person each time.
  const names = [...CONDITION_NAMES, "cmd", "all", ...MODIFIERS].filter((name) =>
    name !== "notify"
  );
  const retryArgs = Object.fromEntries(names.map((name) => [name, context.given[name]]));
  return Wait.prepare(options, { context, retryArgs });
}
