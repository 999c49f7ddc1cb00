import type { LineBuffer } from "./line_buffer.ts";
import { Row } from "./row.ts";

/** Bounds the memory of live rows on a huge pane. */
const MAX_LIVE_CELLS = 256 * 1024;

/** How many rows may be held for a pane of this size. */
export function rowCapacity(columns: number, rows: number): number {
  return Math.max(1, Math.min(rows, Math.floor(MAX_LIVE_CELLS / columns)));
}

/**
 * The rows that can still change, and which of them has the cursor. Rows leave at the top, into the
 * line buffer, whose open line is then the start of a wrapped line that goes on in the first row.
 */
export class LiveRows {
  editing = false;
  readonly #lines: LineBuffer;
  #rows = [new Row()];
  #spare: Row[] = [];
  #y = 0;
  #height = 1;
  #capacity = 1;
  /** How many rows came before the first live one. */
  #passed = 0;
  /** The screen row of the first live row. Known only after an absolute move. */
  #top: number | undefined;
  /** How many rows above the last a display redraws. 0 outside redraw mode. */
  #reach = 0;
  #newlinesSinceUp = 0;
  #scrolledInRedraw = false;
  /** The rows that a program left, with its cursor saved, to draw a status somewhere else. */
  #parked: { rows: Row[]; y: number; passed: number } | undefined;

  constructor(lines: LineBuffer) {
    this.#lines = lines;
  }

  get current(): Row {
    return this.#rows[this.#y]!;
  }

  /** The cursor's row, counted from the start of the output. */
  get position(): number {
    return this.#passed + this.#y;
  }

  get isRedrawing(): boolean {
    return this.#reach > 0;
  }

  get hasTextBelow(): boolean {
    return this.#rows.some((row, y) => y > this.#y && !row.isBlank);
  }

  get atScreenTop(): boolean {
    return this.#top === 0 && this.#y === 0;
  }

  /** Nothing is held, and nothing would be. */
  get isEmpty(): boolean {
    return this.#rows.length === 1 && this.#reach === 0 && this.current.isBlank &&
      !this.current.ended && this.#parked === undefined;
  }

  get text(): string {
    const lines: string[] = [];
    let line = this.#lines.openText;
    const sink = { put: (codePoint: number) => line += String.fromCodePoint(codePoint) };
    for (const row of this.#parked?.rows.concat(this.#rows) ?? this.#rows) {
      row.emit(sink);
      if (row.wraps) continue;
      if (line !== "" || row.ended) lines.push(line);
      line = "";
    }
    while (lines.at(-1) === "") lines.pop();
    return lines.join("\n");
  }

  resize(columns: number, rows: number): void {
    this.#height = rows;
    this.#capacity = rowCapacity(columns, rows);
  }

  /** Accounts for lines that went straight to the line buffer. */
  skip(count: number): void {
    this.#passed += count;
    this.#top = undefined;
  }

  /** Moves down a row, scrolling if need be, because the text has reached the edge. */
  wrap(): void {
    this.current.wraps = true;
    this.#advance();
  }

