import type { LineBuffer } from "./line_buffer.ts";
import { LiveRows } from "./live_rows.ts";
import { HIDDEN } from "./row.ts";
import { codePointWidth } from "./width.ts";

const TAB = 0x09;
/** With autowrap off a terminal cuts text at the edge. Here a row grows this far, then wraps. */
const UNWRAPPED_EDGE = 1024;

/** Applies text and cursor movement to cells, for lines that do more than grow at their end. */
export class Editor {
  hidden = false;
  autowrap = true;
  inserting = false;
  readonly #lines: LineBuffer;
  readonly #rows: LiveRows;
  #columns = 1;
  /** The cursor's column. Equal to the width while a wrap is deferred. */
  #x = 0;
  #lastPrinted = 0;
  #saved: { position: number; x: number } | undefined;
  #isOpen = false;
  #lineCountAtClose = 0;

  constructor(lines: LineBuffer) {
    this.#lines = lines;
    this.#rows = new LiveRows(lines);
  }

  /** Whether the unfinished line is here, as opposed to in the line buffer. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  set editing(editing: boolean) {
    this.#rows.editing = editing;
  }

  get column(): number {
    return this.#x;
  }

  get isAtEdge(): boolean {
    return this.#isOpen && this.#x >= this.#columns;
  }

  get hasTextBelow(): boolean {
    return this.#isOpen && this.#rows.hasTextBelow;
  }

  get text(): string {
    return this.#rows.text;
  }

  get #edge(): number {
    return this.autowrap ? this.#columns : Math.max(this.#columns, UNWRAPPED_EDGE);
  }

  resize(columns: number, rows: number): void {
    this.#columns = columns;
    this.#rows.resize(columns, rows);
  }

  /** Takes the unfinished line over from the line buffer, until a newline leaves nothing live. */
  open(): void {
    this.#isOpen = true;
    this.#rows.skip(this.#lines.lineCount - this.#lineCountAtClose);
    const { hidden } = this;
    const text = this.#lines.openText;
    this.#lines.dropOpenText();
    this.hidden = false;
    for (let at = 0; at < text.length; at++) {
      const codePoint = text.codePointAt(at)!;
      if (codePoint > 0xffff) at++;
      if (codePoint === TAB) this.tab();
      else this.print(codePoint);
    }
    this.hidden = hidden;
  }

  /** Settles or discards all that is live, and starts afresh at column 0. */
  finish(keep: boolean): void {
    if (keep) this.#rows.settleAll();
    else this.#rows.discardAll();
    this.#x = this.#lastPrinted = 0;
    this.#saved = undefined;
    this.inserting = false;
    this.#close();
  }

  print(codePoint: number): void {
    const width = codePointWidth(codePoint);
    if (width === 0) {
      if (!this.hidden) this.#rows.current.attach(this.#x, codePoint);
      return;
    }
    if (this.#x + width > this.#edge && this.#x > 0) {
      this.#rows.current.erase(this.#x);
      this.#rows.wrap();
      this.#x = 0;
    }
    if (this.inserting) this.#rows.current.insert(this.#x, width, this.#edge);
    else this.#dropBlanking();
    this.#rows.current.put(this.#x, this.hidden ? HIDDEN : codePoint, width);
    this.#x += width;
    this.#lastPrinted = codePoint;
  }

