/** The journal keeps a very long line as several, each with a number. Here it is one again. */
import { concat, NEWLINE } from "../../system/text.ts";
import type { Span, View } from "./view.ts";

/**
 * The text between two offsets, as it was printed. A chunk is valid until the next is read, and ends
 * with a newline unless its last line goes on.
 *
 * @param options `goesOn`: what follows will be read too, so the text may end inside a line.
 */
export function* joinedBlocks(
  view: View,
  { from, to, goesOn = false }: { from: number; to: number; goesOn?: boolean },
): Generator<Uint8Array> {
  const newlines = addedNewlines(view, from, goesOn ? to : to - 1);
  for (const { bytes, offset } of view.blocks(from, to)) {
    yield without(newlines, { bytes, offset });
  }
}

/** As `joinedBlocks`, between offsets that need not be line boundaries. */
export function readJoined(view: View, from: number, to: number): Uint8Array {
  return without(addedNewlines(view, from, to), { bytes: view.read(from, to), offset: from });
}

/** How many of a span's lines only carry on the one before. */
export function countSplits(view: View, { from, to }: Span): number {
  return view.journal.splits(from.offset, to.offset - 1).length;
}

/** The number of the journal line with which a span's first `count` printed lines end. */
export function endOfHead(view: View, { from, to }: Span, count: number): number {
  let lines = from.lines + count;
  if (lines >= to.lines) return lines;
  for (const split of view.journal.splits(from.offset, to.offset - 1)) {
    if (split.lines <= lines) lines++;
  }
  return lines;
}

/** How many journal lines come before a span's last `count` printed lines. */
export function startOfTail(view: View, { from, to }: Span, count: number): number {
  let lines = to.lines - count;
  for (const split of view.journal.splits(from.offset, to.offset - 1).reverse()) {
    if (split.lines >= lines) lines--;
  }
  return Math.max(from.lines, lines);
}

/** Regroups a reply's body so that every chunk ends with a newline. */
export async function* wholeLines(
  body: Iterable<Uint8Array> | AsyncIterable<Uint8Array> = [],
): AsyncGenerator<Uint8Array> {
  let started: Uint8Array[] = [];
  for await (const chunk of body) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield concat([...started, chunk.subarray(0, end)]);
      started = [];
    }
    if (end < chunk.length) started.push(chunk.slice(end));
  }
  if (started.length > 0) yield concat([...started, Uint8Array.of(NEWLINE)]);
}

function addedNewlines(view: View, from: number, to: number): number[] {
  return view.journal.splits(from, to).map(({ offset }) => offset - 1);
}

function without(
  newlines: number[],
  { bytes, offset }: { bytes: Uint8Array; offset: number },
): Uint8Array {
  const parts: Uint8Array[] = [];
  let start = 0;
  for (const newline of newlines) {
    const at = newline - offset;
    if (at < start || bytes[at] !== NEWLINE) continue;
    parts.push(bytes.subarray(start, at));
    start = at + 1;
  }
  if (start < bytes.length) parts.push(bytes.subarray(start));
  return concat(parts);
}
