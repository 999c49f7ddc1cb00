import type { TerminalState } from "../../protocol/state.ts";
import { isAlive, type ProcessInfo, signalProcess } from "../../system/processes.ts";
import { poll, within } from "../../system/time.ts";
import { closePane } from "../../tmux/pane.ts";
import type { Home } from "../connect/home.ts";
import { membersOf } from "./members.ts";
import { hasRecorder } from "../connect/stored_state.ts";

const TERM_GRACE_MS = 2000;
const HANGUP_GRACE_MS = 300;
const KILL_GRACE_MS = 1000;

/** Ends terminals and every process that they started. Returns the processes that survived. */
export async function terminate(home: Home, states: TerminalState[]): Promise<ProcessInfo[]> {
  const terminals = states.map((state) => ({ folder: home.terminalFolder(state.name), state }));
  const panes = states.map(({ processes }) => processes.pane).filter(isAlive);
  const shells = states.flatMap(({ processes }) => processes.shell ?? []).filter(isAlive);
  const panesAndShells = new Set([...panes, ...shells].map(({ pid }) => pid));
  const signalled = new Map<number, ProcessInfo>();
  const nonMembers = new Set<string>();

  /** Signals each member once, also those born meanwhile, until none is left or time is up. */
  const sweep = (signal: Deno.Signal, graceMs: number, spared: Set<number>): Promise<unknown> => {
    const sentTo = new Set<number>();
    return within(graceMs, (deadline) =>
      poll(() => {
        // A member that was known only by its parent is still one when that parent has gone.
        const remembered = [...signalled.values()].filter(isAlive);
        if (remembered.some(({ pid }) => sentTo.has(pid)) && signal !== "SIGKILL") return false;
        const left = [...remembered, ...membersOf(terminals, nonMembers)].filter(({ pid }) =>
          !spared.has(pid)
        );
        for (const process of left.filter(({ pid }) => !sentTo.has(pid))) {
          sentTo.add(process.pid);
          signalled.set(process.pid, process);
          if (signalProcess(process, signal)) signalProcess(process, "SIGCONT");
        }
        return left.length === 0;
      }, { signal: deadline }));
  };

  // Done first. Otherwise the pane's wrapper would report the kill as the shell's own exit code,
  // and the shell would start its next command as soon as this one died.
  for (const pane of panes) signalProcess(pane, "SIGTERM");
  for (const shell of shells) signalProcess(shell, "SIGSTOP");
  await sweep("SIGTERM", TERM_GRACE_MS, panesAndShells);
  const wrappers = new Set(panes.map(({ pid }) => pid));
  await sweep("SIGHUP", HANGUP_GRACE_MS, wrappers);
  await sweep("SIGKILL", KILL_GRACE_MS, wrappers);
  await closePanes(states.filter(hasRecorder));
  for (const pane of panes) signalProcess(pane, "SIGKILL");
  return [...signalled.values()].filter(isAlive);
}

/** Waits for the recorders to exit, as each does when its pane closes, and kills any that stay. */
async function closePanes(states: TerminalState[]): Promise<void> {
  const gone = (ms: number): Promise<unknown> =>
    within(ms, (signal) => poll(() => !states.some(hasRecorder), { signal }));
  for (const { processes } of states) signalProcess(processes.recorder, "SIGCONT");
  if (await gone(states.every(({ processes }) => processes.pane.started) ? HANGUP_GRACE_MS : 0)) {
    return;
  }
  await Promise.all(states.filter(hasRecorder).map(closePane));
  if (await gone(KILL_GRACE_MS)) return;
  for (const { processes } of states) {
    signalProcess(processes.supervisor, "SIGKILL");
    signalProcess(processes.recorder, "SIGKILL");
  }
  await gone(HANGUP_GRACE_MS);
}
