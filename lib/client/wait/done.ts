import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** Keys sent to the shell's prompt get this long to start a command or to end the shell. */
const KEYS_MS = 150;

/** `--done`: the command ends or asks for input. If none is watched, it means the next to start. */
export function doneCheck(terminal: TerminalWait): Check {
  const id = terminal.doneId ?? terminal.watched;
  const startedNone = terminal.origin === "send" && id === undefined;
  const since = Date.now();
  const next = (startedNone ? terminal.link.state : terminal.initial).lastCommand + 1;
  return (state) => {
    // After an unfinished line, such as an open quote, no command would ever start or end.
    if (state.continuing && terminal.origin === "send") {
      return { status: "awaiting-input" };
    }
    const command = terminal.ended(state, id ?? next);
    if (command) return { status: "done", command };
    if (startedNone && state.phase === "idle") {
      return terminal.reached(since + KEYS_MS) ? { status: "idle" } : undefined;
    }
    return terminal.isAsked(state) ? { status: "awaiting-input" } : undefined;
  };
}
