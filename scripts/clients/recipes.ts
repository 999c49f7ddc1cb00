/** The manual's recipes, so that what is tested is what is printed. */
import { append, expect, shell } from "./shell.ts";

const MANUAL = new URL("../../docs/agents.md", import.meta.url);

export interface Block {
  language: string;
  text: string;
  /** The file that the paragraph above it names last. */
  file?: string;
}

/** The code blocks between a heading and the next. */
export function blocksUnder(heading: string): Block[] {
  const section = Deno.readTextFileSync(MANUAL).split(/^#{2,} /m)
    .find((text) => text.startsWith(`${heading}\n`));
  expect(section, `docs/agents.md has no heading "${heading}"`);
  return Array.from(section.matchAll(/(.*?)^```(\w+)\n(.*?)^```$/gms), (match) => ({
    language: match[2]!,
    text: match[3]!,
    file: Array.from(match[1]!.matchAll(/`(~\/[^`]+)`/g)).at(-1)?.[1],
  }));
}

function startsClient({ text }: Block): boolean {
  return text.includes('"$task"');
}

/** Does what a section says: runs its commands, and adds each other block to its file. */
export async function setUp(heading: string): Promise<void> {
  for (const block of blocksUnder(heading).filter((block) => !startsClient(block))) {
    if (block.language === "bash") await shell(block.text);
    else {
      expect(block.file, `a block under "${heading}" names no file`);
      append(block.file, block.text);
    }
  }
}

/** The section's command for an unattended run of `$task`. */
export function unattendedCommand(heading: string): string {
  const block = blocksUnder(heading).find(startsClient);
  expect(block, `"${heading}" has no unattended run`);
  return block.text;
}
