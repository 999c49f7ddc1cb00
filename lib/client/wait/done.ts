import type { Check, Scope } from "./scope.ts";

/** Keys sent to the shell's prompt get this long to start a command or to end the shell. */
const KEYS_MS = 150;

/** `--done`: the command ends or asks for input. With none to watch, the next to start does. */
export function doneCheck(scope: Scope, id: number | undefined): Check {
  const startedNone = scope.options.origin === "send" && id === undefined;
  const since = Date.now();
  const next = (startedNone ? scope.link.state : scope.initial).lastCommand + 1;
  return (state) => {
    // What was sent may have left the shell in the middle of a command.
    if (state.continuing && scope.options.origin === "send") {
      return { status: "awaiting-input" };
    }
    const command = scope.ended(state, id ?? next);
    if (command) return { status: "done", command };
    if (startedNone && state.phase === "idle") {
      return scope.reached(since + KEYS_MS) ? { status: "idle" } : undefined;
    }
    return state.prompt && { status: "awaiting-input" };
  };
}
