/** Takes a row of the screen apart: a frame, a pointer, a box to tick, a number, and then words. */
import type { Cell } from "../../../tmux/capture.ts";
import { faintness, isMuted } from "./emphasis.ts";

/** A row, with its parts. The frame around it is in none of them. */
export interface Row {
  cells: Cell[];
  /** From its first mark to the end of its words. */
  content: Cell[];
  pointer?: Cell;
  box?: Box;
  /** Where a number such as `2.` begins. */
  numberColumn?: number;
  /** What follows the marks, up to the next frame. */
  words: Cell[];
  text: string;
  /** A frame stands to its left. */
  isFramed: boolean;
  /** A horizontal line runs along it, so that its words are a title or a counter. */
  isRule: boolean;
  /** It has an arrow or a scroll bar, or is an ellipsis. */
  showsMore: boolean;
}

export interface Box {
  /** A `dot` is a pointer where nothing else points, and one to tick where something does. */
  shape: "square" | "round" | "dot" | "marker";
  isTicked: boolean;
}

/** What a program shows, and what is known of it besides. */
export interface Screen {
  rows: Row[];
  /** Missing while it is hidden. */
  cursor?: { column: number; row: number };
  /** The program has taken over the screen, so nothing on it is left from before. */
  isFull: boolean;
}

export const FRAME = /[\u2500-\u259f▮]/;
const RULE = /[─━═╌┄]{3}|^\W*[┌└╭╰╔╚]\s*$/;
const SCROLL_ARROW = /^[↑↓⇡⇣▲▼] +/;
const POINTER = /^(?:[-=]?>>?|[❯›»▸▶►▷▹‣→⇒⟩❭❱\u2794-\u27bf👉*])\ufe0f?(?: +|(?=[◯◉○●◻◼☐☑[(]))/u;
const BOX = /^(?:\[[ xX*✓✔+•]\]|\([ xX*•]\)|[◯◉○●◻◼□■☐☑☒⬡⬢◎✓✔•])\ufe0f? +/u;
const EMPTY_BOX = /^(?:[[(] |[◯○◻□☐⬡•])/u;
const NUMBER = /^\d{1,3}[.)] +/;

export function textOf(cells: Cell[]): string {
  return cells.map(({ text }) => text).join("");
}

export function isBlank({ text }: Cell): boolean {
  return text.trim() === "";
}

export function trimmed(cells: Cell[]): Cell[] {
  const shows = (cell: Cell): boolean => !isBlank(cell);
  return cells.slice(Math.max(0, cells.findIndex(shows)), cells.findLastIndex(shows) + 1);
}

/** The cells that show these characters of `textOf(cells)`. */
export function cellsAt(cells: Cell[], from: number, to = Infinity): Cell[] {
  let at = 0;
  return cells.filter(({ text }) => (at += text.length) > from && at <= to);
}

export function parseRow(cells: Cell[]): Row {
  const first = cells.findIndex((cell) => !isBlank(cell) && !FRAME.test(cell.text));
  const inside = first < 0 ? [] : cells.slice(first);
  const end = inside.findIndex(({ text }) => FRAME.test(text));
  const whole = end < 0 ? inside : inside.slice(0, end);
  const scrollBar = /\s[↑↓]\s*$/.exec(textOf(whole));
  const content = trimmed(cellsAt(whole, 0, scrollBar?.index));

  let words = content;
  const take = (pattern: RegExp): Cell[] | undefined => {
    const length = pattern.exec(textOf(words))?.[0].length;
    if (!length) return undefined;
    const taken = cellsAt(words, 0, length);
    words = words.slice(taken.length);
    return taken;
  };
  const pointer = take(POINTER)?.[0];
  const box = take(BOX);
  const arrow = take(SCROLL_ARROW);
  const numberColumn = take(NUMBER)?.[0]?.column;
  const line = textOf(cells);
  const text = textOf(words);
  return {
    cells,
    content,
    pointer,
    box: box && boxOf(box),
    numberColumn,
    words,
    text,
    isFramed: cells.slice(0, Math.max(0, first)).some(({ text }) => /[│┃║]/.test(text)),
    isRule: RULE.test(line),
    showsMore: !!(arrow ?? scrollBar) || /^(\.{3}|…)$/.test(text) || /[↑↓]\([-+]\)/.test(line),
  };
}

function boxOf(cells: Cell[]): Box {
  const text = textOf(cells);
  // Some draw a tick in every row, and grey out those that are not ticked.
  const isTicked = !EMPTY_BOX.test(text) && !(/^[✓✔]/.test(text) && isMuted(cells[0]!.style));
  return {
    shape: /^[○●]/.test(text) ? "dot" : text.startsWith("(") ? "round" : "square",
    isTicked,
  };
}

/** Words less the fainter ones that follow them, which are a hint or a description. */
export function withoutAside(words: Cell[]): Cell[] {
  const strength = (cell: Cell): number => isBlank(cell) ? -Infinity : -faintness(cell.style);
  const strongest = words.reduce((most, cell) => Math.max(most, strength(cell)), -Infinity);
  return words.slice(0, words.findLastIndex((cell) => strength(cell) === strongest) + 1);
}

export function isFaint({ words }: Row): boolean {
  return words.every((cell) => isBlank(cell) || isMuted(cell.style));
}

/** Dashes, or a group's heading between them. */
export function isSeparator({ text }: Row): boolean {
  return /^[-=]+( .* [-=]+)?$/.test(text);
}

const KEY = "(?:<?\\b(?:enter|return|esc|escape|space|tab|ctrl.\\w)\\b>?|[⏎↵])";
const HELP = new RegExp(
  `[↑↓←→].*[↑↓←→]|\\barrow.keys\\b|\\bup and down\\b|^(?:press |hit )?${KEY}(?: ?[:/]| to )|` +
    `^\\w: toggle|^instructions:$|^[•·.…▲▼ ]+$|^\\W*\\d+ more\\b`,
  "i",
);

/** How many options match, in the `3/40` of a list that typing narrows. Other figures may follow. */
export function counterIn({ text }: Row): number | undefined {
  const [, count] = /(?:^|< )(\d+)\/\d+(?: \(\d+\))?(?: {2}[\W\d]+)?$/.exec(text) ?? [];
  return count === undefined ? undefined : Number(count);
}

/** It says which keys to use, or how much there is. */
export function isHelp(row: Row): boolean {
  return !row.pointer && !row.box && (HELP.test(row.text) || counterIn(row) !== undefined);
}

/** The cell that a program draws in place of a hidden cursor. */
export function drawnCursor({ cells }: Row): Cell | undefined {
  const marked = cells.filter(({ text, style }) => style.reverse || text === "█");
  return marked.length === 1 ? marked[0] : undefined;
}

/** The row in which typing would appear, if the real cursor shows one. */
export function inputRow({ rows, cursor }: Screen): Row | undefined {
  const row = cursor && rows[cursor.row];
  const typed = row && withoutAside(row.content).at(-1);
  return typed && cursor.column > typed.column ? row : undefined;
}
