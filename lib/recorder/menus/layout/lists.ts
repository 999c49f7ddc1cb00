/** Finds a list: rows whose labels begin in one column, of which just one is marked. */
import { emphasised, highlighted, isMuted, onlyOne, paperOf } from "./emphasis.ts";
import { asLabel, type Menu } from "./menu.ts";
import { hasLead, isQuestion } from "./question_text.ts";
import {
  counterIn,
  drawnCursor,
  inputRow,
  isFaint,
  isHelp,
  isSeparator,
  type Row,
  type Screen,
  textOf,
  withoutAside,
} from "./rows.ts";

/** How many rows of description or decoration may lie between two options. */
const MOST_BETWEEN = 4;
const TRAILING_TICK = / [✓✔]$/;

/** The lowest list on the screen. */
export function findList(screen: Screen): Menu | undefined {
  const { rows } = screen;
  const input = inputRow(screen);
  const mayBeOption = (row: Row): boolean =>
    row !== input && row.text !== "" && !row.isRule && !isHelp(row);
  const tried = new Set<Row>();
  for (const last of rows.toReversed()) {
    if (tried.has(last) || !mayBeOption(last)) continue;
    const block = blockEndingAt(last, { rows, mayBeOption });
    block.forEach((row) => tried.add(row));
    const menu = asMenu(optionsIn(block), screen);
    if (menu) return menu;
  }
  return undefined;
}

function columnOf(row: Row): number {
  return row.words[0]!.column;
}

/** Boxes may be indented under that of their group. */
function areAligned(one: Row, other: Row): boolean {
  return columnOf(one) === columnOf(other) ||
    one.numberColumn !== undefined && one.numberColumn === other.numberColumn ||
    one.box?.shape === "square" && other.box?.shape === "square";
}

function blockEndingAt(
  last: Row,
  { rows, mayBeOption }: { rows: Row[]; mayBeOption: (row: Row) => boolean },
): Row[] {
  const block = [last];
  let between: Row[] = [];
  for (const row of rows.slice(0, rows.indexOf(last)).reverse()) {
    if (!row.pointer && !row.box && hasLead(row)) break;
    if (mayBeOption(row) && areAligned(row, block[0]!)) {
      // Between two options, what reads like advice on keys is one too.
      block.unshift(row, ...between.filter((one) => isHelp(one) && areAligned(one, row)));
      between = [];
      continue;
    }
    const isMarked = !!block[0]!.box || block[0]!.numberColumn !== undefined;
    const isInside = row.text === ""
      ? isMarked || row.isRule && !/[┌┐└┘├┤╭╮╰╯]/.test(textOf(row.cells))
      : columnOf(row) > columnOf(last) || isFaint(row) || isSeparator(row) ||
        isHelp(row) && areAligned(row, last) ||
        isMarked && !isQuestion(row);
    if (!isInside || between.unshift(row) > MOST_BETWEEN) break;
  }
  return block;
}

/** A tick with no box round it, which the other options may simply lack. */
function hasBareTick({ box, content, pointer }: Row): boolean {
  return !!box?.isTicked && /^\s*[✓✔]/.test(textOf(content.slice(pointer ? 1 : 0)));
}

/** Leaves out the rows that only line up with the options: a heading, or a description. */
function optionsIn(block: Row[]): Row[] {
  const isPlain = (row: Row): boolean => !row.pointer && !row.box;
  const boxed = block.filter((row) => row.box);
  // Where a tick shows the selection, an arrow over the boxes only marks the question.
  const hasArrowAbove = boxed.some(({ box }) => box!.isTicked) && !block[0]!.box &&
    block[0]!.pointer?.column === boxed[0]!.content[0]!.column;
  if (boxed.length > 1 && !boxed.every(hasBareTick)) {
    return block.slice(hasArrowAbove ? 1 : 0).filter((row) => !isPlain(row));
  }
  const numbered = block.filter((row) => row.numberColumn !== undefined);
  if (numbered.length > 1) return block.filter((row) => row.pointer || numbered.includes(row));
  const rows = block.filter((row) => !isSeparator(row));
  const heading = rows.findLastIndex((row, at) =>
    /[:?：？]$/.test(row.text) && rows.slice(0, at + 1).every(isPlain)
  );
  const options = rows.slice(heading + 1);
  const areFaint = options.filter(isPlain).every(isFaint);
  return areFaint ? options : options.filter((row) => !isPlain(row) || !isFaint(row));
}

