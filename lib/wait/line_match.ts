import type { Block } from "../journal/reader.ts";
import type { Pattern } from "../pattern/pattern.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Match } from "../reply/reply.ts";
import { MIB } from "../system/limits.ts";
import { clip, decode } from "../system/text.ts";
import { Pacer } from "../system/time.ts";
import { cursorAt, firstUnseen } from "../terminal/cursor.ts";
import type { View } from "../terminal/view.ts";
import type { Check, Scope } from "./scope.ts";

interface Hit {
  pattern: Pattern;
  /** The line's offset, and that of its newline. */
  start: number;
  end: number;
  text: string;
}

/** How far back a wait that timed out looks for a match that came before it. */
const EARLIER_BYTES = 16 * MIB;
const DOLLAR = 36;

/** `--pattern`: a line matches, and the match ends after the wait's start and after any echo. */
export function patternCheck(scope: Scope, patterns: Pattern[]): Check {
  let scannedTo = scope.start.offset;
  return async (state, signal) => {
    if (state.phase !== "dead" && state.end.offset <= scannedTo && !state.pending) return undefined;
    const view = scope.view(state);
    const floor = firstUnseen(scope.start, view);
    const pacer = new Pacer(signal);
    for (const block of view.blocks(scannedTo, view.end.offset)) {
      const hit = firstHit(block, { patterns, view, floor });
      if (hit) {
        return {
          status: "pattern-found",
          matched: matchOf(hit, view),
          text: hit.text,
          cursor: past(hit, view),
        };
      }
      if (pacer.isDue) await pacer.pause();
    }
    scannedTo = Math.max(scannedTo, view.settled.offset);
    return undefined;
  };
}

/** The first match that the current command printed before the wait began. */
export function earlierMatch(scope: Scope, patterns: Pattern[]): Match | undefined {
  const view = scope.view();
  const command = view.command(scope.start.command || Infinity);
  const to = scope.start.seen > 0 ? view.end.offset : scope.start.offset;
  if (!command || command.start.offset >= to) return undefined;
  const from = Math.max(command.start.offset, view.locate({ offset: to - EARLIER_BYTES }).offset);
  for (const block of view.blocks(from, to)) {
    const hit = firstHit(block, { patterns, view, floor: 0 });
    if (hit) return { ...matchOf(hit, view), text: clip(hit.text, 500) };
  }
  return undefined;
}

function firstHit(
  { bytes, offset }: Block,
  { patterns, view, floor }: { patterns: Pattern[]; view: View; floor: number },
): Hit | undefined {
  let hit: Hit | undefined;
  for (const pattern of patterns) {
    pattern.scan(bytes.subarray(0, hit ? hit.start - offset : undefined), (start, end) => {
      if (bytes[start] === DOLLAR && view.journal.isHeader(offset + start)) return;
      const text = decode(bytes.subarray(start, end));
      const old = Math.max(floor, echoEnd(view.state, offset + start)) - offset;
      const counts = old <= start ||
        old < end && pattern.test(text, decode(bytes.subarray(start, old)).length);
      if (counts) hit = { pattern, start: offset + start, end: offset + end, text };
      return !counts;
    });
  }
  return hit;
}

function echoEnd({ echoes }: TerminalState, lineStart: number): number {
  return echoes?.find(([from, to]) => from <= lineStart && lineStart < to)?.[1] ?? 0;
}

function matchOf({ pattern, start }: Hit, view: View): Match {
  return { pattern: pattern.source, line: view.locate({ offset: start }).lines + 1 };
}

/** Just past the hit, so that the next wait sees every later line and not this one. */
function past({ end }: Hit, view: View): ReturnType<typeof cursorAt> {
  const { offset } = view.settled;
  return end < offset
    ? cursorAt(view.state, { offset: end + 1, pending: "" })
    : cursorAt(view.state, { offset, pending: decode(view.read(offset, end)) });
}
