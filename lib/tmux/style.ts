export const DEFAULT_FOREGROUND = "#d8dade";
export const DEFAULT_BACKGROUND = "#16181d";

// deno-fmt-ignore
const BASIC_COLOURS = [
  "#2a2d34", "#e0555f", "#5fb865", "#d9b04c", "#4f8fe6", "#b86fd6", "#3fb3bd", "#c5c8ce",
  "#6b717d", "#ff7b84", "#86dc8b", "#f5d271", "#7db1ff", "#d899f2", "#6ad9e2", "#ffffff",
];

/** How a cell looks. Colours are `#rrggbb`. */
export interface Style {
  foreground: string;
  background: string;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  reverse?: boolean;
  concealed?: boolean;
  strike?: boolean;
}

export const PLAIN: Style = { foreground: DEFAULT_FOREGROUND, background: DEFAULT_BACKGROUND };

const CHANGES: Record<number, Partial<Style>> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  7: { reverse: true },
  8: { concealed: true },
  9: { strike: true },
  21: { underline: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { reverse: false },
  28: { concealed: false },
  29: { strike: false },
  39: { foreground: DEFAULT_FOREGROUND },
  49: { background: DEFAULT_BACKGROUND },
};

/** The style after an SGR sequence with these parameters, such as `1;38;5;208` or `4:3`. */
export function applySgr(before: Style, parameters: string): Style {
  let style = { ...before };
  const groups = parameters.split(";").map((group) => group.split(":").map(Number));
  for (let at = 0; at < groups.length; at++) {
    let [code = 0, ...details] = groups[at]!;
    if (code === 38 || code === 48 || code === 58) {
      if (details.length === 0) {
        const count = groups[at + 1]?.[0] === 2 ? 4 : 2;
        details = groups.slice(at + 1, at + 1 + count).flat();
        at += count;
      }
      const colour = extendedColour(details);
      if (colour && code !== 58) style[code === 38 ? "foreground" : "background"] = colour;
    } else if (code === 0) style = { ...PLAIN };
    else if (code === 4) style.underline = details[0] !== 0;
    else if (code >= 30 && code <= 37) style.foreground = paletteColour(code - 30);
    else if (code >= 40 && code <= 47) style.background = paletteColour(code - 40);
    else if (code >= 90 && code <= 97) style.foreground = paletteColour(code - 82);
    else if (code >= 100 && code <= 107) style.background = paletteColour(code - 92);
    else Object.assign(style, CHANGES[code]);
  }
  return style;
}

/** The colours that a cell is painted with, once reverse and dim are applied. */
export function paint(style: Style): { ink: string; paper: string } {
  const ink = style.reverse ? style.background : style.foreground;
  const paper = style.reverse ? style.foreground : style.background;
  if (!style.dim) return { ink, paper };
  const channel = (colour: string, at: number) => parseInt(colour.slice(at, at + 2), 16);
  return {
    ink: hex([1, 3, 5].map((at) => channel(ink, at) * .6 + channel(paper, at) * .4)),
    paper,
  };
}

function extendedColour([kind, ...values]: number[]): string | undefined {
  if (values.some((value) => value > 255)) return undefined;
  if (kind === 5 && values.length > 0) return paletteColour(values[0]!);
  // The colon form may have a colour space before the channels.
  return kind === 2 && values.length >= 3 ? hex(values.slice(-3)) : undefined;
}

function paletteColour(index: number): string {
  if (index < 16) return BASIC_COLOURS[index]!;
  if (index >= 232) return hex(Array(3).fill(8 + (index - 232) * 10));
  const levels = [36, 6, 1].map((weight) => Math.floor((index - 16) / weight) % 6);
  return hex(levels.map((level) => level === 0 ? 0 : 55 + level * 40));
}

function hex(channels: number[]): string {
  return "#" + channels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");
}
