import type { Block, Section } from "./sections.ts";

const OPENING = `<!-- deno-fmt-ignore-file -->
<!-- Made by \`deno task reference\`. Edit the command records or scripts/reference/. -->

# Reference`;

export function markdown(sections: Section[]): string {
  const parts = [OPENING, contents(sections), ...sections.flatMap((one) => section(one, "##"))];
  return parts.join("\n\n") + "\n";
}

function contents(sections: Section[]): string {
  const link = ({ title }: Section): string =>
    `[${title}](#${title.toLowerCase().replaceAll(" ", "-")})`;
  return sections
    .map((one) => `- ${link(one)}${one.parts ? `: ${one.parts.map(link).join(", ")}` : ""}`)
    .join("\n");
}

function section({ title, blocks, parts = [] }: Section, level: string): string[] {
  return [
    `${level} ${title}`,
    ...blocks.map(block),
    ...parts.flatMap((part) => section(part, `${level}#`)),
  ];
}

function block(one: Block): string {
  if (typeof one === "string") return escaped(one);
  if ("code" in one) return ["```text", ...one.code, "```"].join("\n");
  return [one.columns, ["---", "---"], ...one.rows]
    .map((row) => `| ${row.map((cell) => escaped(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function escaped(text: string): string {
  return text.replace(/`[^`]*`|([*<~$])/g, (whole, mark) => mark ? `\\${mark}` : whole);
}
