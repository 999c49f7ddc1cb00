import { PairmuxError } from "../../system/errors.ts";
import { callOn } from "../reply/status.ts";
import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** After a `send` of several lines, delays the checks about a command until the last line is typed. */
export function afterLastLine(terminal: TerminalWait, makeChecks: () => Check[]): Check {
  let checks: Check[] | undefined;
  return async (state, signal) => {
    if (!checks) {
      const batch = state.batch?.token === terminal.batch ? state.batch : undefined;
      if (state.phase === "dead") return undefined;
      if (state.fromFile) return undefined;
      if (!state.batch) throw linesForgotten(state.name);
      // A later send has taken its place. No command is watched then, since another line's exit code
      // would be taken for the last one's.
      terminal.watched = batch?.open ? state.running.at(-1)?.id : batch?.command;
      if (batch?.open) return undefined;
      checks = makeChecks();
    }
    for (const check of checks) {
      const result = await check(state, signal);
      if (result) return result;
    }
    return undefined;
  };
}

/** Input that has not been echoed is never stored, so a restarted recorder can't go on with it. */
function linesForgotten(name: string): PairmuxError {
  return new PairmuxError(
    "E_INTERNAL",
    "the recorder was restarted, and lines that were waiting their turn will not be typed",
    callOn(name, "log", { cmds: true, tail: 20 }),
    "maybe-partial",
  );
}
