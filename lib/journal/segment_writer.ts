import { attempt, openPrivate, readAt, writeAll, writeAt } from "../system/files.ts";
import { NEWLINE } from "../system/text.ts";
import {
  type Command,
  COMMAND_BYTES,
  type CommandText,
  encodeCommand,
  encodeCommandText,
  type TextSpan,
} from "./command_index.ts";
import { encodeLineEntry, LINE_INDEX_STRIDE } from "./line_index.ts";
import { allocated, type Position, type Segment } from "./segment.ts";
import { encodeSplit, SPLIT_BYTES } from "./split_index.ts";

/** A file that grows by whole appends: one that fails leaves nothing behind. */
class AppendFile {
  readonly file: Deno.FsFile;
  size: number;

  constructor(path: string) {
    this.file = openPrivate(path);
    this.size = this.file.seekSync(0, Deno.SeekMode.End);
  }

  append(bytes: Uint8Array): void {
    try {
      writeAll(this.file, bytes);
      this.size += bytes.length;
    } catch (error) {
      attempt(() => this.file.truncateSync(this.size));
      this.file.seekSync(this.size, Deno.SeekMode.Start);
      throw error;
    }
  }

  truncate(size: number): void {
    this.file.truncateSync(size);
    this.size = this.file.seekSync(size, Deno.SeekMode.Start);
  }

  overwrite(bytes: Uint8Array, position: number): void {
    try {
      writeAt(this.file, bytes, position);
    } finally {
      this.file.seekSync(this.size, Deno.SeekMode.Start);
    }
  }
}

/** Where a command's record is in the segment being written. */
export interface Slot {
  index: number;
  text: TextSpan;
}

/** Appends to one segment's files. Every method throws if the disk refuses. */
export class SegmentWriter {
  readonly #files = new Map<string, AppendFile>();
  #indexedAt: number;

  constructor(readonly segment: Segment, existing: string[] = []) {
    // To find no index costs a reader far more than to find an empty one.
    for (const extension of [".log", ...existing]) this.#file(extension);
    for (const extension of [".lines", ".splits"]) attempt(() => this.#file(extension));
    this.#indexedAt = segment.offset;
  }

  get bytes(): number {
    let total = 0;
    for (const file of this.#files.values()) total += file.size;
    return total;
  }

  get hasSplits(): boolean {
    return !!this.#files.get(".splits")?.size;
  }

  get diskBytes(): number {
    let total = 0;
    for (const file of this.#files.values()) total += allocated(file.size);
    return total;
  }

  /** Someone has truncated or deleted the text under us, to free some disk perhaps. */
  get wasCut(): boolean {
    const { file, size } = this.#file(".log");
    const found = file.statSync();
    return found.size < size || found.nlink === 0;
  }

  appendLines(bytes: Uint8Array, end: Position): void {
    this.#file(".log").append(bytes);
    if (end.offset - this.#indexedAt < LINE_INDEX_STRIDE) return;
    this.#indexedAt = end.offset;
    attempt(() => this.#file(".lines").append(encodeLineEntry(end)));
  }

  addSplit(split: Position): void {
    this.#file(".splits").append(encodeSplit(split));
  }

  removeLastSplit(): void {
    const splits = this.#file(".splits");
    splits.truncate(splits.size - SPLIT_BYTES);
  }

  appendCast(bytes: Uint8Array): void {
    this.#file(".cast").append(bytes);
  }

  /** Forgets the older half of the recording. */
  trimCast(): void {
    const cast = this.#file(".cast");
    const half = readAt(cast.file, new Uint8Array(cast.size >> 1), cast.size - (cast.size >> 1));
    cast.truncate(0);
    cast.append(half.subarray(half.indexOf(NEWLINE) + 1));
  }

  addCommand(command: Command, text: CommandText): Slot {
    const texts = this.#file(".texts");
    const records = this.#file(".commands");
    const line = encodeCommandText(text);
    const slot = {
      index: records.size / COMMAND_BYTES,
      text: { at: texts.size, length: line.length },
    };
    texts.append(line);
    records.append(encodeCommand(command, slot.text));
    return slot;
  }

  completeCommand(command: Command, slot: Slot): void {
    this.#file(".commands").overwrite(
      encodeCommand(command, slot.text),
      slot.index * COMMAND_BYTES,
    );
  }

  close(): void {
    for (const { file } of this.#files.values()) file.close();
    this.#files.clear();
  }

  #file(extension: string): AppendFile {
    let file = this.#files.get(extension);
    if (!file) this.#files.set(extension, file = new AppendFile(this.segment.stem + extension));
    return file;
  }
}
