/** What can be told of each line of some output, as numbers for the scorer to weigh. */
import { ALARMS, WORDINGS } from "./wordings.ts";

/** Only this much of a line is read, which bounds the time that any wording can take. */
const READ_CHARACTERS = 240;
const NEAR_LINES = 3;
const AROUND_LINES = 12;
/** Past this, a greater distance tells nothing more. */
const FAR_LINES = 500;

export interface Evidence {
  /**
   * Sets of wordings, a bit for each: in the line itself, just above it, just below it, and in the
   * dozen lines on either side.
   */
  wordings: [own: number, above: number, below: number, around: number];
  /** Logarithms, of what `MEASURES` names. */
  measures: number[];
}

export const MEASURES = [
  "sameShape",
  "sameShapeAbove",
  "sameWordings",
  "linesFromAlarm",
  "linesToAlarm",
  "alarmsBelow",
  "linesToEnd",
  "length",
] as const;

const PATTERNS = Object.values(WORDINGS);
const ALARM_BITS = ALARMS.reduce((bits, name) => bits | 1 << PATTERNS.indexOf(WORDINGS[name]), 0);

export function* evidenceIn(lines: string[]): Generator<Evidence> {
  const starts = lines.map((line) => line.slice(0, READ_CHARACTERS));
  const shapes = starts.map(shapeOf);
  const own = starts.map(wordingsIn);
  const [sameShape, sameWordings] = [tally(shapes), tally(own)];
  const alarms = [...own.keys()].filter((at) => own[at]! & ALARM_BITS);
  const within = (from: number, to: number): number => {
    let found = 0;
    for (let at = Math.max(0, from); at <= to && at < own.length; at++) found |= own[at]!;
    return found;
  };
  const seen = new Map<string, number>();
  let nextAlarm = 0;
  for (const [at, shape] of shapes.entries()) {
    seen.set(shape, (seen.get(shape) ?? 0) + 1);
    const toAlarm = (alarms[nextAlarm] ?? Infinity) - at;
    if (toAlarm === 0) nextAlarm++;
    const fromAlarm = at - (alarms[nextAlarm - 1] ?? -Infinity);
    yield {
      wordings: [
        own[at]!,
        within(at - NEAR_LINES, at - 1),
        within(at + 1, at + NEAR_LINES),
        within(at - AROUND_LINES, at + AROUND_LINES),
      ],
      measures: [
        sameShape.get(shape)!,
        seen.get(shape)!,
        sameWordings.get(own[at]!)!,
        Math.min(fromAlarm, FAR_LINES) + 2,
        Math.min(toAlarm, FAR_LINES) + 2,
        alarms.length - nextAlarm + 2,
        Math.min(lines.length - at, FAR_LINES) + 20,
        starts[at]!.length + 10,
      ].map(Math.log),
    };
  }
}

function tally<T>(values: T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** What is left of a line without its numbers, paths and quoted names. */
export function shapeOf(line: string): string {
  return line.slice(0, READ_CHARACTERS).replace(/(?<!\S)[^\s\d/'‘`"]*[\d/'‘`"]\S*/g, "#").slice(
    0,
    48,
  );
}

function wordingsIn(line: string): number {
  const lower = line.toLowerCase();
  let found = 0;
  for (let bit = 0; bit < PATTERNS.length; bit++) {
    const pattern = PATTERNS[bit]!;
    if (pattern.test(pattern === WORDINGS.shouted ? line : lower)) found |= 1 << bit;
  }
  return found;
}

/** Whether a line says outright that something went wrong. */
export function isAlarm(line: string): boolean {
  return (wordingsIn(line.slice(0, READ_CHARACTERS)) & ALARM_BITS) !== 0;
}

export function isDiff(line: string): boolean {
  return WORDINGS.diff.test(line.slice(0, READ_CHARACTERS));
}

export function isFrame(line: string): boolean {
  return WORDINGS.frame.test(line.slice(0, READ_CHARACTERS));
}

export function isWarning(line: string): boolean {
  return WORDINGS.warning.test(line.slice(0, READ_CHARACTERS).toLowerCase());
}
