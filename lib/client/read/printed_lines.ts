/** Lines as they were printed, with a giant one cut in its middle. */
import { KIB } from "../../system/limits.ts";
import { characterBoundary, concat, decode, NEWLINE } from "../../system/text.ts";
import type { Span, View } from "./view.ts";

export interface Line {
  /** In the journal. A line that is stored as several has the first one's. */
  number: number;
  /** All of it, or if that is less than `size`, its start and then its end. */
  bytes: Uint8Array;
  /** Where in `bytes` the middle is missing, if it is. */
  cutAt?: number;
  /** Its length as printed. */
  size: number;
}

const ELLIPSIS_BYTES = 3;

/** How much one line may take of a budget that can't hold them all. */
export function longestLine(maxBytes: number): number {
  return Math.max(Math.floor(maxBytes / 4), Math.min(maxBytes, KIB));
}

/** A span's lines, each cut to `longest` bytes. Memory doesn't grow with a line's length. */
export function* printedLines(view: View, { from, to }: Span, longest: number): Generator<Line> {
  const splits = new Set(view.journal.splits(from.offset, to.offset - 1).map((at) => at.offset));
  let number = from.lines;
  let line: Line | undefined;
  for (const { bytes, offset, lines } of view.blocks(from.offset, to.offset)) {
    number = lines ?? number;
    const isLastBlock = offset + bytes.length >= to.offset;
    for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const part = bytes.subarray(start, end);
      number++;
      const whole: Line = line
        ? { ...line, bytes: concat([line.bytes, part]), size: line.size + part.length }
        : { number, bytes: part, size: part.length };
      line = shortened(whole, longest);
      // The next block will overwrite this one's bytes.
      if (line.bytes === part && !isLastBlock) line.bytes = part.slice();
      if (splits.has(offset + end + 1)) continue;
      yield line;
      line = undefined;
    }
  }
  if (line) yield line;
}

/** Cuts whole characters from a line's middle, until its text fits in `room` bytes. */
export function shortened(line: Line, room: number): Line {
  if (shownBytes(line) <= room) return line;
  const { bytes, cutAt } = line;
  const kept = Math.max(0, room - ELLIPSIS_BYTES);
  const start = characterBoundary(bytes, Math.min(Math.ceil(kept / 2), cutAt ?? Infinity));
  const end = characterBoundary(bytes, Math.max(bytes.length - (kept - start), cutAt ?? 0), 1);
  return { ...line, bytes: concat([bytes.subarray(0, start), bytes.subarray(end)]), cutAt: start };
}

export function shownBytes({ bytes, cutAt }: Line): number {
  return bytes.length + (cutAt === undefined || bytes.length === 0 ? 0 : ELLIPSIS_BYTES);
}

export function textOf({ bytes, cutAt }: Line): string {
  if (cutAt === undefined || bytes.length === 0) return decode(bytes);
  return `${decode(bytes.subarray(0, cutAt))}…${decode(bytes.subarray(cutAt))}`;
}
