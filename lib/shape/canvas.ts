import { Grid } from "./grid.ts";
import type { LineBuffer } from "./line_buffer.ts";
import { rowCapacity } from "./live_rows.ts";
import { codePointWidth } from "./width.ts";

const TAB = 0x09;

/** Applies text and cursor movement to a whole screen, as a terminal does. */
export class Canvas {
  readonly #onCleared: () => void;
  readonly #grid: Grid;
  #columns = 1;
  /** The cursor's column. Equal to the width while a wrap is deferred. */
  #x = 0;
  #saved = { x: 0, y: 0 };
  #lastPrinted = 0;

  /** @param onCleared Called once a clearing of the screen has sent its rows to `lines`. */
  constructor(lines: LineBuffer, onCleared: () => void) {
    this.#grid = new Grid(lines);
    this.#onCleared = onCleared;
  }

  /** There is text that lines printed from here on could cover. */
  get hasTextAhead(): boolean {
    return this.#grid.current.length > this.#x || this.#grid.usedRows > this.#grid.y + 1;
  }

  resize(columns: number, rows: number): void {
    this.#columns = columns;
    this.#grid.resize(rowCapacity(columns, rows));
  }

  /** Hands over every row but the trailing empty ones, and starts afresh. */
  settle(): void {
    this.#grid.settle();
    this.#grid.setRegion(0, Infinity);
    this.#moveTo(0, 0);
    this.#saved = { x: 0, y: 0 };
    this.#lastPrinted = 0;
  }

  print(codePoint: number): void {
    const width = codePointWidth(codePoint);
    const grid = this.#grid;
    if (width === 0) return grid.current.attach(this.#x, codePoint);
    if (this.#x + width > this.#columns && this.#x > 0) {
      grid.current.erase(this.#x);
      grid.current.wraps = true;
      grid.advance();
      this.#x = 0;
    }
    grid.current.put(this.#x, codePoint, width);
    this.#x += width;
    this.#lastPrinted = codePoint;
  }

  /** Prints the ASCII at `start` that fits in the row. Returns the index of the first byte left. */
  printRun(chunk: Uint8Array, start: number): number {
    const stop = Math.min(chunk.length, start + this.#columns - this.#x);
    let end = start;
    while (end < stop && chunk[end]! >= 0x20 && chunk[end]! < 0x7f) end++;
    if (end === start) return start;
    this.#grid.current.putAscii(this.#x, chunk, { start, end });
    this.#x += end - start;
    this.#lastPrinted = chunk[end - 1]!;
    return end;
  }

  control(byte: number): void {
    if (byte === 0x0a) {
      this.#grid.current.wraps = false;
      this.#grid.current.ended = true;
      this.#grid.advance();
      this.#x = 0;
    } else if (byte === 0x0d) this.#x = 0;
    else if (byte === 0x08) this.#moveTo(this.#x - 1);
    else if (byte === TAB) this.#tab();
  }

  escape(final: string): void {
    if (final === "7") this.#saved = { x: this.#x, y: this.#grid.y };
    else if (final === "8") this.#moveTo(this.#saved.x, this.#saved.y);
    else if (final === "M") this.#grid.retreat();
    else if (final === "D" || final === "E") this.control(0x0a);
  }

  /** Applies a control sequence, given its first two parameters (0 if omitted). */
  csi(name: string, first: number, second: number): void {
    const grid = this.#grid;
    const { y, current: row } = grid;
    const x = this.#x;
    const count = first || 1;
    switch (name) {
      case "A":
      case "F":
        return this.#moveTo(name === "A" ? x : 0, y - count);
      case "B":
      case "E":
        return this.#moveTo(name === "B" ? x : 0, y + count);
      case "C":
        return this.#moveTo(x + count);
      case "D":
        return this.#moveTo(x - count);
      case "G":
      case "`":
        return this.#moveTo(count - 1);
      case "H":
      case "f":
        return this.#moveTo(second - 1, count - 1);
      case "d":
        return this.#moveTo(x, count - 1);
      case "s":
      case "u":
        return this.escape(name === "s" ? "7" : "8");
      case "r":
        grid.setRegion(count - 1, (second || Infinity) - 1);
        return this.#moveTo(0, 0);
      case "J":
        return this.#eraseInDisplay(first);
      case "K":
        return this.#eraseInLine(first);
      case "X":
        return row.erase(x, x + count);
      case "@":
        return row.insert(x, count, this.#columns);
      case "P":
        return row.delete(x, count);
      case "L":
        return grid.insertRows(count);
      case "M":
        return grid.deleteRows(count);
      case "S":
        return grid.scrollUp(count);
      case "T":
        return grid.scrollDown(count);
      case "b":
        return this.#repeat(count);
    }
  }

  #moveTo(x: number, y = this.#grid.y): void {
    this.#x = Math.max(0, Math.min(x, this.#columns - 1));
    this.#grid.y = y;
  }

  /** Past the row's text a tab is kept as a character; over text it only moves the cursor. */
  #tab(): void {
    const row = this.#grid.current;
    const width = Math.max(0, Math.min(8 - this.#x % 8, this.#columns - 1 - this.#x));
    if (this.#x >= row.length) {
      if (width > 0) row.put(this.#x, TAB, width);
      else row.attach(this.#x, TAB);
    }
    this.#x += width;
  }

  #repeat(count: number): void {
    if (this.#lastPrinted === 0) return;
    for (let left = Math.min(count, this.#columns); left > 0; left--) this.print(this.#lastPrinted);
  }

  #eraseInLine(mode: number): void {
    const row = this.#grid.current;
    if (mode === 1) return row.erase(0, this.#x + 1);
    if (mode > 2 || mode === 0 && this.#x >= this.#columns) return;
    row.erase(mode === 0 ? this.#x : 0);
    row.wraps = false;
  }

  #eraseInDisplay(mode: number): void {
    const grid = this.#grid;
    if (mode === 2 || mode === 0 && this.#x === 0 && grid.y === 0) {
      grid.settle();
      this.#onCleared();
    } else if (mode < 2) {
      this.#eraseInLine(mode);
      if (mode === 0) grid.erase(grid.y + 1);
      else grid.erase(0, grid.y);
    }
  }
}
