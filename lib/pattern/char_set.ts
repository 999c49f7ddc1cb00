/** A set of code points, as ascending inclusive ranges that don't overlap. */
export type CharSet = readonly Range[];
export type Range = readonly [low: number, high: number];

export const MAX_CODE_POINT = 0x10ffff;

/** `\w`, and what `\b` takes for a word. In RE2 both are ASCII. */
export const WORD: CharSet = [[0x30, 0x39], [0x41, 0x5a], [0x5f, 0x5f], [0x61, 0x7a]];

export function contains(set: CharSet, codePoint: number): boolean {
  let from = 0;
  let to = set.length;
  while (from < to) {
    const middle = (from + to) >> 1;
    const range = set[middle]!;
    if (codePoint < range[0]) to = middle;
    else if (codePoint > range[1]) from = middle + 1;
    else return true;
  }
  return false;
}

/** The set that ranges in any order cover. */
export function union(ranges: readonly Range[]): CharSet {
  const set: [number, number][] = [];
  for (const [low, high] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = set.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else set.push([low, high]);
  }
  return set;
}

/** The part of `set` that lies within one range. */
export function clip(set: CharSet, [from, to]: Range): CharSet {
  return set
    .filter((range) => range[0] <= to && range[1] >= from)
    .map((range) => [Math.max(range[0], from), Math.min(range[1], to)]);
}

export function complement(set: CharSet): CharSet {
  const gaps: Range[] = [];
  let next = 0;
  for (const [low, high] of set) {
    if (low > next) gaps.push([next, low - 1]);
    next = high + 1;
  }
  if (next <= MAX_CODE_POINT) gaps.push([next, MAX_CODE_POINT]);
  return gaps;
}