  /** Prints the ASCII at `start` that fits in the row. Returns the index of the first byte left. */
  printRun(chunk: Uint8Array, start: number): number {
    if (this.hidden || this.inserting) return start;
    const stop = Math.min(chunk.length, start + this.#edge - this.#x);
    let end = start;
    while (end < stop && chunk[end]! >= 0x20 && chunk[end]! < 0x7f) end++;
    if (end === start) return start;
    this.#dropBlanking();
    this.#rows.current.putAscii(this.#x, chunk, { start, end });
    this.#x += end - start;
    this.#lastPrinted = chunk[end - 1]!;
    return end;
  }

  repeat(count: number): void {
    if (this.#lastPrinted === 0) return;
    for (let left = Math.min(count, this.#columns); left > 0; left--) this.print(this.#lastPrinted);
  }

  /** Past the row's text a tab is kept as a character; over text it only moves the cursor. */
  tab(): void {
    const row = this.#rows.current;
    const width = Math.max(0, Math.min(8 - this.#x % 8, this.#edge - 1 - this.#x));
    if (this.#x >= row.length && !this.hidden) {
      if (width > 0) row.put(this.#x, TAB, width);
      else row.attach(this.#x, TAB);
    }
    this.#x += width;
  }

  newline(): void {
    this.#rows.newline(!this.hidden);
    this.#x = this.#lastPrinted = 0;
    if (this.#rows.isEmpty && !this.#lines.hasOpenText) this.#close();
  }

  /** As in tmux, a backspace at column 0 goes back into the row that wrapped. */
  backspace(): void {
    if (this.#x > 0) this.#x--;
    else if (this.#rows.unwrap()) this.#x = this.#columns - 1;
  }

  toColumn(column: number): void {
    // fish leaves a row that it has filled with CR CR LF, where a program's line has one CR.
    const rows = this.#rows;
    if (rows.editing && !this.hidden && column === 0 && (this.#x === 0 || rows.isRedrawing)) {
      if (rows.current.length >= this.#columns) rows.holdOver();
    }
    this.#x = Math.max(0, Math.min(column, this.#edge - 1));
  }

  /** As `toColumn`, for moves that count on being stopped by the pane's right side. */
  toColumnInPane(column: number): void {
    this.#x = Math.min(column, this.#columns - 1);
  }

  up(count: number): void {
    this.#rows.up(count, !this.hidden);
    this.toColumnInPane(this.#x);
  }

  down(count: number): void {
    this.#rows.down(count);
    this.toColumnInPane(this.#x);
  }

  toScreenRow(row: number): void {
    this.#rows.jump(row, this.#saved?.position === this.#rows.position);
  }

  save(): void {
    this.#rows.settleParked();
    this.#saved = { position: this.#rows.position, x: this.#x };
  }

  restore(): void {
    if (this.#saved === undefined) return;
    this.#rows.unpark();
    const distance = this.#saved.position - this.#rows.position;
    if (distance < 0) this.up(-distance);
    else this.down(distance);
    this.#x = this.#saved.x;
  }

  /** EL: 0 from the cursor on, 1 up to the cursor, 2 the whole row. */
  eraseInLine(mode: number): void {
    const row = this.#rows.current;
    if (mode === 1) return row.erase(0, this.#x + 1);
    const from = mode === 0 ? this.#x : 0;
    if (mode > 2 || from >= this.#edge) return;
    row.erase(from);
    row.wraps = false;
    if (from === 0) this.#rows.detach();
  }

  /** ED. Clearing the whole screen settles its text, which a person has had the chance to read. */
  eraseInDisplay(mode: number): void {
    if (mode === 2 || (mode === 0 && this.#x === 0 && this.#rows.atScreenTop)) {
      this.#rows.settleAll();
      this.#saved = undefined;
    } else if (mode < 2) {
      this.eraseInLine(mode);
      if (mode === 0) this.#rows.eraseBelow();
    }
  }

  eraseCells(count: number): void {
    this.#rows.current.erase(this.#x, this.#x + count);
  }

  insertCells(count: number): void {
    this.#rows.current.insert(this.#x, count, this.#edge);
  }

  deleteCells(count: number): void {
    this.#rows.current.delete(this.#x, count);
  }

  insertRows(count: number): void {
    this.#rows.insertRows(count);
  }

  deleteRows(count: number): void {
    this.#rows.deleteRows(count);
  }

  /** A row of spaces that is written over from its start was a way of erasing a progress bar. */
  #dropBlanking(): void {
    const row = this.#rows.current;
    if (this.#x === 0 && !row.wraps && row.hasOnlySpaces) row.erase(0);
  }

  #close(): void {
    this.#isOpen = false;
    this.#lineCountAtClose = this.#lines.lineCount;
  }
}
