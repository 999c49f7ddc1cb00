import type { Check, Scope } from "./scope.ts";

/** After a `send` of several lines, holds back the checks about a command until the last is in. */
export function afterLastLine(scope: Scope, checksFor: (id: number | undefined) => Check[]): Check {
  const { options } = scope;
  let checks: Check[] | undefined;
  return async (state, signal) => {
    if (!checks) {
      const batch = state.batch?.token === options.batch ? state.batch : undefined;
      if (state.phase === "dead") return undefined;
      // With no word of it, as from a restarted recorder, no command's code is known to be the last's.
      options.watched = batch?.open ? state.running.at(-1)?.id : batch?.command;
      if (batch?.open) return undefined;
      checks = checksFor(options.watched);
    }
    for (const check of checks) {
      const outcome = await check(state, signal);
      if (outcome) return outcome;
    }
    return undefined;
  };
}
