/**
 * A file of fixed-width records: little-endian doubles, the last of which is a checksum of the
 * others. A crash can leave part of a record at the end. Readers skip that, and any record whose
 * checksum fails.
 */
import { readAt, unlessMissing } from "../system/files.ts";
import { checksum } from "../system/text.ts";
import { lastIndexWhere } from "./segment.ts";

const RECORDS_PER_PAGE = 128;
const CACHED_PAGES = 64;

export function recordBytes(fields: number): number {
  return (fields + 1) * 8;
}

export function encodeRecord(fields: number[]): Uint8Array {
  const record = new Float64Array(fields.length + 1);
  record.set(fields);
  const bytes = new Uint8Array(record.buffer);
  record[fields.length] = checksum(bytes.subarray(0, -8));
  return bytes;
}

/** The records that a file held when it was opened. A missing file has none. */
export class RecordFile {
  readonly count: number;
  readonly #file: Deno.FsFile | undefined;
  readonly #width: number;
  readonly #pages = new Map<number, Uint8Array>();

  constructor(path: string, readonly fields: number) {
    this.#width = recordBytes(fields);
    this.#file = unlessMissing(() => Deno.openSync(path));
    this.count = Math.floor((this.#file?.seekSync(0, Deno.SeekMode.End) ?? 0) / this.#width);
  }

  at(index: number): Float64Array | undefined {
    const record = this.#read(index);
    if (record) return record;
    // The writer may have been completing this very record.
    this.#pages.delete(Math.floor(index / RECORDS_PER_PAGE));
    return this.#read(index);
  }

  /** The index of the last sound record for which `holds`, or -1. */
  lastWhere(holds: (record: Float64Array) => boolean): number {
    let found = -1;
    lastIndexWhere(this.count, (probe) => {
      for (let index = probe; index < this.count; index++) {
        const record = this.#read(index);
        if (!record) continue;
        if (!holds(record)) return false;
        found = Math.max(found, index);
        return true;
      }
      return false;
    });
    return found;
  }

  close(): void {
    this.#file?.close();
  }

  #read(index: number): Float64Array | undefined {
    if (index < 0 || index >= this.count) return undefined;
    const page = this.#page(Math.floor(index / RECORDS_PER_PAGE));
    const start = index % RECORDS_PER_PAGE * this.#width;
    if (start + this.#width > page.length) return undefined;
    const record = new Float64Array(page.buffer, start, this.fields + 1);
    const sum = checksum(page.subarray(start, start + this.#width - 8));
    return record[this.fields] === sum ? record : undefined;
  }

  #page(number: number): Uint8Array {
    let page = this.#pages.get(number);
    if (!page) {
      if (this.#pages.size >= CACHED_PAGES) this.#pages.clear();
      const size = RECORDS_PER_PAGE * this.#width;
      page = readAt(this.#file!, new Uint8Array(size), number * size);
      this.#pages.set(number, page);
    }
    return page;
  }
}