  /** Moves up if the cursor's row continues the one above, and says whether it did. */
  unwrap(): boolean {
    if (this.#y === 0 || !this.#rows[this.#y - 1]!.wraps) return false;
    this.#y--;
    return true;
  }

  /** Moves down a row, and settles the lines that no redraw is expected to reach. */
  newline(visible: boolean): void {
    this.current.wraps = false;
    this.current.ended ||= visible;
    this.#advance();
    if (++this.#newlinesSinceUp >= this.#height) this.#endRedraw();
    let count = Math.min(this.#y, this.#rows.length - 1 - this.#reach);
    while (count > 0 && this.#rows[count - 1]!.wraps) count--;
    if (count > 0) this.#settle(count);
  }

  /** Moves up. Going past the live rows starts redraw mode, if `redraws`. */
  up(count: number, redraws: boolean): void {
    const added = this.#rise(count);
    const reopensLine = this.editing && this.current.wraps;
    if (!redraws || (added === 0 && this.#reach === 0 && !reopensLine)) return;
    const distance = this.#rows.length - 1 - this.#y;
    // A display that outgrew its window once will again, and leaves a stale line each time.
    const growing = added > 0 && this.#scrolledInRedraw;
    this.#reach = Math.max(this.#reach, growing ? distance * 2 : distance);
    this.#newlinesSinceUp = 0;
  }

  /** Keeps all the rows live past the next newline, which only carries their text on. */
  holdOver(): void {
    if (this.#y + 1 < this.#rows.length) return;
    this.#reach = Math.max(this.#reach, this.#rows.length);
    this.#newlinesSinceUp = 0;
  }

  down(count: number): void {
    const limit = Math.min(this.#capacity, this.#height - (this.#top ?? 0));
    const target = Math.min(this.#y + count, Math.max(limit, this.#rows.length) - 1);
    while (this.#rows.length <= target) this.#rows.push(this.#blankRow());
    this.#y = target;
  }

  /**
   * Moves to a row of the screen. Where ordinary lines lie on the screen isn't known, so they are
   * settled first, or parked if the program is going to come back to them.
   */
  jump(screenRow: number, willReturn: boolean): void {
    const target = Math.min(screenRow, this.#height - 1);
    if (this.#top !== undefined && this.#reach === 0) {
      const distance = target - this.#top - this.#y;
      if (distance < 0) this.#rise(-distance);
      else this.down(distance);
      if (this.#top + this.#y === target) return;
    }
    if (willReturn && this.#parked === undefined) {
      this.#parked = { rows: this.#rows, y: this.#y, passed: this.#passed };
      this.#rows = [this.#blankRow()];
      this.#y = 0;
    } else {
      this.settleAll();
    }
    this.#top = target;
  }

  /** Goes back to the parked rows, if any, and drops the status that was drawn meanwhile. */
  unpark(): void {
    if (this.#parked === undefined) return;
    this.#recycle(this.#rows);
    ({ rows: this.#rows, y: this.#y, passed: this.#passed } = this.#parked);
    this.#parked = this.#top = undefined;
  }

  /** Gives up on a return to the parked rows, if any. */
  settleParked(): void {
    if (this.#parked === undefined) return;
    for (const row of this.#parked.rows) this.#emit(row);
    this.#parked = undefined;
  }

  /** Makes the cursor's row the start of a line. */
  detach(): void {
    if (this.#y > 0) this.#rows[this.#y - 1]!.wraps = false;
    else if (this.#parked === undefined && this.#lines.hasOpenText) this.#lines.endLine();
  }

  eraseBelow(): void {
    this.current.wraps = false;
    if (this.#y + 1 < this.#rows.length) this.#recycle(this.#rows.splice(this.#y + 1));
  }

  insertRows(count: number): void {
    this.detach();
    for (let left = Math.min(count, this.#capacity); left > 0; left--) {
      this.#rows.splice(this.#y, 0, this.#blankRow());
    }
    this.#settle(Math.min(this.#y, this.#rows.length - this.#capacity));
    this.#recycle(this.#rows.splice(Math.max(this.#capacity, this.#y + 1)));
    this.#rows.at(-1)!.wraps = false;
  }

  deleteRows(count: number): void {
    this.detach();
    this.#recycle(this.#rows.splice(this.#y, count));
    if (this.#rows.length === this.#y) this.#rows.push(this.#blankRow());
  }

  /** Settles every row but the trailing empty ones. The cursor keeps its place on the screen. */
  settleAll(): void {
    const top = this.#top === undefined ? undefined : this.#top + this.#y;
    const rows = this.#parked?.rows.concat(this.#rows) ?? this.#rows;
    let hasText = false;
    const probe = { put: () => hasText = true };
    for (let at = rows.length - 1; at >= 0 && !hasText; at--) {
      rows[at]!.emit(probe);
      rows[at]!.ended = false;
    }
    this.#settle(this.#rows.length);
    this.discardAll();
    this.#top = top;
  }

  discardAll(): void {
    this.#recycle(this.#rows);
    this.#rows = [this.#blankRow()];
    this.#y = 0;
    this.#parked = this.#top = undefined;
    this.#endRedraw();
  }

  /** Moves up, adding blank stand-ins for rows that have settled. Returns how many it added. */
  #rise(count: number): number {
    const room = Math.min(this.#capacity - this.#rows.length, this.#top ?? Infinity);
    const added = Math.max(0, Math.min(count - this.#y, room));
    if (added > 0) {
      this.#y = 0;
      this.detach();
      for (let left = added; left > 0; left--) this.#rows.unshift(this.#blankRow());
      this.#passed -= added;
      if (this.#top !== undefined) this.#top -= added;
    }
    this.#y = Math.max(0, this.#y - count);
    return added;
  }

  #advance(): void {
    if (++this.#y < this.#rows.length) return;
    this.#rows.push(this.#blankRow());
    this.#settle(this.#rows.length - this.#capacity);
    if (this.#top === undefined) return;
    this.#top = Math.min(this.#top, this.#height - this.#rows.length);
  }

  #settle(count: number): void {
    if (count <= 0) return;
    this.settleParked();
    for (let left = count; left > 0; left--) this.#emit(this.#rows.shift()!);
    this.#y -= count;
    this.#passed += count;
    if (this.#top !== undefined) this.#top += count;
    this.#scrolledInRedraw = this.#reach > 0;
  }

  #emit(row: Row): void {
    row.emit(this.#lines);
    if (!row.wraps && (row.ended || this.#lines.hasOpenText)) this.#lines.endLine();
    this.#spare.push(row);
  }

  #endRedraw(): void {
    this.#reach = this.#newlinesSinceUp = 0;
    this.#scrolledInRedraw = false;
  }

  #recycle(rows: Row[]): void {
    for (const row of rows) this.#spare.push(row);
  }

  #blankRow(): Row {
    const row = this.#spare.pop() ?? new Row();
    row.reset();
    return row;
  }
}
