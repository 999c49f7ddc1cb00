import type { RunningCommand } from "../../protocol/state.ts";
import { processInfo, signalForeground, signalProcess } from "../../system/processes.ts";
import { randomId } from "../../system/text.ts";
import { type Link, PATIENCE_MS } from "../connect/link.ts";

/** Each step's share of the time: Ctrl-C gets up to 3 s, TERM 2 s and KILL 1 s. */
const SHARES = { SIGINT: 3 / 6, SIGTERM: 2 / 6, SIGKILL: 1 / 6 };
const TOTAL_MS = { least: 1000, most: 6000 };

/**
 * Stops the running command: Ctrl-C, then TERM, then KILL, hurrying if the deadline is near. A
 * nested one gets only the first. Returns the command, if there was one to stop.
 */
export async function interrupt(
  link: Link,
  { nested, deadline, signal }: { nested?: boolean; deadline: number; signal?: AbortSignal },
): Promise<RunningCommand | undefined> {
  const { running, phase } = link.state;
  const command = nested ? running.slice(1).at(-1) : running[0];
  // An inner shell is where the command is to run.
  if (!command || phase !== "running" || command.isShell) return undefined;
  const total = Math.min(TOTAL_MS.most, Math.max(TOTAL_MS.least, deadline - Date.now()));
  const hasStopped = (): boolean => !link.state.running.some(({ id }) => id === command.id);
  const stopsAfter = (step: keyof typeof SHARES): Promise<boolean> =>
    link.changes.until(hasStopped, total * SHARES[step], signal);

  const input = { keys: ["C-c"], token: randomId(10), startBy: Date.now() + PATIENCE_MS };
  const sent = await link.request("send", input, { signal, patienceMs: PATIENCE_MS })
    .catch(() => signal?.throwIfAborted());
  // If the recorder hasn't answered, the state is old, and a signal could hit a later command.
  if (!sent || await stopsAfter("SIGINT") || nested) return command;
  const { pane, shell } = link.state.processes;
  for (const step of ["SIGTERM", "SIGKILL"] as const) {
    const info = shell && processInfo(shell.pid);
    // The shell must not go on with the command's loop or list, and must itself be spared.
    if (shell) signalProcess(shell, "SIGINT");
    if (!info || info.foreground !== info.group) signalForeground(pane, step);
    if (await stopsAfter(step)) break;
  }
  return command;
}
