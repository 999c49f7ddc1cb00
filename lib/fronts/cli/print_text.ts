import { footer, statusLine, tables, warnings } from "../../client/reply/prose.ts";
import { type Draft, present, type Reply, type SpellCall } from "../../client/reply/reply.ts";
import { escapeControls } from "../../system/text.ts";
import { print, printError, usesColour } from "./stdio.ts";

export interface TextOptions {
  spellCall: SpellCall;
  /** Only the output goes to stdout. */
  raw: boolean;
  /** The call waited for something, so it matters if that didn't come. */
  waited: boolean;
}

const RED = 31, GREEN = 32, YELLOW = 33, DIM = 2;
const UNFINISHED = ["running", "timeout", "awaiting-input"];

function lines(texts: string[]): string {
  return texts.map((text) => text + "\n").join("");
}

function paint(
  text: string,
  colour: number,
  stream: { isTerminal(): boolean } = Deno.stdout,
): string {
  return usesColour(stream) ? `\x1b[${colour}m${text}\x1b[0m` : text;
}

function colourOf({ status, exit_code }: Reply): number {
  if (exit_code || ["dead", "server-lost", "server-error"].includes(status)) return RED;
  return UNFINISHED.includes(status) ? YELLOW : GREEN;
}

/** Prints a reply for a person, or under `--raw` for a script. */
export async function printText(
  draft: Draft,
  { spellCall, raw, waited }: TextOptions,
): Promise<void> {
  const before = present(draft, spellCall);
  if (before.error) {
    if (before.output) print(before.output + "\n");
    const { code, message, hint } = before.error;
    const label = paint(`error ${code}`, RED, Deno.stderr);
    return printError(
      lines([
        `${label}: ${escapeControls(message)}`,
        ...footer(before),
        ...hint ? [`hint: ${escapeControls(hint)}`] : [],
      ]),
    );
  }
  // A bare "ok" above a table or a version would tell nobody anything.
  const selfEvident = before.status === "ok" && !before.terminal;
  if (!raw && !selfEvident) print(paint(statusLine(before), colourOf(before)) + "\n");
  // The journal holds no control characters, and `--ansi` is a request for them.
  if (before.output) print(before.output + "\n");
  for await (const chunk of draft.body ?? []) print(chunk);

  const reply = present(draft, spellCall);
  if (!raw) {
    return print(lines([...tables(reply), ...footer(reply).map((line) => paint(line, DIM))]));
  }
  print(lines(reply.results ? reply.results.flatMap(({ output }) => output ?? []) : tables(reply)));
  const unfinished = waited && UNFINISHED.includes(reply.status);
  printError(
    lines(
      [...unfinished ? [statusLine(reply)] : [], ...warnings(reply)].map((line) =>
        `pairmux: ${line}`
      ),
    ),
  );
}
