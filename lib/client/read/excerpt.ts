import { KIB } from "../../system/limits.ts";
import { decode, NEWLINE } from "../../system/text.ts";
import { countSplits, readJoined, startOfTail } from "./long_lines.ts";
import {
  type Line,
  longestLine,
  printedLines,
  shortened,
  shownBytes,
  textOf,
} from "./printed_lines.ts";
import type { Span, View } from "./view.ts";

export interface Bounds {
  head: number;
  tail: number;
  maxBytes: number;
  /** The caller chose `head` or `tail`, so it gets those lines even if they repeat themselves. */
  linesGiven?: boolean;
}

/** Consecutive lines, and the number of the first. */
export interface Passage {
  line: number;
  text: string;
}

export interface Excerpt {
  text: string;
  /** What `text` lacks, if anything. A line that shows in part is not counted. */
  omitted?: { lines: number; bytes: number };
  /** The picked lines that `text` lacks. */
  between?: Passage[];
}

/** Stands between the head and the tail. */
const ELISION = "\n…\n";
const ELISION_BYTES = 5;
/** A few lines are not worth a longer read than this. */
const LONGEST_WHOLE_TAIL = 16 * KIB;
/** What a passage costs a reply, besides its text. */
export const PASSAGE_BYTES = 24;

/**
 * A span's first and last lines within the bounds. `picked` lines, which must be in order, are
 * paid for first.
 */
export function excerpt(view: View, given: Span, bounds: Bounds & { picked?: Line[] }): Excerpt {
  const { head, tail, maxBytes, picked = [] } = bounds;
  const span = keptPart(view, given);
  const { from, to } = span;
  // Output is shown without its last newline.
  const end = to.offset - 1;
  if (end <= from.offset) return { text: "" };
  const splits = countSplits(view, span);
  const size = end - from.offset - splits;
  const lines = to.lines - from.lines - splits;
  if (size <= maxBytes && lines <= head + tail) {
    return { text: decode(readJoined(view, from.offset, end)) };
  }
  const whole = head === 0 && splits + picked.length === 0 && wholeTail(view, span, bounds);
  if (whole) {
    return { text: decode(whole), omitted: { lines: lines - tail, bytes: size - whole.length } };
  }

  const { first, last } = fitEnds(readEnds(view, span, bounds), { maxBytes, picked });
  const shown = [...first, ...last];
  const parts = shown.length === lines ? [shown] : [first, last].filter((part) => part.length > 0);
  const numbers = new Set(shown.map(({ number }) => number));
  const shownSize = shown.reduce((sum, { bytes }) => sum + bytes.length + 1, -parts.length);
  return {
    text: parts.map(joined).join(ELISION),
    omitted: { lines: Math.max(0, lines - shown.length), bytes: size - shownSize },
    between: runsOf(picked.filter(({ number }) => !numbers.has(number)))
      .map((run) => ({ line: run[0]!.number, text: joined(run) }))
      .filter(({ text }) => text.trim() !== ""),
  };
}

/** The last `tail` of a span's lines, if there are more, and these fit as they are. */
function wholeTail(view: View, { from, to }: Span, bounds: Bounds): Uint8Array | undefined {
  const end = to.offset - 1;
  const start = Math.max(from.offset, end - Math.min(bounds.maxBytes, LONGEST_WHOLE_TAIL) - 1);
  const bytes = view.read(start, end);
  let at = bytes.length;
  for (let left = bounds.tail; left > 0 && at >= 0; left--) {
    at = at > 0 ? bytes.lastIndexOf(NEWLINE, at - 1) : -1;
  }
  const isFound = bounds.tail > 0 && at >= 0 && bytes.length === end - start;
  return isFound ? bytes.subarray(at + 1) : undefined;
}

/** The part of a span that the view has. */
export function keptPart({ journal: { start }, end }: View, { from, to }: Span): Span {
  return { from: from.offset < start.offset ? start : from, to: to.offset > end.offset ? end : to };
}

/** Groups lines whose numbers follow one another. */
export function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    if (lines[at - 1]?.number === line.number - 1) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  return runs;
}

function joined(lines: Line[]): string {
  return lines.map(textOf).join("\n");
}

interface Ends {
  first: Line[];
  last: Line[];
}

/** At each end, the lines that the budget could hold if the other end took none. They may overlap. */
function readEnds(view: View, span: Span, { head, tail, maxBytes }: Bounds): Ends {
  const leastCost = (line: Line): number => Math.min(line.size, longestLine(maxBytes)) + 1;
  const first: Line[] = [];
  let cost = 0;
  for (const line of head > 0 ? printedLines(view, span, maxBytes) : []) {
    if (first.push(line) >= head || (cost += leastCost(line)) > maxBytes + 1) break;
  }

  const start = view.locate({ lines: startOfTail(view, span, Math.min(tail, maxBytes + 1)) });
  const from = start.offset > span.from.offset ? start : span.from;
  const last: (Line | undefined)[] = [];
  let dropped = cost = 0;
  for (const line of tail > 0 ? printedLines(view, { ...span, from }, maxBytes) : []) {
    last.push(line);
    cost += leastCost(line);
    for (; cost - leastCost(last[dropped]!) > maxBytes + 1; last[dropped++] = undefined) {
      cost -= leastCost(last[dropped]!);
    }
  }
  return { first, last: last.slice(dropped) as Line[] };
}

function fitEnds(ends: Ends, { maxBytes, picked }: { maxBytes: number; picked: Line[] }): Ends {
  const paid = new Map(picked.map((line) => [line.number, line]));
  const costOf = (lines: Line[]): number =>
    lines.reduce((sum, line) => sum + (paid.has(line.number) ? 0 : shownBytes(line) + 1), 0);
  const hasBoth = ends.first.length > 0 && ends.last.length > 0;
  const hasElision = hasBoth && maxBytes >= 4 * ELISION_BYTES;
  // Each line is charged for a newline, which the last of each end doesn't have.
  const budget = maxBytes + (hasElision ? 2 - ELISION_BYTES : 1) -
    picked.reduce((sum, line) => sum + shownBytes(line) + 1, PASSAGE_BYTES * runsOf(picked).length);
  const after = (lines: Line[], others: Line[]): Line[] =>
    lines.filter(({ number }) => number > (others.at(-1)?.number ?? 0));

  const allFit = costOf(ends.first) + costOf(after(ends.last, ends.first)) <= budget;
  const longest = allFit ? Infinity : longestLine(maxBytes);
  const cut = (line: Line): Line => paid.get(line.number) ?? shortened(line, longest);
  const heads = ends.first.map(cut);
  const tails = hasBoth && !hasElision ? [] : ends.last.map(cut);
  /** Whole lines if one fits, and else a part of one. */
  const take = (lines: Line[], room: number): Line[] => {
    let spent = 0;
    const count = lines.findIndex((line) => (spent += costOf([line])) > room);
    if (count !== 0) return count < 0 ? lines : lines.slice(0, count);
    return [shortened(lines[0]!, room - 1)].filter(({ bytes }) => bytes.length > 0);
  };
  // After a failure, the last lines tell more than the first.
  const share = Math.floor(budget / (picked.length > 0 ? 4 : 2));
  const headShare = take(heads, tails.length > 0 ? share : budget);
  const tailRoom = budget - costOf(headShare);
  const last = take(after(tails, headShare).reverse(), tailRoom).reverse();
  const unshown = heads.filter(({ number }) => number < (last[0]?.number ?? Infinity));
  return { first: take(unshown, budget - costOf(last)), last };
}
