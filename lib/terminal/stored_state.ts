import { JOURNAL_FORMAT } from "../journal/segment.ts";
import { PROTOCOL } from "../protocol/messages.ts";
import type { TerminalState } from "../protocol/state.ts";
import { readState, type Stored } from "../protocol/state_file.ts";
import { PairmuxError } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { isAlive } from "../system/processes.ts";
import type { Home } from "./home.ts";

const LISTED_NAMES = 20;

/** A terminal's state as its file has it. A journal whose state file is damaged is a dead one's. */
export function storedState(home: Home, name: string): Stored | undefined {
  const folder = home.terminalFolder(name);
  const state = readState(folder);
  if (state) return state;
  const hasText = listFolder(`${folder}/journal`).some((file) =>
    file.endsWith(".log") && Deno.statSync(`${folder}/journal/${file}`).size > 0
  );
  return hasText ? unknownDead(name) : undefined;
}

export function requireState(home: Home, name: string): Stored {
  const state = storedState(home, name);
  if (state) return state;
  const names = home.terminalNames().filter((other) => other !== name);
  const more = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : "";
  const others = names.length > 0
    ? `there ${names.length > 1 ? "are" : "is"} ${names.slice(0, LISTED_NAMES).join(", ")}${more}`
    : "there are none";
  throw new PairmuxError("E_NO_TERMINAL", `no terminal "${name}"; ${others}`, {
    command: "new",
    args: { name },
  });
}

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
    prompt: undefined,
    pending: undefined,
  };
}

function unknownDead(name: string): TerminalState {
  const nobody = { pid: 0 };
  return {
    format: JOURNAL_FORMAT,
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
