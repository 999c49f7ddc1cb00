/** Finds the lines that only tell again what earlier ones told. */
import { isAlarm, isFrame } from "./evidence.ts";

const TIME_OF_DAY = /\d:\d\d:\d\d[.,\d]*/g;

/**
 * For each line, whether it belongs to an error that was printed earlier word for word, as a
 * server prints one for every request.
 *
 * @param isLikely Only such a line counts, so that a copy that won't be shown hides no other.
 */
export function repeatedErrors(texts: string[], isLikely: (at: number) => boolean): boolean[] {
  const alarms = [...texts.keys()].filter((at) => isLikely(at) && isAlarm(texts[at]!));
  const oldAlarms = seenBefore(alarms.map((at) => texts[at]!));
  const oldStretches = seenBefore(alarms.map((at, n) => texts.slice(at, alarms[n + 1]).join("\n")));
  const repeated = texts.map(() => false);
  for (const [n, at] of alarms.entries()) {
    // An old line such as "Traceback" may open the lines that lead to a new error.
    if (oldStretches[n] || oldAlarms[n] && oldAlarms[n + 1] !== false) {
      repeated.fill(true, at, alarms[n + 1]);
    }
  }
  return repeated;
}

function seenBefore(texts: string[]): boolean[] {
  const seen = new Set<string>();
  return texts.map((text) => seen.size === seen.add(text.replace(TIME_OF_DAY, "")).size);
}

/** Whether a line is a frame of a stack trace, below the one that says where it happened. */
export function isDeepFrame(texts: string[], at: number): boolean {
  return at > 0 && isFrame(texts[at - 1]!) && isFrame(texts[at]!);
}
