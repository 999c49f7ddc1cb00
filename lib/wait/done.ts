import type { Check, Scope } from "./scope.ts";

/** `--done`: the command ends or asks for input. With none to watch, the next to start does. */
export function doneCheck(scope: Scope, id: number | undefined): Check {
  const { origin } = scope.options;
  return (state) => {
    if (origin === "send" && id === undefined && state.phase === "idle") return { status: "idle" };
    const command = scope.ended(state, id ?? scope.initial.lastCommand + 1);
    if (command) return { status: "done", command };
    return state.prompt && { status: "awaiting-input" };
  };
}
