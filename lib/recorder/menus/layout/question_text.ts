/** Finds the words of a question that is drawn over several rows. */
import { isFaint, isHelp, isSeparator, type Row, textOf, withoutAside } from "./rows.ts";

/** The marks that prompt libraries put before a question that is open. */
const LEAD = /^(?:\[\?\]|[?？◆▲❓]) +/;
/** What follows a question and is no part of it: advice on keys, and a mark before the answer. */
const TAIL = /\s*(?:\((?:use|press) .*|\[use .*|\s[›‣»](?: - .*)?|\s[·…]|< \d+\/\d+.*)\s*$/i;
/** How far above its options a question may begin, with instructions in between. */
const MOST_ROWS = 10;
const QUESTION_CHARACTERS = 1000;

export function hasLead(row: Row): boolean {
  return LEAD.test(textOf(row.content));
}

export function isQuestion(row: Row | undefined): boolean {
  return !!row && (hasLead(row) || /[?？]$/.test(row.text));
}

export function asQuestion(text: string): string {
  return text.replace(LEAD, "").replace(/\s+/g, " ").replace(TAIL, "").trim()
    .slice(0, QUESTION_CHARACTERS).toWellFormed();
}

function wordsOf(row: Row): string {
  return textOf(withoutAside(row.pointer ? row.words : row.content));
}

/** The question that stands over the row `below`. */
export function questionAbove(rows: Row[], below: number): string | undefined {
  const above = rows.slice(Math.max(0, below - MOST_ROWS), below);
  const says = (row: Row): boolean =>
    row.text !== "" && !isHelp(row) && !isFaint(row) && !isSeparator(row);
  const lead = above.findLastIndex(hasLead);
  if (lead < 0) {
    const nearest = above.slice(-3).findLast(says) ?? above.slice(-2).findLast((row) => row.text);
    return nearest && asQuestion(wordsOf(nearest));
  }
  // A long question goes on in the next rows.
  const rest = above.slice(lead + 1);
  const end = rest.findIndex((row) => !says(row));
  return asQuestion([above[lead]!, ...end < 0 ? rest : rest.slice(0, end)].map(wordsOf).join(" "));
}

/** What a dialog says above the row `below`, from the top of its frame, or else its title. */
export function dialogText(rows: Row[], below: number): string | undefined {
  const edge = rows[below]!.cells.findIndex(({ text }) => /[│┃║]/.test(text));
  const top = rows.slice(0, below).findLastIndex(({ cells }) =>
    /[┌╭╔┏]/.test(cells[edge]?.text ?? "")
  );
  // A bar at the left alone is no frame.
  if (top < 0 || !/[┐╮╗┓]/.test(textOf(rows[top]!.cells))) return undefined;
  const inside = rows.slice(top + 1, below);
  const field = inside.findIndex((row) => row.isRule);
  const words = (field < 0 ? inside : inside.slice(0, field))
    .map(({ content }) => textOf(content).replace(/[*•]*_{3,}$/, ""));
  return asQuestion(words.join(" ")) || asQuestion(rows[top]!.text);
}
