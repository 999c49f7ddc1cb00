/** Finds the echo of a line of input among the lines that settled at the prompt. */

/** The lines around an echo. They are some other program's, and are to be journalled. */
export interface Split {
  before: string[];
  echo: string;
  after: string[];
  /** The echo's line had other text too, so its own newline may have made a blank line. */
  sharesLine?: boolean;
}

export interface EchoOptions {
  /** What was entered, if that is known. */
  text?: string;
  /** Whether anything but the shell could have printed. Asked only when it matters. */
  isShared(): boolean;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

/** Splits at the logical line that ends at a mark. `undefined` if no line is surely the echo. */
export function splitAtLastLine(lines: readonly string[], options: EchoOptions): Split | undefined {
  const { text, isShared } = options;
  const last = lines.findLastIndex((line) => !isBlank(line));
  // Beside a job, the last line could be its.
  const split = splitAtText(lines, options) ?? splitAtWrapped(lines, text) ??
    (last < 0 || text !== undefined && isShared() ? undefined : splitAt(lines, last));
  if (!split || text === undefined) return split;
  // A line editor leaves earlier drawings of the line behind, and breaks them at the pane's edge.
  const isDrawing = (line: string): boolean => squeeze(text).includes(squeeze(line));
  if (split.before.some((line) => !isBlank(line) && isDrawing(line)) && !isShared()) {
    split.before = split.before.filter((line) => !isDrawing(line));
  }
  return split;
}

/** Splits at the line that starts at the prompt, for when no mark came to end it. */
export function splitAtFirstLine(
  lines: readonly string[],
  options: EchoOptions,
): Split | undefined {
  const first = lines.findIndex((line) => !isBlank(line));
  return splitAtText(lines, { ...options, first: true }) ??
    (first < 0 || options.isShared() ? undefined : splitAt(lines, first));
}

/** Splits at the very text that was entered. A job's text can share its line, on either side. */
export function splitAtText(
  lines: readonly string[],
  { text = "", isShared, first }: EchoOptions & { first?: boolean },
): Split | undefined {
  const needle = text.slice(text.lastIndexOf("\n") + 1).trim();
  const holds = (line: string): boolean => line.includes(needle);
  const index = first ? lines.findIndex(holds) : lines.findLastIndex(holds);
  if (needle === "" || index < 0) return undefined;
  const split = { ...splitAt(lines, index), echo: text };
  const line = lines[index]!;
  const [left, right] = [
    line.slice(0, line.indexOf(needle)).replace(/ $/, ""),
    line.slice(line.lastIndexOf(needle) + needle.length),
  ];
  // After a job's line, fish draws the first keys at the margin, and the whole past its prompt.
  const isDrawing = left.endsWith("  ") && needle.startsWith(left.trimEnd());
  // Otherwise it is a prompt that was drawn without our marks. One on the right stands after a gap.
  const rest = (!isBlank(left) && !isDrawing && isShared() ? left : "") +
    (/^\S/.test(right) || !isBlank(right) && isShared() ? right : "");
  return rest === "" ? split : { ...split, before: [...split.before, rest], sharesLine: true };
}

/**
 * Takes out our fixed line: wherever it stands whole, and else where all of it was echoed bit by bit
 * at the starts of lines, as happens at the pane's edge and beside a flood.
 * @returns What is left of each line, or `undefined` if neither.
 */
export function withoutOwnLine(
  lines: readonly string[],
  options: Required<EchoOptions> & { isRedrawShared(): boolean },
): string[] | undefined {
  const { text } = options;
  const first = lines.findIndex((line) => line.includes(text));
  if (first >= 0) {
    // A later drawing may have the prompt before it, as when a theme makes a shorter one of it.
    const redrawn = { text, isShared: options.isRedrawShared };
    return lines.map((line, at) =>
      splitAtText([line], at === first ? options : redrawn)?.before.join("") ?? line
    );
  }
  let wanted = text;
  const rests = lines.map((line) => {
    let taken = 0;
    for (let at = 0; wanted !== "" && at < line.length; at++) {
      // A space may be echoed alone, or be lost at the pane's edge, where an editor adds its own.
      const left = line[at] === " " ? wanted : wanted.trimStart();
      if (line[at] === left[0]) [wanted, taken] = [left.slice(1), at + 1];
      else if (line[at] !== " ") break;
    }
    const mayBePadded = taken > 0 && line[taken - 1] !== " ";
    return line.slice(taken).replace(/^ /, (space) => mayBePadded ? "" : space);
  });
  return wanted === "" ? rests : undefined;
}

/** The lines after an echo, less the blank one that its own newline may have made. */
export function linesAfter({ after, sharesLine }: Split): string[] {
  return sharesLine ? withoutLine(after, after.findIndex(isBlank)) : after;
}

export function withoutLine(lines: readonly string[], index: number): string[] {
  return lines.filter((_, at) => at !== index);
}

/** Splits at the last lines, if together they are the text: an editor may break it at the edge. */
function splitAtWrapped(lines: readonly string[], text: string | undefined): Split | undefined {
  const whole = squeeze(text ?? "");
  let joined = "";
  for (
    let start = lines.length - 1;
    start >= 0 && whole !== "" && whole.endsWith(joined);
    start--
  ) {
    joined = squeeze(lines[start]!) + joined;
    if (joined === whole) return { before: lines.slice(0, start), echo: text!, after: [] };
  }
  return undefined;
}

/** Whether a line has a stretch of the text that is too long to be chance. */
export function sharesText(line: string, text: string): boolean {
  return [...line.matchAll(/(?=(\S.{9}))/g)].some(([, stretch]) => text.includes(stretch!));
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function splitAt(lines: readonly string[], index: number): Split {
  return { before: lines.slice(0, index), echo: lines[index]!, after: lines.slice(index + 1) };
}
