/**
 * `state.json`: a line of JSON padded to whole pages, which the recorder rewrites in place. That
 * costs one write and works on a full disk. The same serial opens and closes the object, so a read
 * that overlapped a write is noticed and made again.
 */
import { JOURNAL_FORMAT, newerFormat } from "../journal/segment.ts";
import { attempt, openPrivate, padded, unlessMissing, writeAt } from "../system/files.ts";
import type { TerminalState } from "./state.ts";

/** The state, with what only a restarted recorder needs. */
export type Stored<Resume = unknown> = TerminalState & { resume?: Resume };

const READ_ATTEMPTS = 20;

/** Gives `undefined` if the file is missing or damaged. Throws if a newer pairmux wrote it. */
export function readState<Resume>(folder: string): Stored<Resume> | undefined {
  for (let tries = 0; tries < READ_ATTEMPTS; tries++) {
    const text = unlessMissing(() => Deno.readTextFileSync(`${folder}/state.json`));
    if (text === undefined) return undefined;
    const state = attempt(() => JSON.parse(text.slice(0, text.indexOf("\n") >>> 0)));
    if (state?.format > JOURNAL_FORMAT) throw newerFormat("state format", state.format);
    if (state?.processes && state.end && state.opens === state.closes) return state;
  }
  return undefined;
}

export class StateFile {
  readonly #file: Deno.FsFile;
  #size: number;
  #serial = 0;

  constructor(folder: string) {
    this.#file = openPrivate(`${folder}/state.json`);
    this.#size = this.#file.seekSync(0, Deno.SeekMode.End);
  }

  write(state: Stored): void {
    const serial = ++this.#serial;
    const text = `{"opens":${serial},${JSON.stringify(state).slice(1, -1)},"closes":${serial}}`;
    const page = padded(text);
    // Growing comes first, so that a disk that refuses it leaves the old state whole.
    if (page.length > this.#size) {
      writeAt(this.#file, new Uint8Array(page.length - this.#size).fill(10), this.#size);
      this.#size = page.length;
    }
    writeAt(this.#file, page, 0);
  }
}
