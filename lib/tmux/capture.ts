import { codePointWidth } from "../shape/width.ts";
import { applySgr, PLAIN, type Style } from "./style.ts";

/** A character with its combining marks, and its place in a row. */
export interface Cell {
  text: string;
  column: number;
  width: number;
  style: Style;
}

// A CSI sequence, an OSC string, any other escape, or one character.
// deno-lint-ignore no-control-regex
const TOKEN = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b\n]*|\x1b[ -/]*[0-~]|[^]/gu;
/** Controls, and the rest of what XML forbids. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\ufffe\uffff]/u;

/** Between SO and SI, the characters of the first string stand for those of the second. */
const LINE_DRAWING_KEYS = "+,-.0`abcdefghijklmnopqrstuvwxyz{|}~";
const LINE_DRAWING = "→←↑↓▮◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/** Lays out the output of `tmux capture-pane -p -e`. What lies outside `size` is left out. */
export function parseCapture(ansi: string, size: { columns: number; rows: number }): Cell[][] {
  let row: Cell[] = [];
  const rows = [row];
  let column = 0;
  let style = PLAIN;
  let drawsLines = false;
  const add = (text: string, width: number) => {
    if (column + width <= size.columns) row.push({ text, column, width, style });
    column += width;
  };
  for (const [token, parameters, final] of ansi.matchAll(TOKEN)) {
    if (token === "\n") {
      if (rows.length >= size.rows) break;
      rows.push(row = []);
      column = 0;
    } else if (final === "m") {
      if (/^[\d;:]*$/.test(parameters!)) style = applySgr(style, parameters!);
    } else if (token === "\x0e" || token === "\x0f") {
      drawsLines = token === "\x0e";
    } else if (token === "\t") {
      for (let left = 8 - column % 8; left > 0; left--) add(" ", 1);
    } else if (!UNPRINTABLE.test(token)) {
      const width = codePointWidth(token.codePointAt(0)!);
      const last = row.at(-1);
      if (last && column <= size.columns && (width === 0 || joinsEmoji(last, width))) {
        last.text += token;
      } else if (width > 0) {
        add(drawsLines && LINE_DRAWING[LINE_DRAWING_KEYS.indexOf(token)] || token, width);
      }
    }
  }
  return rows;
}

/** tmux keeps an emoji that follows a zero-width joiner in the cell of the one before. */
function joinsEmoji(last: Cell, width: number): boolean {
  return width === 2 && last.width === 2 && last.text.endsWith("\u200d");
}