function asMenu(options: Row[], screen: Screen): Menu | undefined {
  const { rows } = screen;
  const [top, bottom] = [rows.indexOf(options[0]!), rows.indexOf(options.at(-1)!)];
  const near = rows.slice(Math.max(0, top - 1), bottom + 2);
  const total = near.map(counterIn).find(Boolean);
  // A list that typing has narrowed to one option is still a list.
  if (options.length < (total === 1 ? 1 : 2)) return undefined;
  const marked = markedIn(options, { screen, hasCounter: total !== undefined });
  if (!marked) return undefined;
  // Over a whole screen Space may be any command, and where there is a field it is typed.
  const mayHideBoxes = !marked.byDot && options.every(({ box }) => !box || box.isTicked) &&
    !screen.isFull &&
    total === undefined && !inputRow(screen) && !near.some(drawnCursor);
  const boxes = options.filter((row) => row.box).length;
  const hasBoxes = !marked.byDot && (mayHideBoxes ? boxes === options.length : boxes > 1);
  const labels = options.map(({ words }) => asLabel(textOf(withoutAside(words))));
  return {
    labels: labels.map((label) => label.replace(TRAILING_TICK, "")),
    selected: marked.at,
    axis: "vertical",
    ticks: hasBoxes ? options.map(({ box }) => !!box?.isTicked) : undefined,
    marks: mayHideBoxes
      ? options.map(({ box }, at) => !!box || TRAILING_TICK.test(labels[at]!))
      : undefined,
    looks: options.map(({ words }) =>
      JSON.stringify(words.map(({ text, style }) => [text, style]))
    ),
    tickKey: options[0]!.box?.shape === "marker" ? "Tab" : "Space",
    isExclusive: hasBoxes && options.every(({ box }) => box?.shape === "round"),
    scrolls: near.some((row) => row.showsMore) || (total ?? 0) > options.length,
    top,
    bottom,
  };
}

/** Which option is selected, if these rows have enough of a menu about them to say. */
function markedIn(
  options: Row[],
  { screen, hasCounter }: { screen: Screen; hasCounter: boolean },
): { at: number; byDot?: boolean } | undefined {
  const above = screen.rows[screen.rows.indexOf(options[0]!) - 1];
  const around = paperOf(above?.cells.find(({ column }) => column >= columnOf(options[0]!)));
  const lit = highlighted(options.map((row) => row.content), around);
  const isDialog = options.every((row) => row.isFramed);
  const hidesCursor = !screen.cursor;
  // An editor's text may have any marks in it, and its status line has a background.
  const mayBeText = screen.isFull && !hidesCursor && !isDialog && !hasCounter;

  const pointers = options.map((row) => row.pointer && !isMuted(row.pointer.style));
  const pointed = onlyOne(options, (row) => row.pointer) ?? onlyOne(pointers, Boolean);
  if (pointed !== undefined) return mayBeText && lit !== pointed ? undefined : { at: pointed };
  if (mayBeText || options.some((row) => row.pointer)) return undefined;

  const dotted = onlyOne(options, ({ box }) => box?.isTicked);
  const allDots = options.every(({ box }) => !box || box.shape === "dot");
  if (dotted !== undefined && allDots) return { at: dotted, byDot: true };
  if (options.every((row) => row.box)) {
    const at = lit ?? emphasised(options.map((row) => withoutAside(row.words)));
    if (at !== undefined) return { at };
    const allRound = options.every(({ box }) => box!.shape === "round");
    return allRound && dotted !== undefined ? { at: dotted, byDot: true } : undefined;
  }
  // Any text may have one coloured row, so that counts only straight under a question.
  if (lit === undefined && isQuestion(above) && (hidesCursor || above === inputRow(screen))) {
    const at = emphasised(options.map((row) => withoutAside(row.words)));
    return at === undefined ? undefined : { at };
  }
  // A table's heading has a background too.
  const isTable = lit === 0 && !isDialog && /(\S {2,}.*){3}/.test(options[0]!.text);
  return lit === undefined || isTable ? undefined : { at: lit };
}
