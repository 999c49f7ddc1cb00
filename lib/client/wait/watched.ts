import { hasBackgroundJob } from "../lifecycle/members.ts";
import type { Check, Scope } from "./scope.ts";

export interface WatchedOptions {
  /** Every condition is about what the terminal prints, so none can hold once nothing will print. */
  needsOutput: boolean;
  /** A prompt is not a reason to stop: a person or a full-screen program is being waited for. */
  toleratesPrompt(kind: string): boolean;
}

/** A job's last words come after it has gone: the recorder holds a line at the prompt for a while. */
const LAST_WORDS_MS = 250;
const JOB_POLL_MS = { least: 50, most: 2000 };

/** Nobody waits for what can no longer come: ends the wait when the watched command rules it out. */
export function watchedCheck(scope: Scope, options: WatchedOptions): Check {
  const { watched } = scope.options;
  const { reported } = scope.initial;
  let nextLook = 0;
  let jobsGoneAt: number | undefined;
  return (state) => {
    const { prompt, question } = state;
    const asks = scope.isRunning(state, watched) || state.phase === "starting";
    if (asks && prompt?.certain && question!.id > reported.prompt) {
      return options.toleratesPrompt(prompt.kind) ? undefined : { status: "awaiting-input" };
    }
    const command = scope.ended(state, watched);
    if (!command) return undefined;
    if (command.exitCode !== 0) return { status: "done", command };
    if (!options.needsOutput) return undefined;
    if (jobsGoneAt === undefined && scope.reached(nextLook)) {
      const age = Date.now() - command.startedAt - command.durationMs!;
      nextLook = Date.now() + Math.min(JOB_POLL_MS.most, Math.max(JOB_POLL_MS.least, age / 4));
      if (hasBackgroundJob({ folder: scope.link.folder, state })) scope.reached(nextLook);
      else jobsGoneAt = Date.now();
    }
    const over = jobsGoneAt !== undefined && scope.reached(jobsGoneAt + LAST_WORDS_MS);
    return over ? { status: "done", command } : undefined;
  };
}
