const USUAL_CAPACITY = 128 * 1024;
const LONGEST_RUN = 64 * 1024;
/** Under the parser's bound on a sequence, so that both skip the same bytes. */
const LONGEST_INLINE_SGR = 64;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Takes whole lines, each ending in \n. The bytes are valid only during the call. If `continues`, the
 * last newline wasn't printed: that line reached the limit, and goes on in the next call's first.
 */
export type LineSink = (bytes: Uint8Array, count: number, continues: boolean) => void;

/** Shaped UTF-8: settled lines that await delivery, then one open line that can only grow. */
export class LineBuffer {
  #bytes = new Uint8Array(USUAL_CAPACITY);
  #lineStart = 0;
  #end = 0;
  #undelivered = 0;
  #delivered = 0;
  /** The line count at the latest split. Until that grows, the open line is the rest of one. */
  #splitAt = -1;
  readonly #maxLineBytes: number;
  readonly #onLines: LineSink;

  constructor(maxLineBytes: number, onLines: LineSink) {
    this.#maxLineBytes = maxLineBytes;
    this.#onLines = onLines;
  }

  /** How many lines have settled so far. */
  get lineCount(): number {
    return this.#delivered + this.#undelivered;
  }

  get hasOpenText(): boolean {
    return this.#end > this.#lineStart;
  }

  get openText(): string {
    if (!this.hasOpenText) return "";
    return decoder.decode(this.#bytes.subarray(this.#lineStart, this.#end));
  }

  dropOpenText(): void {
    this.#end = this.#lineStart;
  }

  /**
   * The fast path. Takes what ordinary output is made of: valid text, tabs, line ends, colours and
   * erasures of the nothing that follows the cursor. Returns the index of the first byte not taken.
   */
  appendRun(chunk: Uint8Array, start: number): number {
    // Output never outgrows input here, so bounding the input bounds both line and buffer.
    const room = this.#maxLineBytes - (this.#end - this.#lineStart);
    const stop = Math.min(chunk.length, start + Math.min(room, LONGEST_RUN));
    this.#reserve(stop - start);
    const bytes = this.#bytes;
    let end = this.#end;
    let lineStart = this.#lineStart;
    let lines = 0;
    let at = start;
    while (at < stop) {
      const byte = chunk[at]!;
      if ((byte >= 0x20 && byte < 0x7f) || byte === 0x09) {
        bytes[end++] = byte;
        at++;
      } else if (byte >= 0x80) {
        const length = printableLength(chunk, at, stop);
        if (length === 0) break;
        bytes[end++] = byte;
        bytes[end++] = chunk[at + 1]!;
        if (length > 2) bytes[end++] = chunk[at + 2]!;
        if (length > 3) bytes[end++] = chunk[at + 3]!;
        at += length;
      } else if (byte === 0x1b) {
        const length = inertSequenceLength(chunk, at, stop);
        if (length === 0) break;
        at += length;
      } else {
        if (byte === 0x0a) at++;
        else if (byte === 0x0d && at + 1 < stop && chunk[at + 1] === 0x0a) at += 2;
        else break;
        bytes[end++] = 0x0a;
        lineStart = end;
        lines++;
      }
    }
    this.#end = end;
    this.#lineStart = lineStart;
    this.#undelivered += lines;
    return at;
  }

  /** Adds a character to the open line, or to a new one if that line is full. */
  put(codePoint: number): void {
    const length = codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    if (this.#end - this.#lineStart + length > this.#maxLineBytes) {
      this.endLine();
      this.#splitAt = this.lineCount;
      this.deliver();
    }
    this.#reserve(length);
    if (length === 1) {
      this.#bytes[this.#end++] = codePoint;
      return;
    }
    let shift = 6 * (length - 1);
    this.#bytes[this.#end++] = (0xf00 >> length) | (codePoint >> shift);
    while ((shift -= 6) >= 0) this.#bytes[this.#end++] = 0x80 | ((codePoint >> shift) & 0x3f);
  }

  endLine(): void {
    this.#reserve(1);
    this.#bytes[this.#end++] = 0x0a;
    this.#lineStart = this.#end;
    this.#undelivered++;
  }

  /** Ends the open line if it has text, or is the rest of a line that the next must not join. */
  endStartedLine(): void {
    if (this.hasOpenText || this.#splitAt === this.lineCount) this.endLine();
  }

  /** Hands over the settled lines, if any. */
  deliver(): void {
    const count = this.#undelivered;
    if (count === 0) return;
    const settled = this.#lineStart;
    this.#undelivered = 0;
    this.#delivered += count;
    try {
      this.#onLines(this.#bytes.subarray(0, settled), count, this.#splitAt === this.#delivered);
    } finally {
      this.#bytes.copyWithin(0, settled, this.#end);
      this.#end -= settled;
      this.#lineStart = 0;
    }
    // A flood of giant lines keeps its buffer until the first ordinary batch.
    if (settled < USUAL_CAPACITY) this.shrink();
  }

  /** Gives back the memory that a giant line took. */
  shrink(): void {
    if (this.#bytes.length > USUAL_CAPACITY && this.#end < LONGEST_RUN) {
      this.#reallocate(USUAL_CAPACITY);
    }
  }

  #reserve(length: number): void {
    if (this.#end + length <= this.#bytes.length) return;
    this.deliver();
    if (this.#end + length > this.#bytes.length) this.#reallocate(this.#bytes.length * 2);
  }

  #reallocate(capacity: number): void {
    const bytes = new Uint8Array(capacity);
    bytes.set(this.#bytes.subarray(0, this.#end));
    this.#bytes = bytes;
  }
}

/** The length of the multi-byte character at `at`; 0 if it is cut off, invalid or a C1 control. */
function printableLength(chunk: Uint8Array, at: number, stop: number): number {
  const lead = chunk[at]!;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (at + length > stop) return 0;
  const second = chunk[at + 1]!;
  if ((second & 0xc0) !== 0x80) return 0;
  const prefix = (lead << 8) | second;
  if (length === 2) return prefix >= 0xc2a0 ? 2 : 0;
  if ((chunk[at + 2]! & 0xc0) !== 0x80) return 0;
  if (length === 3) return prefix >= 0xe0a0 && (prefix < 0xeda0 || prefix > 0xedbf) ? 3 : 0;
  return (chunk[at + 3]! & 0xc0) === 0x80 && prefix >= 0xf090 && prefix < 0xf490 ? 4 : 0;
}

/** The length of the SGR or bare EL at `at`; 0 if it is cut off or anything else. */
function inertSequenceLength(chunk: Uint8Array, at: number, stop: number): number {
  if (at + 2 >= stop || chunk[at + 1] !== 0x5b) return 0;
  if (chunk[at + 2] === 0x4b) return 3;
  const limit = Math.min(stop, at + LONGEST_INLINE_SGR);
  for (let next = at + 2; next < limit; next++) {
    const byte = chunk[next]!;
    if (byte < 0x30 || byte > 0x3b) return byte === 0x6d ? next + 1 - at : 0;
  }
  return 0;
}
