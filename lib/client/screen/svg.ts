import { type Cell, parseCapture } from "../../tmux/capture.ts";
import { CELL_HEIGHT, CELL_WIDTH, type Shape, shapesOf } from "./shapes.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND, paint } from "../../tmux/style.ts";

const MARGIN = 8;
const BASELINE = 14;
const FONTS = "'DejaVu Sans Mono', Menlo, 'Liberation Mono', 'Courier New', monospace";
/** The size at which these fonts advance by one cell, for renderers that ignore `textLength`. */
const FONT_SIZE = 14.95;

/** Draws the output of `tmux capture-pane -p -e` as a standalone SVG image of the whole screen. */
export function renderSvg(ansi: string, size: { columns: number; rows: number }): string {
  const width = size.columns * CELL_WIDTH + 2 * MARGIN;
  const height = size.rows * CELL_HEIGHT + 2 * MARGIN;
  const rows = parseCapture(ansi, size).map(joinRuns);
  const layer = (draw: (run: Cell, top: number) => string) =>
    rows.map((runs, row) => runs.map((run) => draw(run, row * CELL_HEIGHT)).join(""));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
    `viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" xml:space="preserve">`,
    rectangle({ x: -MARGIN, y: -MARGIN, width, height }, DEFAULT_BACKGROUND),
    `<g shape-rendering="crispEdges">`,
    ...layer(drawGraphics),
    `</g>`,
    `<g font-family="${FONTS}" font-size="${FONT_SIZE}" fill="${DEFAULT_FOREGROUND}" ` +
    `style="white-space:pre;font-variant-ligatures:none">`,
    ...layer(drawText),
    `</g>`,
    `</svg>\n`,
  ].filter((part) => part !== "").join("\n");
}

/** Joins ASCII of one style. Anything else may come from another font, so it is placed alone. */
function joinRuns(cells: Cell[]): Cell[] {
  const runs: Cell[] = [];
  let open: Cell | undefined;
  for (const cell of cells) {
    const isAscii = /^[ -~]$/.test(cell.text);
    if (isAscii && open?.style === cell.style) {
      open.text += cell.text;
      open.width++;
    } else {
      runs.push({ ...cell });
      open = isAscii ? runs.at(-1) : undefined;
    }
  }
  return runs;
}

function drawGraphics({ text, column, width, style }: Cell, top: number): string {
  const { ink, paper } = paint(style);
  const left = column * CELL_WIDTH;
  const across = { x: 0, width: width * CELL_WIDTH };
  const shapes: Shape[] = [];
  if (paper !== DEFAULT_BACKGROUND) {
    shapes.push({ ...across, y: 0, height: CELL_HEIGHT, cutOut: true });
  }
  if (!style.concealed) shapes.push(...shapesOf(text));
  if (style.underline) shapes.push({ ...across, y: BASELINE + 2, height: 1 });
  if (style.strike) shapes.push({ ...across, y: BASELINE - 5, height: 1 });
  return shapes.map((shape) =>
    rectangle({ ...shape, x: left + shape.x, y: top + shape.y }, shape.cutOut ? paper : ink)
  ).join("");
}

function drawText({ text, column, width, style }: Cell, top: number): string {
  if (style.concealed || text.trim() === "" || shapesOf(text).length > 0) return "";
  const { ink } = paint(style);
  const placing = /^[ -~]+$/.test(text)
    ? `x="${column * CELL_WIDTH}" textLength="${width * CELL_WIDTH}"`
    : `x="${(column + width / 2) * CELL_WIDTH}" text-anchor="middle"`;
  const look = (ink === DEFAULT_FOREGROUND ? "" : ` fill="${ink}"`) +
    (style.bold ? ` font-weight="bold"` : "") + (style.italic ? ` font-style="italic"` : "");
  return `<text ${placing} y="${top + BASELINE}"${look}>${escapeXml(text)}</text>`;
}

function rectangle({ x, y, width, height, opacity }: Shape, fill: string): string {
  const extra = opacity === undefined ? "" : ` opacity="${opacity}"`;
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"${extra}/>`;
}

function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
