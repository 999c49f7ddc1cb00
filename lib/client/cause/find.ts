/** Finds a failure's cause in output of any size, in flat memory. */
import { compilePattern } from "../../pattern/pattern.ts";
import { KIB, MIB } from "../../system/limits.ts";
import { decode } from "../../system/text.ts";
import { keptPart } from "../read/excerpt.ts";
import { type Line, longestLine, printedLines } from "../read/printed_lines.ts";
import type { Span, View } from "../read/view.ts";
import { type EndLines, endsWorthShowing } from "./ends.ts";
import { isAlarm, shapeOf } from "./evidence.ts";
import { type Picking, pickLines } from "./pick.ts";

interface Extent {
  bytes: number;
  lines: number;
}

/** Output up to this is scored whole. */
const WHOLE: Extent = { bytes: MIB, lines: 10_000 };
/** Of more, the ends are scored, and the surroundings of the alarms between them. */
const END: Extent = { bytes: 128 * KIB, lines: 1500 };
const START: Extent = { bytes: 16 * KIB, lines: 200 };
const ABOVE_ALARM: Extent = { bytes: 4 * KIB, lines: 25 };
const BELOW_ALARM: Extent = { bytes: 8 * KIB, lines: 50 };
/** The search for alarms stops at any of these. */
const SEARCH = { bytes: 128 * MIB, suspects: 5000, alarms: 40 };
/** A quick first test for an alarm, by the pattern engine. */
const SUSPECT = "rror[:\\[]|error [A-Z]|ERROR|FAIL|FATAL|fatal:|panic|Exception:|Traceback|not ok";

/** The lines that explain a failure, and how many of `ends` are still worth showing beside them. */
export async function findCause(
  view: View,
  given: Span,
  picking: Picking & { ends: EndLines },
): Promise<{ picked: Line[]; ends: EndLines }> {
  const span = keptPart(view, given);
  const longest = longestLine(picking.maxBytes);
  const stretches = await stretchesToScore(view, span);
  const lines = stretches.flatMap((one) => [...printedLines(view, one, longest)]);
  const picked = pickLines(lines, picking);
  return { picked, ends: endsWorthShowing(lines, picked, picking.ends) };
}

type Position = Span["from"];

async function stretchesToScore(view: View, span: Span): Promise<Span[]> {
  const { from, to } = span;
  if (to.offset - from.offset <= WHOLE.bytes && to.lines - from.lines <= WHOLE.lines) return [span];
  const later = (a: Position, b: Position): Position => a.offset > b.offset ? a : b;
  const below = ({ offset, lines }: Position, extent: Extent): Position =>
    view.locate({
      offset: Math.min(to.offset, offset + extent.bytes),
      lines: lines + extent.lines,
    });
  const above = ({ offset, lines }: Position, extent: Extent): Position =>
    later(
      view.locate({ offset: offset - extent.bytes }),
      view.locate({ lines: lines - extent.lines }),
    );

  const stretches = [{ from, to: below(from, START) }];
  const add = (start: Position, end: Position): void => {
    const reached = stretches.at(-1)!.to;
    if (end.offset > reached.offset) stretches.push({ from: later(start, reached), to: end });
  };
  const end = above(to, END);
  for (const offset of await alarmsIn(view, { from: stretches[0]!.to, to: end })) {
    const alarm = view.locate({ offset });
    add(above(alarm, ABOVE_ALARM), below(alarm, BELOW_ALARM));
  }
  add(end, to);
  return stretches;
}

/** The offset of the first alarm of each shape. */
async function alarmsIn(view: View, { from, to }: Span): Promise<number[]> {
  const pattern = await compilePattern(SUSPECT);
  const alarms = new Map<string, number>();
  let suspects = 0;
  const goesOn = (): boolean => suspects < SEARCH.suspects && alarms.size < SEARCH.alarms;
  const first = view.locate({ offset: Math.max(from.offset, to.offset - SEARCH.bytes) });
  for (const { bytes, offset } of view.blocks(first.offset, to.offset)) {
    await pattern.scan(bytes, (start, end) => {
      const text = decode(bytes.subarray(start, Math.min(end, start + KIB)));
      const shape = shapeOf(text);
      if (!alarms.has(shape) && isAlarm(text)) alarms.set(shape, offset + start);
      suspects++;
      return goesOn();
    });
    if (!goesOn()) break;
  }
  return [...alarms.values()];
}
