import { countLines } from "../pattern/count_lines.ts";
import { readAt, sizeOf, unlessMissing } from "../system/files.ts";
import { KIB, MAX_LINE_BYTES } from "../system/limits.ts";
import { concat, NEWLINE } from "../system/text.ts";
import { type Command, CommandIndex, type CommandText } from "./command_index.ts";
import { indexedPosition } from "./line_index.ts";
import { lastIndexWhere, listSegments, type Position, type Segment, segmentAt } from "./segment.ts";
import { splitsOf } from "./split_index.ts";

const BLOCK_BYTES = 256 * KIB;
const COUNTING_BLOCK_BYTES = 48 * KIB;

/** Whole lines. The bytes are valid only until the next block is read. */
export interface Block {
  bytes: Uint8Array;
  offset: number;
  /** How many lines come before it, on a segment's first block: numbering may jump there. */
  lines?: number;
}

/** Reads a journal with no lock, while its recorder may be appending and rotating. */
export class JournalReader {
  segments: Segment[] = [];
  #text: { segment: Segment; file: Deno.FsFile | undefined } | undefined;
  #commands: CommandIndex | undefined;
  readonly #splits = new Map<Segment, Position[]>();

  /** @param isPlain The writer's word, as its `isPlain` has it. */
  constructor(readonly folder: string, isPlain = false) {
    this.refresh(NaN, isPlain);
  }

  /** Catches up with the writer, whose newest segment starts at `newest`. */
  refresh(newest: number, isPlain = false): void {
    this.#commands?.close();
    this.#commands = undefined;
    this.#splits.clear();
    if (this.segments.at(-1)?.offset !== newest) {
      const { folder } = this;
      this.segments = isPlain
        ? [segmentAt(folder, { offset: 0, lines: 0 }, 1)]
        : listSegments(folder);
    }
    if (isPlain) this.#splits.set(this.segments[0]!, []);
  }

  close(): void {
    this.#text?.file?.close();
    this.#commands?.close();
    this.#text = this.#commands = undefined;
  }

  /** The oldest position that is still kept. */
  get start(): Position {
    const { offset = 0, lines = 0 } = this.segments[0] ?? {};
    return { offset, lines };
  }

  /** The end of the last whole line on disk. */
  end(): Position {
    return this.locate({ offset: Infinity, lines: Infinity });
  }

  /** The last line boundary within both bounds, or the start if that part is gone. */
  locate(limit: Position): Position {
    const within = ({ offset, lines }: Position): boolean =>
      offset <= limit.offset && lines <= limit.lines;
    const { segments } = this;
    const segment = segments[lastIndexWhere(segments.length, (index) => within(segments[index]!))];
    return segment ? this.locateIn(segment, limit) : this.start;
  }

  locateIn(segment: Segment, limit: Position): Position {
    const end = Math.min(limit.offset, segment.offset + sizeOf(`${segment.stem}.log`));
    let { offset, lines } = indexedPosition(segment, { offset: end, lines: limit.lines });
    if (lines === limit.lines) return { offset, lines };
    for (const { bytes } of this.blocks(offset, end, COUNTING_BLOCK_BYTES)) {
      const count = countLines(bytes, 0, bytes.length);
      if (lines + count > limit.lines) {
        const at = endOfLine(bytes, { line: limit.lines - lines, of: count });
        return { offset: offset + at, lines: limit.lines };
      }
      offset += bytes.length;
      lines += count;
    }
    return { offset, lines };
  }

  /** The whole lines between two offsets, skipping whatever is missing. */
  *blocks(from: number, to: number, blockBytes = BLOCK_BYTES): Generator<Block> {
    let buffer = new Uint8Array(Math.max(0, Math.min(blockBytes, to - from)));
    for (const [segment, start, end] of this.#pieces(from, to)) {
      for (let offset = start; offset < end;) {
        const bytes = this.#read(segment, buffer.subarray(0, end - offset), offset);
        const length = bytes.lastIndexOf(NEWLINE) + 1;
        if (length > 0) {
          const lines = offset === segment.offset ? segment.lines : undefined;
          yield { bytes: bytes.subarray(0, length), offset, lines };
          offset += length;
        } else if (bytes.length === buffer.length && buffer.length <= 2 * MAX_LINE_BYTES) {
          buffer = new Uint8Array(2 * buffer.length);
        } else break;
      }
    }
  }

