/** Chooses, within a budget, the lines that most likely explain a failure. */
import { KIB } from "../../system/limits.ts";
import { PASSAGE_BYTES, runsOf } from "../read/excerpt.ts";
import { type Line, shownBytes, textOf } from "../read/printed_lines.ts";
import { isAlarm, isDiff, isWarning } from "./evidence.ts";
import { isDeepFrame, repeatedErrors } from "./repeats.ts";
import { scoreLines } from "./score.ts";

export interface Picking {
  maxBytes: number;
  /** Few lines are wanted, or nothing may have failed: pick only blocks that have an alarm. */
  brief: boolean;
}

/**
 * The least odds that a line needs, the part of the budget that picked lines may take, and a further
 * part with which to finish their diffs.
 */
const FULL = { leastOdds: 0.15, share: 0.9, diffShare: 0 };
const BRIEF = { leastOdds: 0.5, share: 0.25, diffShare: 0.08 };
/** Added to a line's length when ranking by odds for each byte, or blank lines would all win. */
const LINE_BYTES = 80;
const SCRAP_LINES = 2;
/** Under this, leaving a doubtful block out saves too few tokens to be worth the risk. */
const LARGE_BUDGET = 8 * KIB;

/** The chosen lines, in order. */
export function pickLines(lines: Line[], { maxBytes, brief }: Picking): Line[] {
  const { leastOdds, share, diffShare } = brief ? BRIEF : FULL;
  const texts = lines.map(textOf);
  const odds = scoreLines(texts);
  const worth = lines.map((line, at) => odds[at]! / (shownBytes(line) + LINE_BYTES));
  const isLikely = (at: number): boolean => odds[at]! >= leastOdds;
  const repeated = brief ? repeatedErrors(texts, isLikely) : [];
  const addsLittle = (at: number): boolean => brief && (repeated[at]! || isDeepFrame(texts, at));
  const ranked = [...lines.keys()].filter((at) => isLikely(at) && !addsLittle(at))
    .sort((a, b) => worth[b]! - worth[a]!);

  const chosen = new Set<number>();
  let room = maxBytes * share;
  const choose = (at: number): void => {
    const { number } = lines[at]!;
    const joins = Number(chosen.has(number - 1)) + Number(chosen.has(number + 1));
    const cost = shownBytes(lines[at]!) + 1 + PASSAGE_BYTES * (1 - joins);
    if (cost > room) return;
    room -= cost;
    chosen.add(number);
  };
  for (const at of ranked) choose(at);
  // A diff that stops between its `-` and its `+` would mislead.
  room += maxBytes * diffShare;
  for (const [at, { number }] of lines.entries()) {
    const isCutOff = !chosen.has(number) && chosen.has(number - 1);
    if (isCutOff && isDiff(texts[at - 1]!) && isDiff(texts[at]!)) choose(at);
  }
  const runs = runsOf(lines.filter(({ number }) => chosen.has(number))).map(withoutBlankEnds);
  const has = (run: Line[], test: (text: string) => boolean): boolean => run.map(textOf).some(test);
  if (brief) return runs.filter((run) => has(run, isAlarm)).flat();
  if (maxBytes < LARGE_BUDGET || !runs.some((run) => has(run, isAlarm))) return runs.flat();
  // Beside an outright error, warnings and scraps are not worth their tokens.
  const addsTo = (run: Line[]): boolean => run.length > SCRAP_LINES && !has(run, isWarning);
  return runs.filter((run) => has(run, isAlarm) || addsTo(run)).flat();
}

function withoutBlankEnds(run: Line[]): Line[] {
  const hasText = (line: Line): boolean => textOf(line).trim() !== "";
  return run.slice(run.findIndex(hasText), run.findLastIndex(hasText) + 1);
}
