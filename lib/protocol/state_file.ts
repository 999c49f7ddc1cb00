/**
 * `state.json`: a line of JSON padded to whole pages, which the recorder rewrites in place. That
 * is cheap and works on a full disk. The same serial opens and closes the object, so a torn write
 * or an overlapping read is noticed. `state.spare` is then whole, as the two are written in turn.
 */
import { newerFormat } from "../journal/segment.ts";
import { attempt, openPrivate, padded, unlessMissing, writeAt } from "../system/files.ts";
import type { TerminalState } from "./state.ts";

/** The state, with what only a restarted recorder needs. */
export type Stored<Resume = unknown> = TerminalState & { resume?: Resume };

export const STATE_FORMAT = 2;

const COPIES = ["state.json", "state.spare"];
const READ_ATTEMPTS = 5;
const LATEST_DATE = 8.64e15;

/** Gives `undefined` if the files are missing or damaged. Throws if a newer pairmux wrote them. */
export function readState<Resume>(folder: string): Stored<Resume> | undefined {
  for (let tries = 0; tries < READ_ATTEMPTS; tries++) {
    let found = false;
    for (const copy of COPIES) {
      const text = unlessMissing(() => Deno.readTextFileSync(`${folder}/${copy}`));
      if (text === undefined) continue;
      found = true;
      const state = attempt(() => JSON.parse(text.slice(0, text.indexOf("\n") >>> 0)));
      if (state?.format > STATE_FORMAT) throw newerFormat("state format", state.format);
      if (attempt(() => state.opens === state.closes && isSound(state))) return migrated(state);
    }
    if (!found) break;
  }
  return undefined;
}

/**
 * Format 1 knew no projects, so its terminal goes to that of the folder where it was opened. This is
 * done on each reading, because a live terminal's recorder goes on writing format 1.
 */
function migrated<State extends TerminalState>(state: State): State {
  if (state.origin || typeof state.openedIn !== "string") return state;
  const project = { root: state.openedIn, workTree: false };
  return { ...state, origin: { key: state.name, project } };
}

/** Whether it has all that readers rely on. It throws if a part is missing altogether. */
function isSound(state: TerminalState): boolean {
  const { processes: { supervisor, recorder, pane }, end, size, reported, last } = state;
  const commands = [...state.running, ...last ? [last] : []];
  const places = [
    end,
    ...commands.flatMap(({ start, end }) => [start, end ?? start]),
    ...state.gaps.flatMap(({ from, to }) => [from, to]),
  ];
  return ["starting", "idle", "running", "dead"].includes(state.phase) &&
    [state.name, state.id, state.journalId, state.runDir, state.cwd, state.mode]
      .concat(state.notes.map(({ text }) => text), state.running.map(({ text }) => text))
      .every((text) => typeof text === "string") &&
    [supervisor.pid, recorder.pid, pane.pid, size.columns, size.rows, state.lastCommand]
      .concat(reported.note, state.lastActivity, commands.map(({ id }) => id))
      .concat(places.flatMap(({ offset, lines }) => [offset, lines]))
      .every((number) => Number.isInteger(number) && number >= 0 && number < LATEST_DATE);
}

export class StateFile {
  readonly #copies: { file: Deno.FsFile; size: number }[];
  #serial = Date.now();

  constructor(folder: string) {
    this.#copies = COPIES.map((copy) => {
      const file = openPrivate(`${folder}/${copy}`);
      return { file, size: file.seekSync(0, Deno.SeekMode.End) };
    });
  }

  write(state: Stored): void {
    const serial = ++this.#serial;
    const text = `{"opens":${serial},${JSON.stringify(state).slice(1, -1)},"closes":${serial}}`;
    const page = padded(text);
    // Growing comes first, so that a disk that refuses it leaves the old state whole.
    for (const copy of this.#copies.filter(({ size }) => size < page.length)) {
      writeAt(copy.file, new Uint8Array(page.length - copy.size).fill(10), copy.size);
      copy.size = page.length;
    }
    for (const copy of this.#copies) {
      writeAt(copy.file, page, 0);
      if (copy.size > page.length) copy.file.truncateSync(copy.size = page.length);
    }
  }
}
