/** Ranks lines by how likely each is to explain a failure. */
import { type Evidence, evidenceIn, MEASURES } from "./evidence.ts";
import { WEIGHTS } from "./weights.ts";
import { type Wording, WORDINGS } from "./wordings.ts";

export interface Weights {
  base: number;
  /** For each of the places in `Evidence.wordings`. */
  wordings: Record<Wording, number[]>;
  measures: Record<typeof MEASURES[number], number>;
}

/** How much of a line's odds pass to the next line down, and up, so that blocks stay whole. */
const SPREAD = { down: 0.8, up: 0.7 };

/** For each line, the odds that it is a part of the cause. */
export function scoreLines(lines: string[], weights: Weights = WEIGHTS): number[] {
  const byBit = Object.keys(WORDINGS).map((name) => weights.wordings[name as Wording]);
  const logOdds = ({ wordings, measures }: Evidence): number => {
    let sum = weights.base;
    for (let place = 0; place < wordings.length; place++) {
      for (let bits = wordings[place]!; bits !== 0; bits &= bits - 1) {
        sum += byBit[31 - Math.clz32(bits & -bits)]![place]!;
      }
    }
    return MEASURES.reduce((sum, name, at) => sum + weights.measures[name] * measures[at]!, sum);
  };
  const odds = Array.from(evidenceIn(lines), (evidence) => Math.exp(logOdds(evidence)));
  for (let at = 1; at < odds.length; at++) {
    odds[at] = Math.max(odds[at]!, odds[at - 1]! * SPREAD.down);
  }
  for (let at = odds.length - 2; at >= 0; at--) {
    odds[at] = Math.max(odds[at]!, odds[at + 1]! * SPREAD.up);
  }
  return odds;
}
