/** Reads a question from the layout and styles of a screen. */
import { findList } from "./lists.ts";
import { withMarkersAsBoxes } from "./markers.ts";
import type { Menu } from "./menu.ts";
import { asQuestion, dialogText, hasLead, isQuestion, questionAbove } from "./question_text.ts";
import {
  counterIn,
  drawnCursor,
  inputRow,
  isFaint,
  isHelp,
  type Row,
  type Screen,
  textOf,
} from "./rows.ts";
import { findToggle, isButtonRow } from "./toggles.ts";

export interface Drawn {
  /** Missing where the screen tells no more than the cursor's line does. */
  text?: string;
  menu?: Menu;
  /** The menu has a question over it in so many words, and little but help under it. */
  asks?: boolean;
  /** The rows under the question that the cursor is in, the lowest first. */
  below?: string[];
}

/** Below an open menu there may be a description or an error, but little else. */
const MOST_ROWS_BELOW = 4;

export function readScreen(shown: Screen): Drawn {
  const screen = withMarkersAsBoxes(shown);
  const [list, toggle] = [findList(screen), findToggle(screen)]
    .map((menu) => menu && isOpen(menu, screen) ? menu : undefined);
  // A dialog's buttons stand below its list, which has the keys.
  const isDialog = toggle && isButtonRow(screen.rows[toggle.top]!);
  const menu = list && (!toggle || isDialog || list.bottom >= toggle.top) ? list : toggle;
  if (menu) return { text: questionOf(menu, screen), menu, asks: asks(menu, screen) };
  return { text: questionOfField(screen), below: rowsUnderQuestion(screen) };
}

function asks({ top, bottom }: Menu, { rows }: Screen): boolean {
  const over = rows.slice(Math.max(0, top - 3), top + 1);
  const under = rows.slice(bottom + 1).filter((row) => !isFaint(row) && !isHelp(row));
  if (over.some(isQuestion)) return under.length <= 1;
  return under.length === 0 &&
    over.some(({ text }) => /[:：]$|^(choose|select|pick)\b/i.test(text));
}

function rowsUnderQuestion({ rows, cursor }: Screen): string[] | undefined {
  if (!cursor || !rows[cursor.row] || !hasLead(rows[cursor.row]!)) return undefined;
  return rows.slice(cursor.row + 1).filter((row) => !isHelp(row))
    .map(({ content }) => textOf(content)).reverse();
}

/** A menu that has been answered may stay on the screen, above the next question. */
function isOpen(menu: Menu, screen: Screen): boolean {
  if (screen.isFull) return true;
  const below = screen.rows.slice(menu.bottom + 1);
  const input = inputRow(screen);
  if (input && below.includes(input)) return below.some(counterIn);
  const said = below.filter((row) => row.text !== "" && !isHelp(row));
  return said.length <= MOST_ROWS_BELOW && !said.some(hasLead) &&
    !said.at(-1)?.text.endsWith(":") && !below.some(drawnCursor);
}

function questionOf({ top, lead }: Menu, screen: Screen): string {
  const { rows } = screen;
  if (lead) return asQuestion(lead);
  const input = inputRow(screen);
  if (input) return asQuestion(textOf(input.content));
  return dialogText(rows, top) || questionAbove(rows, top) || "";
}

/** The question of a prompt that takes text. */
function questionOfField(screen: Screen): string | undefined {
  const { rows, cursor, isFull } = screen;
  const buttons = rows.findLastIndex(isButtonRow);
  const last = rows.findLastIndex((row) => row.text !== "" || drawnCursor(row));
  if (buttons >= 0 && (isFull || buttons >= last - 1)) return dialogText(rows, buttons);
  if (isFull) return undefined;
  if (cursor) {
    // An error or a list of suggestions may stand below the row that is being typed in.
    const row = rows[cursor.row];
    return row && cursor.row < last && hasLead(row) ? textOf(row.content) : undefined;
  }
  const field = rows.findLastIndex((row, at) => at >= last - MOST_ROWS_BELOW && drawnCursor(row));
  if (field >= 0) return labelOf(rows[field]!) || questionAbove(rows, field);
  const lead = rows.findLastIndex(hasLead);
  // One row is a line, which is reported as it is.
  if (lead < 0 || lead === last && !rows[last + 1]?.isRule) return undefined;
  const others = rows.slice(lead + 1).filter((row) => row.text && !row.box && !isHelp(row));
  return others.length <= MOST_ROWS_BELOW ? questionAbove(rows, lead + 1) : undefined;
}

/** The words that stand before a field, in its own row. What has been typed is no part of them. */
function labelOf(row: Row): string {
  const before = row.content.filter(({ column }) => column < drawnCursor(row)!.column);
  return asQuestion(/^.*?\p{L}.*?[:?›>：？](?= |$)/u.exec(textOf(before))?.[0] ?? "");
}
