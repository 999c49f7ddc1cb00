/** Ends terminals' processes. `kill` does so itself where it can see them, and else a recorder does. */
import { isAlive, type ProcessInfo, signalProcess } from "../system/processes.ts";
import { poll, within } from "../system/time.ts";
import { Census, type Membership } from "./members.ts";
import type { Survivor } from "./messages.ts";

const TERM_GRACE_MS = 2000;
const HANGUP_GRACE_MS = 300;
const KILL_GRACE_MS = 1000;

/** Spares each pane's own first process, which has yet to tell its recorder of the end. */
export async function endProcesses(
  terminals: Membership[],
  { daemons: endsDaemons }: { daemons?: boolean },
): Promise<Survivor[]> {
  const census = new Census(terminals);
  const stored = terminals.map(({ state }) => state.processes);
  const panes = stored.map(({ pane }) => pane).filter(isAlive);
  const shells = stored.flatMap(({ shell }) => shell ?? []).filter(isAlive);
  const wrappers = new Set(panes.map(({ pid }) => pid));
  let found = census.take();

  /** Signals each process once, also those born meanwhile, until none is left or time is up. */
  const sweep = (signal: Deno.Signal, graceMs: number, spared: Set<number>): Promise<unknown> => {
    const sentTo = new Map<number, ProcessInfo>();
    const left = (): ProcessInfo[] =>
      [...found.members, ...endsDaemons ? found.daemons : []].filter(({ pid }) => !spared.has(pid));
    return within(graceMs, (deadline) =>
      poll(() => {
        // What a process starts in order to clean up is left alone while that process lives.
        if (signal !== "SIGKILL" && [...sentTo.values()].some(isAlive)) return false;
        found = census.take();
        for (const process of left().filter(({ pid }) => !sentTo.has(pid))) {
          sentTo.set(process.pid, process);
          if (signalProcess(process, signal)) signalProcess(process, "SIGCONT");
        }
        return left().length === 0;
      }, { signal: deadline }));
  };

  // Done first. Otherwise the pane's wrapper would report the kill as the shell's own exit code,
  // and the shell would start its next command as soon as this one died.
  for (const pane of panes) signalProcess(pane, "SIGTERM");
  const stopped = shells.filter((shell) => found.members.some(({ pid }) => pid === shell.pid));
  for (const shell of stopped) signalProcess(shell, "SIGSTOP");
  await sweep("SIGTERM", TERM_GRACE_MS, new Set([...wrappers, ...shells.map(({ pid }) => pid)]));
  if (!await sweep("SIGHUP", HANGUP_GRACE_MS, wrappers)) {
    await sweep("SIGKILL", KILL_GRACE_MS, wrappers);
  }
  return [
    ...found.members.filter((member) => !wrappers.has(member.pid) && isAlive(member))
      .map(({ pid, name }) => ({ pid, name })),
    ...found.daemons.filter(isAlive).map(({ pid, name, folder }) => (
      { pid, name, daemonOf: endsDaemons ? undefined : folder }
    )),
  ];
}
