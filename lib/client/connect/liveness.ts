/** Whether a terminal still has a recorder, for a caller in any PID namespace. */
import type { TerminalState } from "../../protocol/state.ts";
import { isLocked } from "../../system/lock.ts";
import { within } from "../../system/time.ts";
import { hasRecorder } from "./stored_state.ts";

const TMUX_PATIENCE_MS = 500;

/**
 * A recorder holds its folder's lock. While one that was killed is started again, only the pane's
 * pipe shows it. So this is `undefined` if the lock is free and there is no socket to ask that of.
 */
export async function recorderLives(
  folder: string,
  state: TerminalState,
): Promise<boolean | undefined> {
  if (hasRecorder(state) || await isLocked(`${folder}/lock`)) return true;
  const { isPiped } = await import("../../tmux/pane.ts");
  const answer = await within(
    TMUX_PATIENCE_MS,
    async (signal) => ({ piped: await isPiped(state, signal).catch(() => undefined) }),
  );
  // A server that is slow or stopped is no evidence of an end.
  return answer ? answer.piped : true;
}
