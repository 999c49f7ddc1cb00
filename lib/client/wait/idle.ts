import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** `--idle`: quiet for that long, with no command running or with one that waits for input. */
export function idleCheck(terminal: TerminalWait, quietMs: number): Check {
  return (state) => {
    if (state.phase !== "idle" && !terminal.isAsked(state)) return undefined;
    if (!terminal.reached(state.lastActivity + quietMs)) return undefined;
    return { status: state.prompt ? "awaiting-input" : "idle" };
  };
}
