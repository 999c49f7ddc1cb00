import type { TerminalState } from "../../protocol/state.ts";
import { isAlive, type ProcessInfo, signalProcess } from "../../system/processes.ts";
import { poll, within } from "../../system/time.ts";
import { runTmux } from "../../tmux/client.ts";
import { killSession, sessionName } from "../../tmux/names.ts";
import { tmuxCommand } from "../../tmux/server.ts";
import type { Home } from "../connect/home.ts";
import { membersOf } from "./members.ts";
import { hasRecorder } from "../connect/stored_state.ts";

const TERM_GRACE_MS = 2000;
const HANGUP_GRACE_MS = 300;
const KILL_GRACE_MS = 1000;
const TMUX_PATIENCE_MS = 500;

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
  await closePanes(home, states.filter(hasRecorder));
  for (const pane of panes) signalProcess(pane, "SIGKILL");
  await closeLeftSessions(home, states);
  return [...signalled.values()].filter(isAlive);
}

/** Waits for the recorders to exit, as each does when its pane closes, and kills any that stay. */
async function closePanes(home: Home, states: TerminalState[]): Promise<void> {
  const gone = (ms: number): Promise<unknown> =>
    within(ms, (signal) => poll(() => !states.some(hasRecorder), { signal }));
  for (const { processes } of states) signalProcess(processes.recorder, "SIGCONT");
  if (await gone(states.every(({ processes }) => processes.pane.started) ? HANGUP_GRACE_MS : 0)) {
    return;
  }
  await Promise.all(states.filter(hasRecorder).map(({ name }) => askTmux(home, killSession(name))));
  if (await gone(KILL_GRACE_MS)) return;
  for (const { processes } of states) {
    signalProcess(processes.supervisor, "SIGKILL");
    signalProcess(processes.recorder, "SIGKILL");
  }
  await gone(HANGUP_GRACE_MS);
}

/** A session outlives its terminal if someone has opened another window in it. */
async function closeLeftSessions(home: Home, states: TerminalState[]): Promise<void> {
  if (states.length === 0) return;
  const listed = await askTmux(home, ["list-panes", "-aF", "#{session_name} #{pane_pipe}"]);
  const panes = new Set(listed.split("\n"));
  for (const { name } of states) {
    // A pane with a pipe belongs to a new terminal of the same name, which must not be killed.
    const has = (piped: number): boolean => panes.has(`${sessionName(name)} ${piped}`);
    if (has(0) && !has(1)) await askTmux(home, killSession(name));
  }
}

/** Signals do the real work, so a tmux that is gone, stopped or missing is no obstacle. */
async function askTmux(home: Home, command: string[]): Promise<string> {
  const ask = async (signal: AbortSignal): Promise<string> =>
    await runTmux(tmuxCommand(home), [command], signal);
  return await within(TMUX_PATIENCE_MS, ask).catch(() => "") ?? "";
}
