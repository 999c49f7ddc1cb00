/** Finds options that stand side by side: a toggle such as `No / Yes`, or a row of buttons. */
import type { Cell } from "../../../tmux/capture.ts";
import { emphasised, highlighted, onlyOne, paperOf } from "./emphasis.ts";
import { asLabel, type Menu } from "./menu.ts";
import { cellsAt, isHelp, parseRow, type Row, type Screen, textOf, trimmed } from "./rows.ts";

const BUTTON = /<[^<>]+>|\[[^[\]]+\]/g;
const SPACED = /\S+(?: \S+)*/g;
/** What ends the question, on a row that has a toggle too. */
const LEAD = /^.*[›‣»·…?:？：] +/;
const MOST_BUTTONS = 6;
const BUTTON_CHARACTERS = 30;

/** The lowest toggle or row of buttons on the screen. */
export function findToggle(screen: Screen): Menu | undefined {
  for (const [at, row] of [...screen.rows.entries()].reverse()) {
    if (row.text === "" || row.isRule || isHelp(row)) continue;
    const found = (screen.cursor ? undefined : slashed(row)) ?? buttons(row, screen);
    if (found) return { ...found, axis: "horizontal", top: at, bottom: at };
  }
  return undefined;
}

/** Whether this is the row of a dialog's buttons, be one of them selected or not. */
export function isButtonRow(row: Row): boolean {
  return row.isFramed && /\p{L}/u.test(row.text) && row.text.replace(BUTTON, "").trim() === "";
}

type Found = Pick<Menu, "labels" | "selected" | "lead">;

function partsOf(cells: Cell[], pattern: RegExp): Cell[][] {
  return Array.from(
    textOf(cells).matchAll(pattern),
    ({ 0: text, index }) => trimmed(cellsAt(cells, index, index + text.length)),
  );
}

function slashed({ content }: Row): Found | undefined {
  const text = textOf(content);
  if (!text.includes(" / ")) return undefined;
  const lead = LEAD.exec(text.slice(0, text.lastIndexOf(" / ")))?.[0];
  const parts = partsOf(cellsAt(content, lead?.length ?? 0), /(?<=^| \/ ).+?(?= \/ |$)/g)
    .map(parseRow);
  if (parts.length < 2 || parts.some((part) => !/\p{L}/u.test(part.text))) return undefined;
  const words = parts.map((part) => part.words);
  const selected = onlyOne(parts, ({ pointer, box }) => pointer ?? box?.isTicked) ??
    highlighted(words, paperOf(undefined)) ?? (lead ? emphasised(words) : undefined);
  if (selected === undefined) return undefined;
  return { labels: parts.map((part) => asLabel(part.text)), selected, lead };
}

function buttons(row: Row, { rows, cursor, isFull }: Screen): Found | undefined {
  // Where the cursor shows in another row, a text field has the keys.
  if (cursor && rows[cursor.row] !== row) return undefined;
  const areBracketed = isButtonRow(row);
  if (!areBracketed && (cursor || isFull && !row.isFramed)) return undefined;
  const parts = partsOf(row.content, areBracketed ? BUTTON : SPACED);
  const labels = parts.map((part) => asLabel(textOf(areBracketed ? part.slice(1, -1) : part)));
  const areShort = labels.every((label) => label.length <= BUTTON_CHARACTERS);
  if (parts.length < (areBracketed ? 1 : 2) || parts.length > MOST_BUTTONS || !areShort) {
    return undefined;
  }
  const selected = highlighted(parts, paperOf(row.cells.find(({ text }) => /[│┃║]/.test(text))));
  // A drawn cursor has a background too, but of one letter.
  const isWhole = selected !== undefined && new Set(parts[selected]!.map(paperOf)).size === 1;
  return isWhole ? { labels, selected } : undefined;
}
