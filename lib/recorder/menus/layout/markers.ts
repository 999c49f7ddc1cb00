/** A finder has no boxes to tick. It counts the marked options, and puts a mark just before each. */
import { counterIn, inputRow, isBlank, parseRow, type Row, type Screen } from "./rows.ts";

/** The screen, with a box on each option of a list whose counter reads like `3/40 (2)`. */
export function withMarkersAsBoxes(screen: Screen): Screen {
  const at = screen.rows.findLastIndex((row) => counterIn(row) !== undefined);
  const counter = screen.rows[at];
  const input = inputRow(screen);
  if (!counter?.text.endsWith(")") || !input || input === counter) return screen;
  const rows = [...screen.rows];
  const labelColumn = counter.words[0]!.column;
  const awayFromInput = rows.indexOf(input) > at ? -1 : 1;
  for (let y = at + awayFromInput; rows[y]?.text; y += awayFromInput) {
    rows[y] = boxed(rows[y]!, labelColumn - 1);
  }
  return { ...screen, rows };
}

function boxed({ cells }: Row, markerColumn: number): Row {
  const marker = cells.find(({ column }) => column === markerColumn);
  const row = parseRow(cells.map((cell) => cell === marker ? { ...cell, text: " " } : cell));
  return { ...row, box: { shape: "marker", isTicked: !!marker && !isBlank(marker) } };
}
