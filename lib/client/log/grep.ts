import type { Block } from "../../journal/reader.ts";
import { countLines } from "../../pattern/count_lines.ts";
import type { Pattern } from "../../pattern/pattern.ts";
import { KIB } from "../../system/limits.ts";
import { NEWLINE } from "../../system/text.ts";
import { Pacer } from "../../system/time.ts";
import type { Span, View } from "../read/view.ts";
import { NumberedLines } from "./numbered_lines.ts";

export interface GrepOptions {
  pattern: Pattern;
  context: number;
  max: number;
  maxBytes: number;
  signal?: AbortSignal;
}

const COLON = 58;
const DASH = 45;
const DOLLAR = 36;
const CHUNK_BYTES = 32 * KIB;

/** Searches a terminal's text. One search may be carried on over later spans. */
export class Grep {
  readonly output: NumberedLines;
  #matches = 0;
  /** The last line that was printed, and how many more are owed as its context. */
  #printed = 0;
  #owed = 0;

  constructor(readonly view: View, readonly options: GrepOptions) {
    this.output = new NumberedLines(options.maxBytes);
  }

  async *search({ from, to }: Span): AsyncGenerator<Uint8Array> {
    const { output } = this;
    const pacer = new Pacer(this.options.signal);
    // Counting every line would take as long as the search. A block with no match loses the count,
    // and the index finds it again.
    let lines: number | undefined;
    for (const block of this.view.blocks(from.offset, to.offset)) {
      const hits = await this.#hitsIn(block, pacer);
      if (hits.length > 0 || this.#owed > 0) {
        lines = block.lines ?? lines ?? this.view.locate({ offset: block.offset }).lines;
        if (hits.length > 0) {
          yield* this.#contextBefore(block, { lines, hit: hits[0]!, floor: from.lines });
        }
        lines = this.#print(block.bytes, hits, lines);
      } else lines = undefined;
      if (output.stoppedAt !== undefined) break;
      if (output.length >= CHUNK_BYTES) yield output.take();
      if (pacer.isDue) await pacer.pause();
    }
    if (output.length > 0) yield output.take();
  }

  /** Where the last `count` matches begin. */
  async startOfLast(count: number, { from, to }: Span): Promise<number | undefined> {
    const pacer = new Pacer(this.options.signal);
    let starts: number[] = [];
    for (const block of this.view.blocks(from.offset, to.offset)) {
      const hits = await this.#hitsIn(block, pacer);
      hits.forEach((at, index) => index % 2 || starts.push(block.offset + at));
      if (starts.length > 2 * count + 2) starts = starts.slice(-count - 1);
      if (pacer.isDue) await pacer.pause();
    }
    return starts.length > count ? starts[starts.length - count] ?? to.offset : undefined;
  }

  /** Each matching line's start and end, flat. */
  async #hitsIn({ bytes, offset }: Block, pacer: Pacer): Promise<number[]> {
    const hits: number[] = [];
    await this.options.pattern.scan(bytes, (start, end) => {
      if (bytes[start] !== DOLLAR || !this.view.journal.isHeader(offset + start)) {
        hits.push(start, end);
      }
    }, pacer);
    return hits;
  }

  /** Prints the part of the first match's context that lies in earlier blocks. */
  *#contextBefore(
    block: Block,
    { lines, hit, floor }: { lines: number; hit: number; floor: number },
  ): Generator<Uint8Array> {
    const { context, max } = this.options;
    if (context === 0 || this.#matches === max) return;
    const skipped = Math.max(
      floor,
      this.#printed,
      lines + countLines(block.bytes, 0, hit) - context,
    );
    if (skipped >= lines) return;
    let { offset, lines: number } = this.view.locate({ lines: skipped });
    for (const { bytes, lines: renumbered } of this.view.blocks(offset, block.offset)) {
      number = renumbered ?? number;
      for (offset = 0; offset < bytes.length;) offset = this.#printContext(bytes, offset, ++number);
      yield this.output.take();
    }
  }

  /** Prints a block's matches and their context, and returns how many lines come before the next. */
  #print(bytes: Uint8Array, hits: number[], lines: number): number {
    const { context, max } = this.options;
    let at = 0;
    for (let index = 0; index <= hits.length; index += 2) {
      const start = hits[index] ?? bytes.length;
      for (; this.#owed > 0 && at < start; this.#owed--) {
        at = this.#printContext(bytes, at, ++lines);
      }
      const between = at === start ? 0 : countLines(bytes, at, start);
      lines += between;
      if (index === hits.length) break;
      if (this.#matches++ === max) {
        this.output.stoppedAt ??= context > 0
          ? Math.max(this.#printed, lines - context) + 1
          : lines + 1;
        break;
      }
      const before = Math.min(context, between);
      at = start;
      for (let back = 0; back < before; back++) {
        at = at < 2 ? 0 : bytes.lastIndexOf(NEWLINE, at - 2) + 1;
      }
      for (let back = before; back > 0; back--) {
        at = this.#printContext(bytes, at, lines + 1 - back);
      }
      this.#beginLine(++lines);
      this.output.add(lines, COLON, bytes, start, at = hits[index + 1]!);
      at++;
      this.#owed = context;
    }
    return lines;
  }

  /** Returns where the next line starts. */
  #printContext(bytes: Uint8Array, start: number, number: number): number {
    const end = bytes.indexOf(NEWLINE, start);
    this.#beginLine(number);
    this.output.add(number, DASH, bytes, start, end);
    return end + 1;
  }

  #beginLine(number: number): void {
    if (this.options.context > 0 && this.#printed > 0 && number > this.#printed + 1) {
      this.output.addBreak();
    }
    this.#printed = number;
  }
}
