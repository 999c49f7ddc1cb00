/**
 * `STEM.lines`: records of (offset, lines before it), one for about every 32 KiB of text. It is
 * written after the text, and only saves time: without it, look-ups count from the segment's start.
 */
import { KIB } from "../system/limits.ts";
import { encodeRecord, RecordFile } from "./record_file.ts";
import type { Position, Segment } from "./segment.ts";

export const LINE_INDEX_STRIDE = 32 * KIB;

export function encodeLineEntry({ offset, lines }: Position): Uint8Array {
  return encodeRecord([offset, lines]);
}

/** The last indexed position in a segment that is within both of the limit's bounds. */
export function indexedPosition(segment: Segment, limit: Position): Position {
  const index = new RecordFile(`${segment.stem}.lines`, 2);
  try {
    const entry = index.at(
      index.lastWhere((entry) => entry[0]! <= limit.offset && entry[1]! <= limit.lines),
    );
    return entry && entry[0]! >= segment.offset
      ? { offset: entry[0]!, lines: entry[1]! }
      : { offset: segment.offset, lines: segment.lines };
  } finally {
    index.close();
  }
}
