import type { JournalWriter } from "../../journal/writer.ts";
import type { LineSink } from "../../shape/line_buffer.ts";
import { MemorySpool, type Spool } from "../../shape/spool.ts";
import { openPrivate, readAt, writeAt } from "../../system/files.ts";
import { KIB } from "../../system/limits.ts";
import { decode, encode } from "../../system/text.ts";
import { LineMasker } from "./line_masker.ts";
import type { Redactor } from "./redactor.ts";

/** Most full-screen programs scroll less than this, and so never touch the disk. */
const MOST_IN_MEMORY = 256 * KIB;
const HEADER_BYTES = 12;

/** Batches of lines in a file with no name, which the system reclaims however the recorder ends. */
class SpoolFile {
  bytes = 0;
  lines = 0;
  #size = 0;
  readonly #file: Deno.FsFile;

  constructor(path: string) {
    this.#file = openPrivate(path);
    Deno.removeSync(path);
  }

  add(bytes: Uint8Array, count: number, continues: boolean): void {
    const header = Uint32Array.of(bytes.length, count, Number(continues));
    writeAt(this.#file, new Uint8Array(header.buffer), this.#size);
    writeAt(this.#file, bytes, this.#size + HEADER_BYTES);
    this.#size += HEADER_BYTES + bytes.length;
    this.bytes += bytes.length;
    this.lines += count;
  }

  replay(sink: LineSink): void {
    const header = new Uint32Array(3);
    let buffer = new Uint8Array();
    for (let at = 0; at < this.#size; at += HEADER_BYTES + header[0]!) {
      readAt(this.#file, new Uint8Array(header.buffer), at);
      const [length = 0, count = 0, continues] = header;
      if (length > buffer.length) buffer = new Uint8Array(2 * length);
      sink(readAt(this.#file, buffer.subarray(0, length), at + HEADER_BYTES), count, !!continues);
    }
  }

  close(): void {
    this.#file.close();
  }
}

/** A spool of bounded memory. On disk it keeps, masked, the newest lines that the journal could. */
export class DiskSpool implements Spool {
  readonly #memory = new MemorySpool();
  #masker: LineMasker;
  #files: SpoolFile[] = [];
  #rotated = { bytes: 0, lines: 0 };
  #refused = { bytes: 0, lines: 0 };

  constructor(readonly journal: JournalWriter, readonly redactor: Redactor) {
    this.#masker = new LineMasker(redactor);
  }

  add(bytes: Uint8Array, count: number, continues: boolean): void {
    bytes = this.#masker.lines(bytes, continues);
    // A full-screen program breaks a value at the pane's edge by itself.
    if (this.redactor.active) bytes = encode(this.redactor.maskLines(decode(bytes)));
    this.#memory.add(bytes, count, continues);
    if (this.#memory.bytes > MOST_IN_MEMORY) {
      this.#memory.drain((...batch) => this.#store(...batch));
    }
  }

  drain(sink: LineSink): void {
    const { journal } = this;
    if (this.#rotated.bytes > 0) journal.skip(this.#rotated);
    for (const file of this.#files) file.replay(sink);
    if (this.#refused.bytes > 0) {
      journal.options.onRefused(this.#refused.bytes, this.#refused.lines);
    }
    this.#memory.drain(sink);
    this.clear();
  }

  clear(): void {
    this.#memory.clear();
    for (const file of this.#files.splice(0)) file.close();
    this.#masker = new LineMasker(this.redactor);
    this.#rotated = { bytes: 0, lines: 0 };
    this.#refused = { bytes: 0, lines: 0 };
  }

  #store(bytes: Uint8Array, count: number, continues: boolean): void {
    try {
      this.#fileWithRoom().add(bytes, count, continues);
    } catch {
      this.#refused.bytes += bytes.length;
      this.#refused.lines += count;
    }
  }

  #fileWithRoom(): SpoolFile {
    const newest = this.#files.at(-1);
    if (newest && newest.bytes < (this.journal.options.maxBytes || Infinity)) return newest;
    if (this.#files.length === 2) {
      // The newest file alone fills the journal, which would rotate these lines away.
      const oldest = this.#files.shift()!;
      this.#rotated.bytes += oldest.bytes;
      this.#rotated.lines += oldest.lines;
      oldest.close();
    }
    const file = new SpoolFile(`${this.journal.folder}/spool`);
    this.#files.push(file);
    return file;
  }
}
