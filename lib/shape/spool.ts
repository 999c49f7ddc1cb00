import type { LineSink } from "./line_buffer.ts";

/** Keeps the alternate screen's lines until it is known whether they belong in the journal. */
export interface Spool {
  add: LineSink;
  /** Hands over all that was added, in order, and forgets it. */
  drain(sink: LineSink): void;
  clear(): void;
}

/** A spool with no bound, for input of a known size. */
export class MemorySpool implements Spool {
  bytes = 0;
  #batches: Parameters<LineSink>[] = [];

  add(bytes: Uint8Array, count: number, continues: boolean): void {
    this.#batches.push([bytes.slice(), count, continues]);
    this.bytes += bytes.length;
  }

  drain(sink: LineSink): void {
    const batches = this.#batches;
    this.clear();
    for (const batch of batches) sink(...batch);
  }

  clear(): void {
    this.#batches = [];
    this.bytes = 0;
  }
}
