import { attempt, makeFolder, remove, sizeOf, writePrivate } from "../system/files.ts";
import { KIB, MAX_LINE_BYTES, MIB } from "../system/limits.ts";
import { clip, encode, escapeControls, firstLine, NEWLINE } from "../system/text.ts";
import { countLines } from "../pattern/count_lines.ts";
import {
  type Command,
  COMMAND_BYTES,
  type CommandText,
  encodeCommandText,
} from "./command_index.ts";
import { type OpenCommand, recover } from "./recovery.ts";
import {
  allocated,
  EXTENSIONS,
  FORMAT_FILE,
  type Position,
  type Segment,
  segmentAt,
} from "./segment.ts";
import { SegmentWriter } from "./segment_writer.ts";

const MAX_SEGMENT_BYTES = 64 * MIB;
const MAX_COMMAND_TEXT_BYTES = 64 * KIB;

export interface WriterOptions {
  /** The most disk to use, or 0 for no cap. */
  maxBytes: number;
  /** How far an earlier writer is known to have got. Numbers below it are never given again. */
  reached?: { end: Position; lastCommand: number };
  /** Called with text that the disk refused. */
  onRefused(bytes: number, lines: number): void;
}

/** A journal's one writer. A disk that refuses a write costs that write, never the terminal. */
export class JournalWriter {
  end: Position;
  lastCommand: number;
  /** Commands that have not ended, outermost first. */
  readonly open: OpenCommand[];
  /** A line past this length goes on in the next. A small cap lowers it, so that lines fit. */
  readonly maxLineBytes: number;
  readonly #segmentBytes: number;
  readonly #sealed: { segment: Segment; diskBytes: number }[];
  #sealedBytes: number;
  #current: SegmentWriter;
  /** The current segment's last line is on record as going on in the next. */
  #endsInSplit = false;

