import type { Block } from "../../journal/reader.ts";
import type { Pattern } from "../../pattern/pattern.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Match } from "../reply/reply.ts";
import { MIB } from "../../system/limits.ts";
import { clip, decode } from "../../system/text.ts";
import { Pacer, within } from "../../system/time.ts";
import { type Cursor, cursorAt, firstUnseen } from "../read/cursor.ts";
import type { View } from "../read/view.ts";
import type { Check, MakeCheck } from "./check.ts";
import { drawnCheck } from "./drawn_match.ts";
import type { WaitOptions } from "./options.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import { usersPattern } from "./users_pattern.ts";

interface Hit {
  pattern: Pattern;
  /** The line's offset, and that of its newline. */
  start: number;
  end: number;
  text: string;
}

interface Search {
  patterns: Pattern[];
  view: View;
  /** A match must end after this offset. */
  floor: number;
  pacer: Pacer;
}

/** A wait that timed out looks for an earlier match at both ends of the command's output. */
const EARLIER = { bytes: 16 * MIB, step: MIB, ms: 300 };
/** How long an unfinished line must stay as it is for its end to count as the line's. */
const STILL_MS = 300;
const DOLLAR = 36;

/** `--pattern`: a line matches, and the match ends after the wait's start and after any echo. */
export async function preparePattern(
  { pattern = [], ...options }: WaitOptions,
): Promise<MakeCheck> {
  const patterns = await Promise.all(pattern.map((source) => usersPattern(source, options)));
  return (terminal) => {
    const [printed, drawn] = [patternCheck(terminal, patterns), drawnCheck(terminal, patterns)];
    return async (state, signal) => await printed(state, signal) ?? drawn(state, signal);
  };
}

function patternCheck(terminal: TerminalWait, patterns: Pattern[]): Check {
  let scannedTo = terminal.start.offset;
  let doubted: { end: number; since: number } | undefined;
  terminal.undecidedFrom = terminal.start;
  terminal.findEarlierMatch = (signal) => earlierMatch(terminal, { patterns, signal });
  // Opening the journal and building the scanners later would delay the reply to the first match.
  terminal.view();
  for (const pattern of patterns) pattern.scan(new Uint8Array(), () => {});
  return async (state, signal) => {
    const isNew = state.phase === "dead" || state.end.offset > scannedTo || state.pending;
    if (!isNew) return terminal.undecidedFrom = undefined;
    const view = terminal.view(state);
    const floor = firstUnseen(terminal.start, view);
    const search = { patterns, view, floor, pacer: new Pacer(signal) };
    const hit = await firstHit([scannedTo, view.end.offset], search);
    scannedTo = Math.max(scannedTo, view.settled.offset);
    if (hit && !state.prompt && await restsOnUnfinishedEnd(hit, search)) {
      if (doubted?.end !== hit.end) doubted = { end: hit.end, since: Date.now() };
      if (!terminal.reached(doubted.since + STILL_MS)) {
        const isFirst = hit.start <= floor;
        terminal.undecidedFrom = isFirst
          ? terminal.start
          : cursorAt(state, { offset: view.settled.offset, pending: "" });
        return undefined;
      }
    }
    terminal.undecidedFrom = undefined;
    return hit && {
      status: "pattern-found",
      matched: matchOf(hit, view),
      text: hit.text,
      cursor: past(hit, { view, watched: terminal.watched }),
    };
  };
}

/**
 * Whether the match relies on the end of a line that is still being printed. `^port 80$` would
 * otherwise match `port 8080` halfway through.
 */
async function restsOnUnfinishedEnd(hit: Hit, { view, pacer }: Search): Promise<boolean> {
  if (hit.end < view.settled.offset || hit.end < view.end.offset - 1) return false;
  for (const next of ["_", "\x01"]) {
    if (!await hit.pattern.test(hit.text + next, { pacer })) return true;
  }
  return false;
}

