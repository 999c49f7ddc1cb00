import type { Prompt } from "../../protocol/state.ts";
import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** The recorder delays a line printed at the prompt, so a job's last one arrives after it has gone. */
const LAST_LINE_MS = 250;
/** A full-screen program listens for keys while it works, so a pattern gets this long to show. */
const STILL_SCREEN_MS = 3000;
const JOB_POLL_MS = { least: 50, most: 2000 };

/** Ends a wait that could only time out: the watched command has failed, asks for input or is over. */
export function watchedCommandCheck(terminal: TerminalWait): Check {
  const { watched, wait: { conditions } } = terminal;
  // A port may still open after the command has succeeded. Text can't come once nothing runs.
  const needsText = conditions.every(({ subject }) => subject === "text");
  const isExpected = ({ kind }: Prompt): boolean =>
    conditions.some(({ expectsPrompts }) =>
      expectsPrompts === "all" || expectsPrompts?.includes(kind)
    );
  const { reported } = terminal.initial;
  let nextLook = 0;
  let jobsGoneAt: number | undefined;
  return async (state) => {
    const { prompt, question } = state;
    const asks = terminal.isRunning(state, watched) || state.phase === "starting";
    if (asks && prompt?.certain && question!.id > reported.prompt) {
      const mayYetDraw = terminal.wait.options.pattern && prompt.kind === "fullscreen" &&
        !terminal.reached(state.lastActivity + STILL_SCREEN_MS);
      return isExpected(prompt) || mayYetDraw ? undefined : { status: "awaiting-input" };
    }
    const command = terminal.ended(state, watched);
    if (!command) return undefined;
    if (command.exitCode !== 0) return { status: "done", command };
    if (!needsText) return undefined;
    if (jobsGoneAt === undefined && terminal.reached(nextLook)) {
      const age = Date.now() - command.startedAt - command.durationMs!;
      nextLook = Date.now() + Math.min(JOB_POLL_MS.most, Math.max(JOB_POLL_MS.least, age / 4));
      const { hasBackgroundJob } = await import("../../protocol/members.ts");
      if (!hasBackgroundJob({ folder: terminal.link.folder, state })) jobsGoneAt = Date.now();
      // Set outright: on a busy machine the look outlasts the pause, and none would follow it.
      else terminal.wakeAt = Math.min(terminal.wakeAt, nextLook);
    }
    const over = jobsGoneAt !== undefined && terminal.reached(jobsGoneAt + LAST_LINE_MS);
    return over ? { status: "done", command } : undefined;
  };
}