  /** The bytes between two offsets, which need not be line boundaries. */
  read(from: number, to: number): Uint8Array {
    return concat(
      this.#pieces(from, to).map(([segment, start, end]) => {
        const bytes = this.#read(segment, new Uint8Array(end - start), start);
        const cutShort = bytes.length < end - start;
        return cutShort ? bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1) : bytes;
      }),
    );
  }

  /** The stretches between two offsets that are no longer on disk. */
  holes(from: number, to: number): [start: Position, end: Position][] {
    const holes: [Position, Position][] = [];
    if (from < this.start.offset) holes.push([{ offset: 0, lines: 0 }, this.start]);
    for (const [segment, , end] of this.#pieces(from, to)) {
      const next = this.segments[this.segments.indexOf(segment) + 1];
      if (!next || segment.offset + sizeOf(`${segment.stem}.log`) >= end) continue;
      holes.push([this.locateIn(segment, next), { offset: next.offset, lines: next.lines }]);
    }
    return holes;
  }

  /** Where a long line goes on, for each split whose newline lies between two offsets. */
  splits(from: number, to: number): Position[] {
    return this.#pieces(from, to).flatMap(([segment, start, end]) => {
      const splits = this.#splits.get(segment) ?? splitsOf(segment);
      this.#splits.set(segment, splits);
      return splits.filter(({ offset }) => start < offset && offset <= end);
    });
  }

  isHeader(offset: number): boolean {
    const [piece] = this.#pieces(offset, offset + 1);
    const index = piece && this.#commandsOf(piece[0]);
    return index?.at(index.slotAt(offset))?.header === offset;
  }

  /** The command with this id, or with `Infinity` the latest. */
  command(id: number): Command | undefined {
    const { segments } = this;
    const newest = lastIndexWhere(segments.length, (at) => segments[at]!.firstCommand <= id);
    for (let at = newest; at >= 0; at--) {
      const index = this.#commandsOf(segments[at]!);
      const command = index.at(index.slotOf(id));
      if (command && (command.id === id || id === Infinity)) return command;
    }
    return undefined;
  }

  /** Every kept command whose header is at or after the offset, in order. */
  *commands(from = 0): Generator<Command & CommandText> {
    let lastId = 0;
    for (const [segment] of this.#pieces(from, Infinity)) {
      const index = new CommandIndex(segment);
      try {
        for (let slot = index.slotAt(from - 1) + 1; slot < index.count; slot++) {
          const command = index.at(slot);
          if (!command || command.id <= lastId) continue;
          lastId = command.id;
          yield {
            ...(command.end ? command : this.command(lastId) ?? command),
            ...index.text(slot),
          };
        }
      } finally {
        index.close();
      }
    }
  }

  #pieces(from: number, to: number): [segment: Segment, start: number, end: number][] {
    const { segments } = this;
    const pieces: [Segment, number, number][] = [];
    const first = lastIndexWhere(segments.length, (at) => segments[at]!.offset <= from);
    for (let at = Math.max(0, first); at < segments.length && segments[at]!.offset < to; at++) {
      const segment = segments[at]!;
      const end = Math.min(to, segments[at + 1]?.offset ?? Infinity);
      if (from < end) pieces.push([segment, Math.max(from, segment.offset), end]);
    }
    return pieces;
  }

  #read(segment: Segment, buffer: Uint8Array, offset: number): Uint8Array {
    if (this.#text?.segment !== segment) {
      this.#text?.file?.close();
      this.#text = { segment, file: unlessMissing(() => Deno.openSync(`${segment.stem}.log`)) };
    }
    const { file } = this.#text;
    return file ? readAt(file, buffer, offset - segment.offset) : buffer.subarray(0, 0);
  }

  #commandsOf(segment: Segment): CommandIndex {
    if (this.#commands?.segment !== segment) {
      this.#commands?.close();
      this.#commands = new CommandIndex(segment);
    }
    return this.#commands;
  }
}

/** Where a line ends among whole lines, found from the nearer end: most callers want a tail. */
function endOfLine(bytes: Uint8Array, { line, of: count }: { line: number; of: number }): number {
  let at = 0;
  if (2 * line <= count) {
    for (let passed = 0; passed < line; passed++) at = bytes.indexOf(NEWLINE, at) + 1;
    return at;
  }
  at = bytes.length;
  for (let left = count; left > line; left--) at = bytes.lastIndexOf(NEWLINE, at - 2) + 1;
  return at;
}
