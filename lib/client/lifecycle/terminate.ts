import { endProcesses } from "../../protocol/end_processes.ts";
import type { Ended, Survivor } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { attempt } from "../../system/files.ts";
import { isAlive, isInOurNamespace, processTable, signalProcess } from "../../system/processes.ts";
import { poll, within } from "../../system/time.ts";
import { closePane } from "../../tmux/pane.ts";
import type { Home } from "../connect/home.ts";
import { Link, PATIENCE_MS } from "../connect/link.ts";
import { recorderLives } from "../connect/liveness.ts";
import { asDead, hasRecorder, storedState } from "../connect/stored_state.ts";

const EXIT_GRACE_MS = 300;
const HANGUP_GRACE_MS = 1000;
/** Longer than a recorder gives the processes to end. */
const RECORDER_PATIENCE_MS = 6000;

export interface Termination {
  /** Each terminal as it is afterwards. One that could not be reached is not dead. */
  after: TerminalState[];
  survivors: Survivor[];
  /** The terminals that may have left processes which nobody could look for. */
  unseen: string[];
}

/** Ends terminals, with their sessions and descendants. Their daemons are only named, by default. */
export async function terminate(
  home: Home,
  states: TerminalState[],
  { daemons }: { daemons?: boolean } = {},
): Promise<Termination> {
  const near = states.filter((state) => isAlive(state.processes.pane) || hasRecorder(state));
  const far = states.filter((state) => state.phase !== "dead" && !near.includes(state));
  const endings = Promise.all(far.map((state) => endFromAfar(home, state, daemons)));
  // It may fail while the near ones are being ended, which must not be left half done.
  endings.catch(() => {});
  const endHere = async (states: TerminalState[]): Promise<Survivor[]> => {
    const terminals = states.map((state) => ({ folder: home.terminalFolder(state.name), state }));
    return terminals.length > 0 ? await endProcesses(terminals, { daemons }) : [];
  };
  const survivors = await endHere(states.filter((state) => !far.includes(state)));
  await closeNear(near);

  const outcomes = await endings;
  const answers = outcomes.map((outcome) => typeof outcome === "object" ? outcome : undefined);
  survivors.push(...answers.flatMap((answer) => answer?.survivors ?? []));
  survivors.push(...await endHere(far.filter((_, index) => !answers[index])));
  const unseen = states.filter((state) => {
    const outcome = outcomes[far.indexOf(state)];
    if (typeof outcome === "object") return outcome.unseen;
    const canLook = processTable().name !== "none" && isInOurNamespace(state.processes.pane);
    return outcome === "hung-up" || daemons && !canLook;
  });
  const after = await Promise.all(
    states.map((state) =>
      far.includes(state) || hasRecorder(state) ? askedState(home, state) : endedState(home, state)
    ),
  );
  return { after, survivors, unseen: unseen.map(({ name }) => name) };
}

/**
 * The state of a terminal that was seen to end. Its lock would prove less: a recorder that was
 * killed holds that until its last thread has gone.
 */
function endedState(home: Home, state: TerminalState): TerminalState {
  const stored = attempt(() => storedState(home, state.name));
  return asDead(stored?.id === state.id ? stored : state);
}

function askedState(home: Home, state: TerminalState): Promise<TerminalState> {
  const link = linkOfAnyProtocol(home, state);
  return link.refresh().finally(() => link.close());
}

/** The protocol is hidden from the link, which would refuse a newer one. */
function linkOfAnyProtocol(home: Home, state: TerminalState): Link {
  return new Link(home, state.name, { ...state, protocol: 0 });
}

/** Waits for the recorders to exit, as each does when its pane closes, and kills any that stay. */
async function closeNear(states: TerminalState[]): Promise<void> {
  const gone = (ms: number): Promise<unknown> =>
    within(ms, (signal) => poll(() => !states.some(hasRecorder), { signal }));
  for (const { processes } of states) signalProcess(processes.recorder, "SIGCONT");
  if (!await gone(EXIT_GRACE_MS)) {
    await Promise.all(states.filter(hasRecorder).map(closePane));
    if (!await gone(HANGUP_GRACE_MS)) {
      for (const { processes } of states) {
        signalProcess(processes.supervisor, "SIGKILL");
        signalProcess(processes.recorder, "SIGKILL");
      }
      await gone(HANGUP_GRACE_MS);
    }
  }
  for (const { processes } of states) signalProcess(processes.pane, "SIGKILL");
}

/**
 * Ends a terminal whose pids prove nothing here. Its recorder does the work. If there is none, or
 * it is too old to know how, the terminal is hung up.
 */
async function endFromAfar(
  home: Home,
  state: TerminalState,
  daemons: boolean | undefined,
): Promise<Ended | "hung-up" | "not-found"> {
  const link = linkOfAnyProtocol(home, state);
  const ask = async (): Promise<Ended | undefined> => {
    const isHeard = await link.request("state", {}, { patienceMs: 3 * PATIENCE_MS }) !== undefined;
    if (!isHeard) return undefined;
    return await link.request("end", { daemons }, { patienceMs: RECORDER_PATIENCE_MS });
  };
  const ended = await ask().catch(() => undefined).finally(() => link.close());
  if (link.barrier?.code === "E_SANDBOX") throw link.barrier;
  const outcome = ended ?? (await closePane(state) ? "hung-up" : "not-found");
  const hasGone = async (): Promise<boolean> =>
    storedState(home, state.name)?.id !== state.id || !await recorderLives(link.folder, state);
  await within(HANGUP_GRACE_MS, (signal) => poll(hasGone, { signal }));
  return outcome;
}
