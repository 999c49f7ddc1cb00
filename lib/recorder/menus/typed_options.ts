/** The options of a question that is answered by typing: words that it lists, or numbers. */
import { asLabel } from "./layout/menu.ts";

export interface TypedOptions {
  labels: string[];
  /** What to type for each. */
  answers: string[];
  /** The one that a bare Enter would give. */
  preset?: number;
}

const WORD = "(?:[\\p{L}\\d?][\\p{L}\\d-]{0,19}|\\[\\p{L}+\\])";
/**
 * A list such as `[Y/n]`, which only punctuation and a default may follow. It is made a pattern on
 * use, as one with \p{L} would slow a recorder's start.
 */
const LISTED = `(?:[[(（]|(?<=[?:] ))(${WORD}(?:(?: ?[/|] ?|, ?| or )${WORD})+)[\\])）]?` +
  "(?: ?[[(][^\\])]*[\\])])?[\\s?:：？>›‣»·]*(?:(?<=[›‣»·] )(?:true|false|yes|no))?\\s*$";
/** A list and then its default, as in `(red, dark green) [red]:`. */
const WITH_DEFAULT = /[[(]([^[\]()]+)[\])] ?[[(](?:default:? )?([^[\]()]+)[\])][\s?:：？>]*$/;
/** It lists no answers, and doesn't ask which thing or how many. */
const BARE_QUESTION = /^(?!.*\b(wh(ich|at|ere|o)|how)\b).*[?？]\s*(\([yn]\)\s*)?$/i;
const SPELLED: Record<string, string> = { y: "yes", n: "no" };
const YES_OR_NO: TypedOptions = { labels: ["yes", "no"], answers: ["y", "n"] };

/** @param isConfirm Its words ask for a yes or a no. */
export function listedOptions(line: string, isConfirm: boolean): TypedOptions | undefined {
  // Words that show their own key, such as `[y]es` or `(A)bort`.
  const keyed = [...line.matchAll(/(?<!\S)(\p{L}*)[[(](\p{L})[\])](\p{L}+)/gu)];
  if (keyed.length > 1 && /[?:>]\s*$/.test(line)) {
    return {
      labels: keyed.map((match) => match.slice(1).join("")),
      answers: keyed.map((match) => match[2]!),
    };
  }
  const [, items = "", preferred = ""] = WITH_DEFAULT.exec(line) ?? [];
  const labels = items.split(/ ?[,/|] ?/);
  // A default that is one of them proves that they are the answers, whatever they look like.
  if (!isConfirm && labels.length > 1 && labels.includes(preferred)) {
    return { labels, answers: labels, preset: labels.indexOf(preferred) };
  }
  const [whole = "", list] = new RegExp(LISTED, "u").exec(line) ?? [];
  if (!list) return isConfirm && BARE_QUESTION.test(line) ? YES_OR_NO : undefined;
  // That is how a toggle is drawn, which takes no typed word.
  if (/^[^[(]* \/ /.test(whole)) return undefined;
  const words = list.split(/ ?[/|] ?|, ?| or /);
  const bracketed = words.filter((word) => word.startsWith("["));
  // Brackets mark the default of `(y/[n])`, but a stand-in in `(yes/no/[fingerprint])`.
  const answers = words.filter((word) => words.length === 2 || !bracketed.includes(word))
    .map((word) => word.replace(/[[\]]/g, ""));
  if (!isConfirm && !offersChoice(line, { answers, list: whole })) return undefined;
  const capitals = answers.filter((word) => word !== word.toLowerCase());
  const preset = words.length === 2 && bracketed.length === 1
    ? words.indexOf(bracketed[0]!)
    : capitals.length === 1
    ? answers.indexOf(capitals[0]!)
    : undefined;
  // The capital only marks the default, unless it is a key of its own.
  const folded = answers.map((word, at) => at === preset ? word.toLowerCase() : word);
  const typed = new Set(folded).size === folded.length ? folded : answers;
  const spells = ["y", "n"].every((key) => typed.some((word) => word.toLowerCase() === key));
  return {
    labels: typed.map((word) => spells && SPELLED[word.toLowerCase()] || word),
    answers: typed,
    preset: typed === folded ? preset : undefined,
  };
}

/** A list may as well be a default path, a count of steps or a format such as `(dd/mm/yyyy)`. */
function offersChoice(
  line: string,
  { answers, list }: { answers: string[]; list: string },
): boolean {
  if (!/^[[(]/.test(list) || answers.some((word) => /^(\d+|(.)\2+)$/.test(word))) return false;
  const asks = /[?？]|:\s*$/.test(line);
  if (answers.every((word) => word.length === 1)) return asks;
  return /\b(choose|select|pick)\b/i.test(line) || list.includes("/") && asks && answers.length > 2;
}

const NUMBER = "(?:\\[(\\d{1,4})\\]|\\(?(\\d{1,4})\\)|(\\d{1,4})(?:[.:]| -)) ";
/** Columns of options stand at least two blanks apart. */
const NUMBERED = new RegExp(
  `(?:^[\\s*>]*|\\s{2,})${NUMBER}\\s*(\\S.*?)(?=\\s{2,}${NUMBER}|\\s*$)`,
  "g",
);
const ASKS_FOR_ONE =
  /#\?|\?#|\b(cho(ose|ice)|select(ion)?|pick|option|number|which|what now|answer)\b|\d ?(-|\.\.) ?\d/i;

export function isNumbered(line: string): boolean {
  return line.search(NUMBERED) >= 0;
}

export function asksForNumber(line: string): boolean {
  return ASKS_FOR_ONE.test(line);
}

/** The numbered list that these lines begin with. They are in order of distance from the prompt. */
export function numberedOptions(lines: string[]): TypedOptions | undefined {
  const found = new Map<number, string>();
  const start = lines.findIndex((line) => line.trim() !== "");
  for (const line of lines.slice(Math.max(0, start))) {
    const items = Array.from(line.matchAll(NUMBERED), (match) => ({
      number: Number(match[1] ?? match[2] ?? match[3]),
      label: asLabel(match[4]!),
    }));
    // A number that comes again belongs to an earlier list.
    if (!new RegExp(`^[\\s*>]*${NUMBER}`).test(line)) break;
    if (items.some(({ number }) => found.has(number))) break;
    for (const { number, label } of items) found.set(number, label);
  }
  if (found.size < 2) return undefined;
  const numbers = [...found.keys()].sort((a, b) => a - b);
  return { labels: numbers.map((number) => found.get(number)!), answers: numbers.map(String) };
}
