import { VERSION } from "../../lib/system/version.ts";
import type { Block, Section } from "./sections.ts";

/** Left alone, roff would typeset these, and an example could not be copied. */
const GLYPHS: Record<string, string> = {
  "\\": "\\e",
  "-": "\\-",
  "'": "\\(aq",
  '"': "\\(dq",
  "~": "\\(ti",
  "^": "\\(ha",
  "…": "...",
};

export function manPage(sections: Section[]): string {
  return [
    `.TH PAIRMUX 1 "" "pairmux ${VERSION}" "User Commands"`,
    ".nh",
    ".ad l",
    ".SH NAME",
    "pairmux \\- lasting terminals for agents and scripts",
    ...sections.flatMap(({ title, blocks, parts = [] }) => [
      `.SH ${title === "Usage" ? "SYNOPSIS" : title.toUpperCase()}`,
      ...blocks.flatMap(block),
      ...parts.flatMap((part) => [`.SS ${part.title}`, ...part.blocks.flatMap(block)]),
    ]),
    ".SH SEE ALSO",
    ".BR tmux (1)\n",
  ].join("\n");
}

function block(one: Block): string[] {
  if (typeof one === "string") return [".PP", line(one)];
  if ("code" in one) return [".PP", ".RS 4", ".nf", ...one.code.map(line), ".fi", ".RE"];
  return one.rows.flatMap(([term, meaning]) => [".TP", line(term), line(meaning)]);
}

function line(text: string): string {
  const glyph = (character: string): string =>
    GLYPHS[character] ??
      `\\[u${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}]`;
  return text.replace(/[\\'"~^-]|[^ -~]/gu, glyph)
    .replace(/`([^`]*)`/g, "\\fB$1\\fR")
    .replace(/^\./, "\\&.");
}
