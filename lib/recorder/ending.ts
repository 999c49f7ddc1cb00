/** `kill`, for a caller that can't see the terminal's processes, as from another PID namespace. */
import { endProcesses } from "../protocol/end_processes.ts";
import type { Ended } from "../protocol/messages.ts";
import type { TerminalState } from "../protocol/state.ts";
import { identify, processTable, signalProcess } from "../system/processes.ts";
import { once, within } from "../system/time.ts";

const ANSWER_PATIENCE_MS = 1000;

const unanswered: Promise<unknown>[] = [];

/** @param callerLeft Aborts when the caller closes its connection. The work goes on regardless. */
export function endTerminal(
  { folder, state }: { folder: string; state: TerminalState },
  { daemons, callerLeft }: { daemons?: boolean; callerLeft: AbortSignal },
): Promise<Ended> {
  // Our pipe is open, so the pane's pid is still the pane's. A stored start time may prove nothing.
  const pane = state.phase === "dead" ? state.processes.pane : identify(state.processes.pane.pid);
  const terminal = { folder, state: { processes: { ...state.processes, pane } } };
  const ending = endProcesses([terminal], { daemons }).then((survivors) => {
    signalProcess(pane, "SIGKILL");
    return { survivors, unseen: processTable().name === "none" };
  });
  const heard = (): Promise<unknown> =>
    within(ANSWER_PATIENCE_MS, (signal) => once(() => {}, signal), callerLeft);
  unanswered.push(ending.then(heard).catch(() => {}));
  return ending;
}

/** The pane closes part of the way through, and the recorder must not exit then. */
export async function untilEndIsAnswered(): Promise<void> {
  await Promise.all(unanswered);
}
