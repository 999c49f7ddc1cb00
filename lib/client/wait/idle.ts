import type { Check, Scope } from "./scope.ts";

/** `--idle`: quiet for that long, with no command running or with one that waits for input. */
export function idleCheck(scope: Scope, quietMs: number): Check {
  return (state) => {
    if (state.phase !== "idle" && !state.prompt) return undefined;
    if (!scope.reached(state.lastActivity + quietMs)) return undefined;
    return { status: state.prompt ? "awaiting-input" : "idle" };
  };
}
