import { KIB } from "../../system/limits.ts";
import { characterBoundary, NEWLINE } from "../../system/text.ts";

const COPY_BY_HAND_BELOW = 48;
const ZERO = 48;

/** Builds grep's output, `LINE:text`, as bytes. Text is never decoded on the way. */
export class NumberedLines {
  /** The first line that did not fit whole. Nothing is added after it. */
  stoppedAt: number | undefined;
  /** That line is there in part, as it was the first. */
  cutShort = false;
  #buffer = new Uint8Array(64 * KIB);
  #length = 0;
  #total = 0;

  constructor(readonly maxBytes: number) {}

  /** Adds `source[start..end)`, where `end` is the index of its newline. */
  add(number: number, separator: number, source: Uint8Array, start: number, end: number): void {
    if (this.stoppedAt !== undefined) return;
    let digits = 1;
    for (let power = 10; power <= number; power *= 10) digits++;
    const room = this.maxBytes - this.#total - digits - 1;
    if (end - start > room) {
      this.stoppedAt = number;
      if (this.#total > 0 || room < 0) return;
      this.cutShort = true;
      end = characterBoundary(source, start + room);
    }
    const size = digits + 2 + end - start;
    const buffer = this.#reserve(size);
    let at = this.#length + digits;
    for (let rest = number, place = at - 1; rest > 0; place--) {
      const tens = Math.floor(rest / 10);
      buffer[place] = ZERO + rest - 10 * tens;
      rest = tens;
    }
    buffer[at++] = separator;
    if (end - start < COPY_BY_HAND_BELOW) {
      for (let from = start; from < end; from++) buffer[at++] = source[from]!;
    } else buffer.set(source.subarray(start, end), at);
    this.#length += size;
    this.#total += size;
    buffer[this.#length - 1] = NEWLINE;
  }

  /** Adds the `--` that stands between two groups of lines. */
  addBreak(): void {
    if (this.stoppedAt !== undefined || this.#total + 2 > this.maxBytes) return;
    this.#reserve(3).set([45, 45, NEWLINE], this.#length);
    this.#length += 3;
    this.#total += 3;
  }

  get length(): number {
    return this.#length;
  }

  /** Hands over what has been added. It is valid until the next addition. */
  take(): Uint8Array {
    const bytes = this.#buffer.subarray(0, this.#length);
    this.#length = 0;
    return bytes;
  }

  #reserve(size: number): Uint8Array {
    if (this.#length + size > this.#buffer.length) {
      const larger = new Uint8Array(2 * (this.#length + size));
      larger.set(this.#buffer.subarray(0, this.#length));
      this.#buffer = larger;
    }
    return this.#buffer;
  }
}