/** The latest match that the current command printed before the wait began. */
async function earlierMatch(
  terminal: TerminalWait,
  { patterns, signal }: { patterns: Pattern[]; signal?: AbortSignal },
): Promise<Match | undefined> {
  const { start } = terminal;
  const view = terminal.view(terminal.checked);
  const from = view.command(start.command || Infinity)?.start.offset ?? Infinity;
  const to = start.seen > 0 ? view.end.offset : start.offset;
  if (from >= to) return undefined;
  const earliest = Math.max(from, to - EARLIER.bytes);
  const hit = await within(EARLIER.ms, async (signal) => {
    const search = { patterns, view, floor: 0, pacer: new Pacer(signal) };
    const headEnd = view.locate({ offset: Math.min(earliest, from + EARLIER.bytes) }).offset;
    return await lastHit([earliest, to], search) ?? await lastHit([from, headEnd], search);
  }, signal);
  return hit && { ...matchOf(hit, view), text: clip(hit.text, 500) };
}

/** The latest line between two offsets that any of the patterns matches. */
async function lastHit([from, to]: [number, number], search: Search): Promise<Hit | undefined> {
  const boundary = (offset: number): number => search.view.locate({ offset }).offset;
  for (let end = to; end > from;) {
    const start = boundary(Math.max(from, end - EARLIER.step));
    if (start >= end) break;
    let hit = await firstHit([start, end], search);
    // Halving what follows the hit takes few searches, however many lines match.
    for (let bound = end; hit && hit.end + 1 < bound;) {
      const middle: number = Math.max(hit.end + 1, boundary(Math.floor((hit.end + bound) / 2)));
      const later = await firstHit([middle, bound], search);
      if (later) hit = later;
      else bound = middle;
    }
    if (hit) return hit;
    end = start;
  }
  return undefined;
}

/** The earliest line between two offsets that any of the patterns matches. */
async function firstHit([from, to]: [number, number], search: Search): Promise<Hit | undefined> {
  for (const { bytes, offset } of search.view.blocks(from, to)) {
    let hit: Hit | undefined;
    for (const pattern of search.patterns) {
      const before = { bytes: hit ? bytes.subarray(0, hit.start - offset) : bytes, offset };
      hit = await hitIn(before, pattern, search) ?? hit;
    }
    if (hit) return hit;
    if (search.pacer.isDue) await search.pacer.pause();
  }
  return undefined;
}

async function hitIn(block: Block, pattern: Pattern, search: Search): Promise<Hit | undefined> {
  const { view, floor, pacer } = search;
  const { bytes, offset } = block;
  let line: { start: number; end: number; old: number } | undefined;
  await pattern.scan(bytes, (start, end) => {
    if (bytes[start] === DOLLAR && view.journal.isHeader(offset + start)) return;
    const old = Math.max(floor, echoEnd(view.state, offset + start)) - offset;
    if (old <= start || old < end) line = { start, end, old };
    return !line;
  }, pacer);
  if (!line) return undefined;
  const { start, end, old } = line;
  const text = decode(bytes.subarray(start, end));
  const after = decode(bytes.subarray(start, Math.max(start, old))).length;
  return after === 0 || await pattern.test(text, { after, pacer })
    ? { pattern, start: offset + start, end: offset + end, text }
    : hitIn({ bytes: bytes.subarray(end + 1), offset: offset + end + 1 }, pattern, search);
}

function echoEnd({ echoes }: TerminalState, lineStart: number): number {
  return echoes?.find(([from, to]) => from <= lineStart && lineStart < to)?.[1] ?? 0;
}

function matchOf({ pattern, start }: Hit, view: View): Match {
  return { pattern: pattern.source, line: view.locate({ offset: start }).lines + 1 };
}

/** Just past the hit, so that the next wait sees every later line and not this one. */
function past({ end }: Hit, { view, watched }: { view: View; watched?: number }): Cursor {
  const { offset } = view.settled;
  // The cursor names the command that printed the line, even if it has ended. Otherwise a wait that
  // goes on from here would miss that command's failure.
  const printer = watched === undefined ? undefined : view.command(watched);
  const printed = printer && printer.start.offset <= end && end < (printer.end?.offset ?? 0);
  const command = printed ? watched : undefined;
  return end < offset
    ? cursorAt(view.state, { offset: end + 1, pending: "", command })
    : cursorAt(view.state, { offset, pending: decode(view.read(offset, end)), command });
}
