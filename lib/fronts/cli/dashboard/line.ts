/** A row of the dashboard. All text passes through here, so none of it can act on the screen. */
import { widthOf } from "../../../shape/width.ts";
import { escapeControls } from "../../../system/text.ts";

/** Text, and the SGR parameters to show it in. */
export type Piece = [text: string, style?: string];

/** Line breaks and tabs, and the marks that reorder text. */
const LAYOUT = /[\n\t\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
/** Bounds the work on a giant line, leaving room for combining marks. */
const UNITS_PER_COLUMN = 8;

/** Plain text of at most this width, ending in an ellipsis if it was cut. */
export function cut(text: string, columns: number): string {
  if (columns <= 0) return "";
  const plain = escapeControls(text.slice(0, UNITS_PER_COLUMN * (columns + 1)))
    .replace(LAYOUT, " ");
  if (widthOf(plain) <= columns) return plain;
  let kept = "", width = 0;
  for (const character of plain) {
    if ((width += widthOf(character)) >= columns) break;
    kept += character;
  }
  return kept + "…";
}

/** Plain text of exactly this width. */
export function fit(text: string, columns: number): string {
  const kept = cut(text, columns);
  return kept + " ".repeat(Math.max(0, columns - widthOf(kept)));
}

/** Joins pieces into a row of at most this width. Without `styled` it has no escapes at all. */
export function line(
  pieces: Piece[],
  { columns, styled }: { columns: number; styled: boolean },
): string {
  let row = "";
  for (const [text, style] of pieces) {
    const kept = cut(text, columns);
    columns -= widthOf(kept);
    row += styled && style && kept ? `\x1b[${style}m${kept}\x1b[0m` : kept;
  }
  return row;
}
