// A cell holds a printable code point, a tab or one of these.
/** Never written, or erased. */
const GAP = 0;
/** Covered by the wide character or tab to its left. */
const TAIL = 1;
/** Taken up by text that is kept out of the journal. */
export const HIDDEN = 2;

const SPACE = 0x20;
const MAX_MARKS_PER_CELL = 32;
const NO_CELLS = new Int32Array(0);

/** One row of the screen, as cells that can be overwritten. */
export class Row {
  /** The text runs on into the next row. */
  wraps = false;
  /** A newline was printed here, so this is a line even when it is empty. */
  ended = false;
  #cells = NO_CELLS;
  /** Cells from here on are gaps, whatever the array holds. */
  #length = 0;
  /** Zero-width text, by the column that it comes before. */
  #marks: (string | undefined)[] | undefined;

  get length(): number {
    return this.#length;
  }

  get isBlank(): boolean {
    return this.#length === 0 && this.#marks === undefined;
  }

  get hasOnlySpaces(): boolean {
    for (let column = 0; column < this.#length; column++) {
      if (this.#cells[column] !== SPACE) return false;
    }
    return this.#marks === undefined;
  }

  reset(): void {
    this.erase(0);
    this.wraps = this.ended = false;
  }

  /** Writes a character that covers `width` cells. */
  put(column: number, value: number, width: number): void {
    this.#vacate(column, column + width);
    this.#cells[column] = value;
    for (let at = 1; at < width; at++) this.#cells[column + at] = value === HIDDEN ? HIDDEN : TAIL;
  }

  /** Writes printable ASCII. */
  putAscii(
    column: number,
    chunk: Uint8Array,
    { start, end }: { start: number; end: number },
  ): void {
    this.#vacate(column, column + end - start);
    const cells = this.#cells;
    for (let at = start; at < end; at++) cells[column++] = chunk[at]!;
  }

  /** Attaches a zero-width character to whatever ends at `column`. */
  attach(column: number, codePoint: number): void {
    this.#extend(column);
    const marks = this.#marks ??= [];
    const text = marks[column] ?? "";
    if (text.length < MAX_MARKS_PER_CELL) marks[column] = text + String.fromCodePoint(codePoint);
  }

  erase(from: number, to = Infinity): void {
    if (from === 0 && to >= this.#length) {
      this.#length = 0;
      this.#marks = undefined;
    } else if (from < this.#length) {
      this.#vacate(from, Math.min(to, this.#length));
      if (to >= this.#length) this.#length = from;
      else this.#cells.fill(GAP, from, to);
    }
  }

  /** Opens a gap of `count` cells. What it pushes past `edge` is lost. */
  insert(column: number, count: number, edge: number): void {
    this.erase(Math.max(column, edge - count));
    const length = this.#length;
    if (column >= length) return;
    this.#split(column);
    this.#extend(length + count);
    this.#move(column, column + count, length - column);
    this.#cells.fill(GAP, column, column + count);
    this.#marks?.fill(undefined, column + 1, column + count + 1);
  }

  /** Removes `count` cells and closes the gap. */
  delete(column: number, count: number): void {
    this.erase(column, column + count);
    const rest = this.#length - column - count;
    if (rest <= 0) return;
    this.#move(column + count, column, rest);
    this.#length -= count;
    this.#marks?.fill(undefined, this.#length + 1);
  }

  /** Sends the visible text to `sink`. Gaps count as spaces only on the way to visible text. */
  emit(sink: { put(codePoint: number): void }): void {
    let gaps = 0;
    for (let column = 0; column <= this.#length; column++) {
      const marks = this.#marks?.[column];
      if (marks !== undefined) {
        for (; gaps > 0; gaps--) sink.put(SPACE);
        for (const mark of marks) sink.put(mark.codePointAt(0)!);
      }
      const cell = column < this.#length ? this.#cells[column]! : GAP;
      if (cell === GAP) gaps++;
      else if (cell === HIDDEN) gaps = 0;
      else if (cell !== TAIL) {
        for (; gaps > 0; gaps--) sink.put(SPACE);
        sink.put(cell);
      }
    }
  }

  /** Readies a span for new content, leaving no part of a character on either side. */
  #vacate(from: number, to: number): void {
    this.#split(from);
    this.#split(to);
    this.#marks?.fill(undefined, from + 1, to + 1);
    this.#extend(to);
  }

  /** Blanks the character, if any, that straddles the left side of `column`. */
  #split(column: number): void {
    const cells = this.#cells;
    if (column >= this.#length || cells[column] !== TAIL) return;
    let from = column;
    let to = column;
    while (cells[from] === TAIL) from--;
    while (to < this.#length && cells[to] === TAIL) to++;
    cells.fill(GAP, from, to);
    this.#marks?.fill(undefined, from + 1, to + 1);
  }

  #extend(length: number): void {
    if (length <= this.#length) return;
    if (length > this.#cells.length) {
      const cells = new Int32Array(Math.max(128, length * 2));
      cells.set(this.#cells);
      this.#cells = cells;
    }
    while (this.#length < length) this.#cells[this.#length++] = GAP;
  }

  #move(from: number, to: number, count: number): void {
    this.#cells.copyWithin(to, from, from + count);
    if (this.#marks === undefined) return;
    this.#marks.length = this.#length + 1;
    this.#marks.copyWithin(to + 1, from + 1, from + count + 1);
  }
}
