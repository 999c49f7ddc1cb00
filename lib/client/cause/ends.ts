/** How many of the first and last lines are worth their tokens, once a failure is explained. */
import { type Line, textOf } from "../read/printed_lines.ts";
import { isAlarm, shapeOf } from "./evidence.ts";

/** Each end stops at the line that would be one near-duplicate more than this. */
const MOST_REPEATS = { head: 3, tail: 24 };

export interface EndLines {
  head: number;
  tail: number;
}

/** Without an outright error among the picked lines, the cause may be anywhere, so nothing goes. */
export function endsWorthShowing(lines: Line[], picked: Line[], most: EndLines): EndLines {
  if (!picked.map(textOf).some(isAlarm)) return most;
  const paid = new Set(picked);
  const reach = (end: keyof EndLines, inwards: Line[]): number => {
    const shapes = new Set<string>();
    let repeats = 0;
    for (const [at, line] of inwards.slice(0, most[end]).entries()) {
      const shape = shapeOf(textOf(line));
      if (shapes.has(shape) && !paid.has(line) && ++repeats > MOST_REPEATS[end]) return at;
      shapes.add(shape);
    }
    return most[end];
  };
  return { head: reach("head", lines), tail: reach("tail", lines.toReversed()) };
}