  constructor(readonly folder: string, readonly options: WriterOptions) {
    const cap = options.maxBytes || Infinity;
    this.#segmentBytes = Math.min(MAX_SEGMENT_BYTES, Math.floor(cap / 8));
    this.maxLineBytes = Math.min(MAX_LINE_BYTES, this.#segmentBytes);
    makeFolder(folder);
    const found = recover(folder);
    writePrivate(`${folder}/${FORMAT_FILE}`, "");
    this.open = found.open;
    this.lastCommand = Math.max(found.lastCommand, options.reached?.lastCommand ?? 0);
    this.end = [found.end, found.claimed, options.reached?.end ?? found.end]
      .reduce((furthest, next) => next.offset > furthest.offset ? next : furthest);

    const newest = found.segments.pop();
    this.#sealed = found.segments.map((segment) => ({
      segment,
      diskBytes: EXTENSIONS.reduce(
        (sum, extension) => sum + allocated(sizeOf(segment.stem + extension)),
        0,
      ),
    }));
    this.#sealedBytes = this.#sealed.reduce((sum, { diskBytes }) => sum + diskBytes, 0);
    this.#current = newest
      ? new SegmentWriter(newest, EXTENSIONS.filter((end) => sizeOf(newest.stem + end) > 0))
      : new SegmentWriter(segmentAt(folder, this.end, this.lastCommand + 1));
    // Text went missing at the end: leave a hole, so that its line numbers are not reused.
    if (newest && this.end.offset > found.end.offset) this.#rotate();
  }

  /** The offset at which the newest segment starts. */
  get newestSegment(): number {
    return this.#current.segment.offset;
  }

  /** It is still its first segment, and has no split line, so a reader need look for neither. */
  get isPlain(): boolean {
    const { segment: { offset, firstCommand }, hasSplits } = this.#current;
    return offset === 0 && firstCommand === 1 && !hasSplits;
  }

  /** @param continues The last line was too long, and the next append brings more of it. */
  append(bytes: Uint8Array, lines: number, continues = false): void {
    if (bytes.length > this.#segmentBytes && lines > 1) {
      return this.#appendInHalves(bytes, lines, continues);
    }
    try {
      this.#makeRoom(bytes.length, continues ? 3 : 2);
      if (continues) this.#addSplit(this.#endAfter(bytes.length, lines));
      this.#appendLines(bytes, lines);
      this.#endsInSplit &&= continues;
    } catch {
      this.#withdrawSplit();
      this.options.onRefused(bytes.length, lines);
    }
  }

  /** Passes over the numbers of lines that the text about to be appended would rotate away. */
  skip({ bytes, lines }: { bytes: number; lines: number }): void {
    const { end } = this;
    this.#withdrawSplit();
    this.end = this.#endAfter(bytes, lines);
    try {
      this.#rotate();
    } catch {
      this.end = end;
      this.options.onRefused(bytes, lines);
    }
  }

  appendCast(event: string): void {
    const bytes = encode(event);
    attempt(() => {
      this.#makeRoom(bytes.length);
      this.#current.appendCast(bytes);
    });
  }

  /** Gives the command its id and writes its header line. */
  begin({ text, cwd }: CommandText): Command {
    this.#withdrawSplit();
    const limit = Math.min(MAX_COMMAND_TEXT_BYTES, this.#segmentBytes >> 3);
    const header = encode(`$ ${clip(escapeControls(firstLine(text)), limit)}\n`);
    const stored = { text: clip(text, limit), cwd };
    attempt(() =>
      this.#makeRoom(header.length + encodeCommandText(stored).length + COMMAND_BYTES, 3)
    );
    const { offset, lines } = this.end;
    const command: Command = {
      id: ++this.lastCommand,
      header: offset,
      start: { offset: offset + header.length, lines: lines + 1 },
      startedAt: Date.now(),
    };
    // The record goes first: a header that no record claims would read as output.
    const slot = attempt(() => this.#current.addCommand(command, stored));
    try {
      this.#appendLines(header, 1);
    } catch {
      // Between two offsets: it keeps its place in the order, and claims no line.
      Object.assign(command, { header: offset - 0.5, start: this.end });
      this.options.onRefused(header.length, 1);
    }
    this.open.push({ command, text: stored, slot });
    return command;
  }

  /** Ends the innermost open command. */
  finish(exitCode: number | undefined, endedAt = Date.now()): Command {
    this.#withdrawSplit();
    const { command, text, slot } = this.open.pop()!;
    const durationMs = Math.max(0, endedAt - command.startedAt);
    const ended = { ...command, end: this.end, durationMs, exitCode };
    attempt(() => {
      if (slot) this.#current.completeCommand(ended, slot);
      else if (command.id === this.lastCommand) this.#current.addCommand(ended, text);
    });
    return ended;
  }

  close(): void {
    this.#current.close();
  }

  #endAfter(bytes: number, lines: number): Position {
    return { offset: this.end.offset + bytes, lines: this.end.lines + lines };
  }

  #addSplit(split: Position): void {
    this.#endsInSplit = attempt(() => (this.#current.addSplit(split), true)) ?? false;
  }

  /** The rest of the line is not coming, and whatever does must not be joined to it. */
  #withdrawSplit(): void {
    if (this.#endsInSplit) attempt(() => this.#current.removeLastSplit());
    this.#endsInSplit = false;
  }

  #appendLines(bytes: Uint8Array, lines: number): void {
    const end = this.#endAfter(bytes.length, lines);
    this.#current.appendLines(bytes, end);
    this.end = end;
  }

  #appendInHalves(bytes: Uint8Array, lines: number, continues: boolean): void {
    const middle = bytes.length >> 1;
    const cut = bytes.lastIndexOf(NEWLINE, middle - 1) + 1 || bytes.indexOf(NEWLINE) + 1;
    const firstHalf = countLines(bytes, 0, cut);
    this.append(bytes.subarray(0, cut), firstHalf);
    this.append(bytes.subarray(cut), lines - firstHalf, continues);
  }

  /** @param files How many files the bytes go to, each of which may start a new block. */
  #makeRoom(bytes: number, files = 2): void {
    if (this.#current.wasCut) {
      // A new segment leaves a hole, where writing on would shift the numbers or go nowhere.
      makeFolder(this.folder);
      writePrivate(`${this.folder}/${FORMAT_FILE}`, "");
      this.#rotate();
    } else if (this.#current.bytes + bytes > this.#segmentBytes) {
      if (this.end.offset > this.newestSegment) this.#rotate();
      // Only a recording fills a segment that has no text: a full-screen program's, say.
      else if (this.#current.bytes > this.#segmentBytes) this.#current.trimCast();
    }
    const { maxBytes } = this.options;
    // The margin is for the state files and the folders.
    const margin = Math.max(16 * KIB, maxBytes / 64) + files * allocated(1);
    const budget = maxBytes - margin - this.#current.diskBytes - bytes;
    while (maxBytes > 0 && this.#sealedBytes > budget && this.#sealed.length > 0) {
      const { segment, diskBytes } = this.#sealed.shift()!;
      this.#sealedBytes -= diskBytes;
      // The text goes last: it is what lists a segment, so a crash here leaves no strays.
      for (const extension of EXTENSIONS.toReversed()) remove(segment.stem + extension);
    }
  }

  #rotate(): void {
    const firstCommand = this.open[0]?.command.id ?? this.lastCommand + 1;
    const next = new SegmentWriter(segmentAt(this.folder, this.end, firstCommand));
    const { segment, diskBytes } = this.#current;
    this.#current.close();
    this.#current = next;
    this.#endsInSplit = false;
    if (segment.stem !== next.segment.stem) {
      this.#sealed.push({ segment, diskBytes });
      this.#sealedBytes += diskBytes;
    }
    for (const open of this.open) {
      open.slot = attempt(() => next.addCommand(open.command, open.text));
    }
  }
}
