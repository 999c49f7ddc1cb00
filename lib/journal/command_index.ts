/**
 * `STEM.commands` holds a fixed-width record for each command that ran during the segment, in id
 * order, and `STEM.texts` a JSON line of its text and cwd. A record is written when the command
 * starts and completed in place when it ends. A command that outlives a segment is copied into the
 * next, so its newest record is the one that counts and outlasts the text that rotation drops.
 */
import { attempt, readAt, unlessMissing } from "../system/files.ts";
import { decode, encode } from "../system/text.ts";
import { encodeRecord, recordBytes, RecordFile } from "./record_file.ts";
import type { Position, Segment } from "./segment.ts";

export interface Command {
  id: number;
  /** Where its header line starts. */
  header: number;
  /** Where its output starts: just past the header. */
  start: Position;
  startedAt: number;
  /** Missing while it runs. */
  end?: Position;
  durationMs?: number;
  /** Missing while it runs, and if it ended with its terminal and no code. */
  exitCode?: number;
}

export interface CommandText {
  text: string;
  cwd: string;
}

/** Where a command's JSON line is in `STEM.texts`. */
export interface TextSpan {
  at: number;
  length: number;
}

const FIELDS = 11;
const NONE = -1;
export const COMMAND_BYTES = recordBytes(FIELDS);

export function encodeCommand(command: Command, text: TextSpan): Uint8Array {
  const { id, header, start, startedAt, end, durationMs = NONE, exitCode = NONE } = command;
  return encodeRecord([
    ...[id, header, start.offset, start.lines, startedAt],
    ...[end?.offset ?? NONE, end?.lines ?? NONE, durationMs, exitCode],
    ...[text.at, text.length],
  ]);
}

export function encodeCommandText({ text, cwd }: CommandText): Uint8Array {
  return encode(JSON.stringify({ text, cwd }) + "\n");
}

function decodeCommand(record: Float64Array): Command {
  const optional = (field: number): number | undefined =>
    record[field] === NONE ? undefined : record[field];
  return {
    id: record[0]!,
    header: record[1]!,
    start: { offset: record[2]!, lines: record[3]! },
    startedAt: record[4]!,
    end: record[5] === NONE ? undefined : { offset: record[5]!, lines: record[6]! },
    durationMs: optional(7),
    exitCode: optional(8),
  };
}

/** One segment's commands. */
export class CommandIndex {
  readonly #records: RecordFile;
  #texts: Deno.FsFile | undefined;

  constructor(readonly segment: Segment) {
    this.#records = new RecordFile(`${segment.stem}.commands`, FIELDS);
  }

  get count(): number {
    return this.#records.count;
  }

  at(slot: number): Command | undefined {
    const record = this.#records.at(slot);
    return record && decodeCommand(record);
  }

  /** The slot of the last command with at most this id, or -1. */
  slotOf(id: number): number {
    return this.#records.lastWhere((record) => record[0]! <= id);
  }

  /** The slot of the last command whose header starts at or before the offset, or -1. */
  slotAt(offset: number): number {
    return this.#records.lastWhere((record) => record[1]! <= offset);
  }

  textSpan(slot: number): TextSpan {
    const record = this.#records.at(slot);
    return { at: record?.[9] ?? 0, length: record?.[10] ?? 0 };
  }

  text(slot: number): CommandText {
    const { at, length } = this.textSpan(slot);
    const file = this.#texts ??= unlessMissing(() => Deno.openSync(`${this.segment.stem}.texts`));
    const stored = attempt(() => JSON.parse(decode(readAt(file!, new Uint8Array(length), at))));
    return { text: String(stored?.text ?? ""), cwd: String(stored?.cwd ?? "") };
  }

  close(): void {
    this.#records.close();
    this.#texts?.close();
  }
}
