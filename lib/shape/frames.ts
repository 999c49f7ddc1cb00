import { decode, encode } from "../system/text.ts";
import type { LineSink } from "./line_buffer.ts";

/** Up to this many frames in a row may be separate outputs, and are all kept. */
const MOST_SEPARATE = 5;
const MOST_HELD_BYTES = 1024 * 1024;

/**
 * Thins out a display that clears the screen and prints itself again. Lines pass straight through
 * until `next` says that a frame may be one of many. From then on they are held, and a long run of
 * frames leaves its last, and of the others each line that the frame after it doesn't redraw.
 */
export class Frames {
  readonly #sink: LineSink;
  /** The held frames, oldest first. The last is still being drawn. */
  #held: string[][] = [];
  #currentBytes = 0;
  #isAnimation = false;

  constructor(sink: LineSink) {
    this.#sink = sink;
  }

  get isHolding(): boolean {
    return this.#held.length > 0;
  }

  take(bytes: Uint8Array, count: number, continues: boolean): void {
    const frame = this.#held.at(-1);
    if (!frame) return this.#sink(bytes, count, continues);
    // Line by line, so that where holding stops doesn't depend on the chunking.
    let at = 0;
    for (; count > Number(continues) && this.#currentBytes < MOST_HELD_BYTES; count--) {
      const end = bytes.indexOf(0x0a, at);
      frame.push(decode(bytes.subarray(at, end)));
      this.#currentBytes += end + 1 - at;
      at = end + 1;
    }
    if (count === 0) return;
    this.release();
    this.#sink(bytes.subarray(at), count, continues);
  }

  /** The screen has been cleared. `redraws` says that what follows may replace what was there. */
  next(redraws: boolean): void {
    if (!redraws) return this.release();
    if (this.#held.at(-1)?.length === 0) return;
    this.#isAnimation ||= this.#held.length >= MOST_SEPARATE;
    if (this.#isAnimation) {
      const last = this.#held.at(-1)!;
      this.#deliver(this.#earlierLines(last));
      this.#held = [last];
    }
    this.#held.push([]);
    this.#currentBytes = 0;
  }

  /** The held lines and then `rest`, as they would settle now. */
  textWith(rest: string): string {
    if (!this.isHolding) return rest;
    const last = this.#held.at(-1)!.concat(rest === "" ? [] : rest.split("\n"));
    return this.#earlierLines(last).concat(last).join("\n");
  }

  /** Settles what is held, and lets lines pass again. */
  release(): void {
    const last = this.#held.at(-1);
    if (!last) return;
    const lines = this.#earlierLines(last).concat(last);
    this.#held = [];
    this.#isAnimation = false;
    this.#deliver(lines);
  }

  /** What is to be kept of the frames before the last. */
  #earlierLines(last: string[]): string[] {
    const frames = this.#held.slice(0, -1);
    if (!this.#isAnimation) return frames.flat();
    return frames.flatMap((frame, at) => notRedrawn(frame, frames[at + 1] ?? last));
  }

  #deliver(lines: string[]): void {
    if (lines.length > 0) this.#sink(encode(lines.join("\n") + "\n"), lines.length, false);
  }
}

/** The lines of a frame that have no line with the same letters in the next. */
function notRedrawn(frame: string[], next: string[]): string[] {
  const unmatched = new Map<string, number>();
  for (const letters of next.map(lettersOf)) {
    unmatched.set(letters, (unmatched.get(letters) ?? 0) + 1);
  }
  return frame.filter((line) => {
    const letters = lettersOf(line);
    const left = unmatched.get(letters) ?? 0;
    if (left > 0) unmatched.set(letters, left - 1);
    return left === 0;
  });
}

/** Counters, bars and spinners are what an animation changes. */
function lettersOf(line: string): string {
  return line.replace(/\P{L}+/gu, "");
}
