/** Whether a terminal still has a recorder, for a caller in any PID namespace. */
import type { TerminalState } from "../../protocol/state.ts";
import { isLocked } from "../../system/lock.ts";
import { within } from "../../system/time.ts";
import { hasRecorder } from "./stored_state.ts";

const TMUX_PATIENCE_MS = 500;

/**
 * A recorder holds its folder's lock. While one that was killed is started again, only the pane's
 * pipe shows it. So this is `undefined` if the lock is free and tmux can't be asked about that.
 */
export async function recorderLives(
  folder: string,
  state: TerminalState,
): Promise<boolean | undefined> {
  const lock = `${folder}/lock`;
  if (hasRecorder(state) || await isLocked(lock)) return true;
  const { isPiped } = await import("../../tmux/pane.ts");
  const piped = await within(TMUX_PATIENCE_MS, (signal) => isPiped(state, signal))
    .catch(() => undefined);
  // While a slow tmux kept us waiting, a recorder may have been started again.
  return piped ?? (await isLocked(lock) || undefined);
}
