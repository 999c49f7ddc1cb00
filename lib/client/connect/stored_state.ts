import { PROTOCOL } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { readState, STATE_FORMAT, type Stored } from "../../protocol/state_file.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { listFolder, sizeOf } from "../../system/files.ts";
import { identify, isAlive } from "../../system/processes.ts";
import type { Home } from "./home.ts";
import { notFound } from "./not_found.ts";

/**
 * A terminal's state as its file has it, with the caller's names for it and its parent. A journal
 * whose state file is damaged is a dead one's.
 */
export function storedState(home: Home, given: string): Stored | undefined {
  const { names } = home;
  const name = names.shortest(given);
  const folder = home.terminalFolder(name);
  const state = readState(folder);
  // A folder that was copied or renamed must not speak for the terminal that it came from.
  if (state && (state.origin?.key ?? state.name) === names.keyOf(name)) {
    return { ...state, name, parent: state.parent && names.nameOf(state.parent), fromFile: true };
  }
  const hasText = listFolder(`${folder}/journal`).some((file) =>
    file.endsWith(".log") && sizeOf(`${folder}/journal/${file}`) > 0
  );
  return hasText ? unknownDead(name) : undefined;
}

/** A terminal that had to be left alone, and why. */
export interface Skipped {
  name: string;
  reason: string;
}

/**
 * The stored states of these terminals, or of every project's. One that can't be read is set aside,
 * so the rest can be served.
 */
export function storedStates(
  home: Home,
  { names = home.terminalNames(true), skipped = [] }: { names?: string[]; skipped?: Skipped[] } =
    {},
): Stored[] {
  return names.flatMap((name) => {
    try {
      return storedState(home, name) ?? [];
    } catch (error) {
      skipped.push({ name, reason: asPairmuxError(error).message });
      return [];
    }
  });
}

export function skippedText(skipped: Skipped[]): string {
  return skipped.map(({ name, reason }) => `skipped "${name}": ${reason}`).join("\n");
}

export function requireState(home: Home, name: string): Stored {
  const state = storedState(home, name);
  if (!state) throw notFound(home, name);
  return state;
}

/** The quick proof, by pid. Without it, only `recorderLives` or a `Link` can tell. */
export function hasRecorder({ processes }: TerminalState): boolean {
  return isAlive(processes.recorder) || isAlive(processes.supervisor);
}

/** The state of a terminal whose recorder went without saying so. */
export function asDead(state: TerminalState): TerminalState {
  if (state.phase === "dead") return state;
  const [running] = state.running;
  return {
    ...state,
    phase: "dead",
    running: [],
    last: running ?? state.last,
    diedDuring: running?.id,
    crashed: running && true,
    endedWith: endedSandbox(state),
    outOfReach: undefined,
    prompt: undefined,
    pending: undefined,
  };
}

/** A caller that is in that very sandbox knows that something else ended the terminal. */
function endedSandbox({ origin }: TerminalState): string | undefined {
  if (!origin?.sandbox) return undefined;
  const [{ name, init }, own] = [origin.sandbox, identify(1)];
  return own.namespace === init.namespace && own.started === init.started ? undefined : name;
}

function unknownDead(name: string): TerminalState {
  const nobody = { pid: 0 };
  return {
    format: STATE_FORMAT,
    protocol: PROTOCOL,
    name,
    id: "",
    journalId: "0",
    runDir: "",
    mode: "sentinel",
    openedIn: "",
    cwd: "",
    size: { columns: 80, rows: 24 },
    processes: { supervisor: nobody, recorder: nobody, pane: nobody },
    phase: "dead",
    running: [],
    lastCommand: 0,
    end: { offset: 0, lines: 0 },
    newestSegment: 0,
    lastActivity: 0,
    gaps: [],
    notes: [],
    reported: { command: 0, prompt: 0, note: 0, answer: 0 },
  };
}
