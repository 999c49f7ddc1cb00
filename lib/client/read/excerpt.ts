import { countLines } from "../../pattern/count_lines.ts";
import { characterBoundary, decode, NEWLINE } from "../../system/text.ts";
import { countSplits, readJoined } from "./long_lines.ts";
import type { Span, View } from "./view.ts";

export interface Bounds {
  head: number;
  tail: number;
  maxBytes: number;
}

export interface Excerpt {
  text: string;
  /** Missing if the text is all there is. A line that shows in part is not counted. */
  omitted?: { lines: number; bytes: number };
}

/** Stands between the head and the tail. */
const ELISION = "\n…\n";
const ELISION_BYTES = 5;

/** A span's first and last lines within the bounds. It reads no more than it could show. */
export function excerpt(view: View, span: Span, { head, tail, maxBytes }: Bounds): Excerpt {
  const { start } = view.journal;
  const from = span.from.offset < start.offset ? start : span.from;
  const to = span.to.offset > view.end.offset ? view.end : span.to;
  // Output is shown without its last newline.
  const end = to.offset - 1;
  if (end <= from.offset) return { text: "" };
  const splits = countSplits(view, { from, to });
  const size = end - from.offset - splits;
  const lines = to.lines - from.lines - splits;
  if (size <= maxBytes && lines <= head + tail) {
    return { text: decode(readJoined(view, from.offset, end)) };
  }

  const reach = Math.min(size, maxBytes + 1) + splits;
  let first = head > 0
    ? firstLines(readJoined(view, from.offset, from.offset + reach), head)
    : undefined;
  let last = tail > 0 ? lastLines(readJoined(view, end - reach, end), tail) : undefined;
  if (first && last && maxBytes < 4 * ELISION_BYTES) last = undefined;
  const budget = maxBytes - (first && last ? ELISION_BYTES : 0);
  first &&= cutEnd(first, Math.max(budget >> 1, budget - (last?.length ?? 0)));
  last &&= cutStart(last, Math.min(budget, size) - (first?.length ?? 0));

  const shown = [first, last].filter((part) => part !== undefined);
  const shownLines = shown.reduce((sum, part) => sum + countLines(part, 0, part.length) + 1, 0);
  return {
    text: shown.map(decode).join(ELISION),
    omitted: {
      lines: Math.max(0, lines - shownLines),
      bytes: size - shown.reduce((sum, part) => sum + part.length, 0),
    },
  };
}

function firstLines(bytes: Uint8Array, count: number): Uint8Array {
  let newline = -1;
  while (count-- > 0) if ((newline = bytes.indexOf(NEWLINE, newline + 1)) < 0) return bytes;
  return bytes.subarray(0, newline);
}

function lastLines(bytes: Uint8Array, count: number): Uint8Array {
  let newline = bytes.length;
  while (count-- > 0) {
    if (newline === 0 || (newline = bytes.lastIndexOf(NEWLINE, newline - 1)) < 0) return bytes;
  }
  return bytes.subarray(newline + 1);
}

/** Keeps whole lines if one fits, and else whole characters. */
function cutEnd(bytes: Uint8Array, room: number): Uint8Array {
  if (bytes.length <= room) return bytes;
  const newline = bytes.lastIndexOf(NEWLINE, room);
  return bytes.subarray(0, newline > 0 ? newline : characterBoundary(bytes, room));
}

function cutStart(bytes: Uint8Array, room: number): Uint8Array {
  if (bytes.length <= room) return bytes;
  const earliest = bytes.length - room;
  const newline = bytes.indexOf(NEWLINE, earliest - 1);
  return bytes.subarray(newline >= 0 ? newline + 1 : characterBoundary(bytes, earliest, 1));
}
