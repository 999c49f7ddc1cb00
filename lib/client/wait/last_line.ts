import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** After a `send` of several lines, delays the checks about a command until the last line is typed. */
export function afterLastLine(terminal: TerminalWait, makeChecks: () => Check[]): Check {
  let checks: Check[] | undefined;
  return async (state, signal) => {
    if (!checks) {
      const batch = state.batch?.token === terminal.batch ? state.batch : undefined;
      if (state.phase === "dead") return undefined;
      // A restarted recorder has forgotten the batch. No command is watched then, since an earlier
      // line's exit code would be taken for the last one's.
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
