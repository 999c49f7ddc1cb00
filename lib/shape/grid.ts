import type { LineBuffer } from "./line_buffer.ts";
import { Row } from "./row.ts";

/**
 * The rows of a whole screen, and which of them has the cursor. A row goes to the line buffer when
 * it scrolls off the top, or when the screen is settled.
 */
export class Grid {
  readonly #lines: LineBuffer;
  #rows = [new Row()];
  #y = 0;
  /** The first and last rows that scroll. */
  #top = 0;
  #bottom = 0;

  constructor(lines: LineBuffer) {
    this.#lines = lines;
  }

  get current(): Row {
    return this.#rows[this.#y]!;
  }

  get y(): number {
    return this.#y;
  }

  set y(y: number) {
    this.#y = Math.max(0, Math.min(y, this.#rows.length - 1));
  }

  /** How many rows there are, less the blank ones at the bottom. */
  get usedRows(): number {
    return this.#rows.findLastIndex((row) => !row.isBlank) + 1;
  }

  resize(height: number): void {
    while (this.#rows.length < height) this.#rows.push(new Row());
    while (this.#rows.length > height) {
      const last = this.#rows.length - 1;
      if (this.#y < last && this.#rows[last]!.isBlank) this.#rows.pop();
      else {
        this.#emit(this.#rows.shift()!);
        this.y--;
      }
    }
    this.setRegion(0, Infinity);
  }

  setRegion(top: number, bottom: number): void {
    bottom = Math.min(bottom, this.#rows.length - 1);
    if (top <= bottom) [this.#top, this.#bottom] = [top, bottom];
  }

  /** Moves down a row, scrolling if need be. */
  advance(): void {
    // Under the region a terminal would write every line over the last, which loses them.
    if (this.#y === this.#rows.length - 1 && this.#y > this.#bottom) this.setRegion(0, Infinity);
    if (this.#y === this.#bottom) this.scrollUp(1);
    else this.#y++;
  }

  /** Moves up a row, scrolling if need be. */
  retreat(): void {
    if (this.#y === this.#top) this.scrollDown(1);
    else this.y--;
  }

  scrollUp(count: number): void {
    for (let left = Math.min(count, this.#bottom + 1 - this.#top); left > 0; left--) {
      this.#emit(this.#rows[this.#top]!);
      this.#recycle(this.#top, this.#bottom);
    }
  }

  scrollDown(count: number): void {
    this.#shift(count, { from: this.#bottom, to: this.#top });
  }

  insertRows(count: number): void {
    if (this.#isInRegion) this.#shift(count, { from: this.#bottom, to: this.#y });
  }

  deleteRows(count: number): void {
    if (this.#isInRegion) this.#shift(count, { from: this.#y, to: this.#bottom });
  }

  /** Blanks the rows from `from` up to `to`. */
  erase(from = 0, to = this.#rows.length): void {
    for (let at = from; at < to; at++) this.#rows[at]!.reset();
  }

  /** Hands over every row but the trailing empty ones, and blanks the screen. */
  settle(): void {
    const end = this.usedRows;
    for (let at = 0; at < end; at++) this.#emit(this.#rows[at]!);
    this.#lines.endStartedLine();
    this.erase();
  }

  get #isInRegion(): boolean {
    return this.#top <= this.#y && this.#y <= this.#bottom;
  }

  #shift(count: number, { from, to }: { from: number; to: number }): void {
    for (let left = Math.min(count, Math.abs(to - from) + 1); left > 0; left--) {
      this.#recycle(from, to);
    }
  }

  /** Takes a row out, and puts it back blank somewhere else. */
  #recycle(from: number, to: number): void {
    const rows = this.#rows;
    const row = rows[from]!;
    const step = from < to ? 1 : -1;
    for (let at = from; at !== to; at += step) rows[at] = rows[at + step]!;
    rows[to] = row;
    row.reset();
  }

  #emit(row: Row): void {
    row.emit(this.#lines);
    if (!row.wraps && (row.ended || this.#lines.hasOpenText)) this.#lines.endLine();
  }
}
