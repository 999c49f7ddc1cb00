import { Frames } from "./frames.ts";
import type { LineSink } from "./line_buffer.ts";

/** A frame that stands for this long can be read, so it is output in its own right. */
const READABLE_MS = 250;

/**
 * A display that is taller than the pane can't move back up to its first row. Ink and its like then
 * erase the screen and the scrollback for each frame. So do watchers between two runs, which is why a
 * frame has to be both tall and brief before the next may replace it.
 */
export class MainScreenFrames extends Frames {
  rows = 1;
  readonly #now: () => number;
  #began = -Infinity;
  #height = 0;
  /** No erasure has come yet. Ink draws its first frame without one. */
  #isFirst = true;

  constructor(sink: LineSink, now: () => number) {
    super(sink);
    this.#now = now;
  }

  override take(bytes: Uint8Array, count: number, continues: boolean): void {
    if (this.isHolding && !this.#isBrief) this.release();
    if (this.#isFirst) this.#began = this.#now();
    this.#height += count;
    super.take(bytes, count, continues);
  }

  /** What follows is another program's, and no frame of this display. */
  end(): void {
    this.release();
    this.#height = 0;
    this.#isFirst = true;
  }

  /** The screen and the scrollback have been erased. */
  begin(): void {
    this.next(this.#height >= this.rows && this.#isBrief);
    this.#began = this.#now();
    this.#height = 0;
    this.#isFirst = false;
  }

  get #isBrief(): boolean {
    return this.#now() - this.#began < READABLE_MS;
  }
}
