/**
 * `STEM.splits`: a record of (offset, lines before it) for each place where a line too long for the
 * journal goes on in the next. It is written before the text, so no reader meets that newline first.
 */
import { encodeRecord, recordBytes, RecordFile } from "./record_file.ts";
import type { Position, Segment } from "./segment.ts";

export const SPLIT_BYTES = recordBytes(2);

export function encodeSplit({ offset, lines }: Position): Uint8Array {
  return encodeRecord([offset, lines]);
}

/** Each position in a segment that follows a newline which nobody printed, in order. */
export function splitsOf(segment: Segment): Position[] {
  const index = new RecordFile(`${segment.stem}.splits`, 2);
  const splits: Position[] = [];
  for (let at = 0; at < index.count; at++) {
    const record = index.at(at);
    if (record) splits.push({ offset: record[0]!, lines: record[1]! });
  }
  index.close();
  return splits;
}
