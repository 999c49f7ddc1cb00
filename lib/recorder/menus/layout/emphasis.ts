/** Tells from styles alone which of several options is the selected one. */
import type { Cell } from "../../../tmux/capture.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND, paint, type Style } from "../../../tmux/style.ts";

function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

function distance(one: string, other: string): number {
  const others = channels(other);
  return channels(one).reduce((sum, value, at) => sum + Math.abs(value - others[at]!), 0);
}

function isGrey(colour: string): boolean {
  const values = channels(colour);
  return Math.max(...values) - Math.min(...values) < 24;
}

/** One for being dim, and one for being grey on the terminal's own background. */
export function faintness({ dim, foreground, background, reverse }: Style): number {
  const isGreyed = !reverse && background === DEFAULT_BACKGROUND && isGrey(foreground) &&
    Math.max(...channels(foreground)) < 0xa0;
  return Number(!!dim) + Number(isGreyed);
}

export function isMuted(style: Style): boolean {
  return faintness(style) > 0;
}

export function paperOf(cell: Cell | undefined): string {
  return cell ? paint(cell.style).paper : DEFAULT_BACKGROUND;
}

/** The index of the only item that passes. */
export function onlyOne<T>(items: T[], test: (item: T) => unknown): number | undefined {
  const passing = items.flatMap((item, at) => test(item) ? [at] : []);
  return passing.length === 1 ? passing[0] : undefined;
}

/** The option that has a background of its own. `around` is the background beside the options. */
export function highlighted(options: Cell[][], around: string): number | undefined {
  const papers = options.map((cells) => new Set(cells.map(paperOf)));
  const contrasts = papers.map((own) => {
    const unshared = [...own].filter((paper) =>
      papers.every((set) => set === own || !set.has(paper))
    );
    return Math.max(0, ...unshared.map((paper) => distance(paper, around)));
  });
  // Where each button has a background, the selected one's is by far the bolder.
  const most = Math.max(...contrasts);
  return onlyOne(contrasts, (contrast) => contrast > most / 3);
}

/** In the order in which they are trusted. */
const EMPHASES: ((style: Style) => unknown)[] = [
  ({ underline }) => underline,
  (style) => !isMuted(style),
  ({ foreground }) => foreground !== DEFAULT_FOREGROUND && !isGrey(foreground),
  ({ bold }) => bold,
];

/** The option whose letters have an emphasis that no other's have. */
export function emphasised(options: Cell[][]): number | undefined {
  for (const has of EMPHASES) {
    const at = onlyOne(
      options,
      (cells) => cells.some(({ text, style }) => text !== " " && has(style)),
    );
    if (at !== undefined) return at;
  }
  return undefined;
}
