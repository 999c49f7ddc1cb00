/** Fits the scorer's weights to labelled logs, by logistic regression. */
import { evidenceIn, MEASURES } from "../../lib/client/cause/evidence.ts";
import type { Weights } from "../../lib/client/cause/score.ts";
import { WORDINGS } from "../../lib/client/cause/wordings.ts";

export interface Log {
  /** `PROJECT/BUILD`. */
  id: string;
  text: string;
  /** The lines that explain the failure. */
  cause: string[];
}

interface Example {
  features: [index: number, value: number][];
  isCause: boolean;
  weight: number;
}

const NAMES = Object.keys(WORDINGS);
const PLACES = 4;
const FIRST_MEASURE = 1 + PLACES * NAMES.length;
const SIZE = FIRST_MEASURE + MEASURES.length;
/** Pulls each weight towards 0, so that no one project's habits decide it. */
const RIDGE = 8;
const OTHER_LINES_PER_LOG = 250;
const NEWTON_STEPS = 8;

export function letters(text: string): string {
  return text.replace(/[^A-Za-z0-9]+/g, "");
}

export function fitWeights(logs: Log[]): Weights {
  const examples = logs.flatMap(examplesIn);
  let weights: number[] = Array(SIZE).fill(0);
  for (let step = 0; step < NEWTON_STEPS; step++) weights = newtonStep(weights, examples);
  const rounded = weights.map((weight) => Math.round(100 * weight) / 100);
  return {
    base: rounded[0],
    wordings: Object.fromEntries(
      NAMES.map((name, at) => [name, rounded.slice(1 + PLACES * at, 1 + PLACES * (at + 1))]),
    ),
    measures: Object.fromEntries(MEASURES.map((name, at) => [name, rounded[FIRST_MEASURE + at]])),
  } as Weights;
}

/** Every log counts the same, however long it or its cause is. */
function examplesIn({ text, cause }: Log): Example[] {
  const lines = text.split("\n");
  const labels = labelled(lines, cause);
  const stride = Math.ceil(lines.length / OTHER_LINES_PER_LOG);
  return [...evidenceIn(lines)].flatMap(({ wordings, measures }, at) => {
    const isCause = labels.has(at);
    if (labels.size === 0 || !isCause && at % stride !== 0) return [];
    const features: Example["features"] = [[0, 1]];
    for (let bit = 0; bit < NAMES.length; bit++) {
      for (let place = 0; place < PLACES; place++) {
        if (wordings[place]! >> bit & 1) features.push([1 + PLACES * bit + place, 1]);
      }
    }
    measures.forEach((value, at) => features.push([FIRST_MEASURE + at, value]));
    return { features, isCause, weight: isCause ? 1 / labels.size : stride / lines.length };
  });
}

/** The stretch of the log that holds the most of the cause's lines, as a line may occur twice. */
function labelled(lines: string[], cause: string[]): Set<number> {
  const wanted = cause.map(letters).filter(Boolean);
  const found = lines.flatMap((line, at) => {
    const text = letters(line);
    const which = wanted.findIndex((one) => one.length > 12 ? text.includes(one) : text === one);
    return which < 0 ? [] : { at, which };
  });
  let best = { count: 0, stretch: [] as number[] };
  found.forEach((first, index) => {
    const stretch = found.slice(index, index + wanted.length)
      .filter(({ at }) => at < first.at + 2 * cause.length + 2);
    const count = new Set(stretch.map(({ which }) => which)).size;
    if (count >= best.count) best = { count, stretch: stretch.map(({ at }) => at) };
  });
  return new Set(best.stretch);
}

function newtonStep(weights: number[], examples: Example[]): number[] {
  // Each row is one of the Hessian's, and then the gradient's element.
  const rows = weights.map((weight, at) => {
    const row = new Float64Array(SIZE + 1);
    row[at] = at === 0 ? 0 : RIDGE;
    row[SIZE] = row[at]! * weight;
    return row;
  });
  for (const { features, isCause, weight } of examples) {
    const logOdds = features.reduce((sum, [at, value]) => sum + weights[at]! * value, 0);
    const chance = 1 / (1 + Math.exp(-logOdds));
    for (const [at, value] of features) {
      const row = rows[at]!;
      row[SIZE]! += weight * (chance - Number(isCause)) * value;
      const curve = weight * chance * (1 - chance) * value;
      for (const feature of features) row[feature[0]]! += curve * feature[1];
    }
  }
  // The Hessian is positive definite, so elimination needs no pivoting.
  rows.forEach((pivot, at) => {
    for (const row of rows.filter((row) => row !== pivot)) {
      const factor = row[at]! / pivot[at]!;
      pivot.forEach((value, column) => row[column]! -= factor * value);
    }
  });
  return weights.map((weight, at) => weight - rows[at]![SIZE]! / rows[at]![at]!);
}
