import { processInfo, signalForeground, signalProcess } from "../system/processes.ts";
import { randomId } from "../system/text.ts";
import { ask, type Link, PATIENCE_MS } from "./link.ts";

const GRACE_MS = { interrupt: 3000, terminate: 2000, kill: 1000 };

/** Stops the running command: Ctrl-C, then TERM, then KILL. A nested one gets only the first. */
export async function interrupt(
  link: Link,
  { nested, signal }: { nested?: boolean; signal?: AbortSignal },
): Promise<void> {
  const { running, phase } = await link.refresh({ signal, subscribe: "state" });
  const command = nested && running.length > 0 ? running.slice(1).at(-1) : running[0];
  if (!command || phase !== "running") return;
  const stopped = (ms: number): Promise<boolean> =>
    link.changes.until(() => !link.state.running.some(({ id }) => id === command.id), ms, signal);

  const delivery = { token: randomId(10), startBy: Date.now() + PATIENCE_MS };
  await ask(link, ["send", { keys: ["C-c"], ...delivery }], signal).catch(() =>
    signal?.throwIfAborted()
  );
  if (await stopped(GRACE_MS.interrupt) || nested) return;
  const { pane, shell } = link.state.processes;
  for (
    const [name, grace] of [["SIGTERM", GRACE_MS.terminate], ["SIGKILL", GRACE_MS.kill]] as const
  ) {
    const info = shell && processInfo(shell.pid);
    // The shell must not go on with the command's loop or list, and must itself be spared.
    if (shell) signalProcess(shell, "SIGINT");
    if (!info || info.foreground !== info.group) signalForeground(pane, name);
    if (await stopped(grace)) return;
  }
}
