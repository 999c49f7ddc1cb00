/** A result as text. Some clients show a model only this, so it says all that the JSON does. */
import { footer, statusLine, tables } from "./prose.ts";
import type { Reply } from "./reply.ts";
import { escapeControls } from "../../system/text.ts";

export type Result = Omit<Reply, "schema" | "ok">;

export function textOf({ results = [], ...result }: Result): string {
  const { error, output, exit_code } = result;
  return [
    ...error ? [escapeControls(`error ${error.code}: ${error.message}`)] : [],
    ...!error || exit_code !== undefined ? [statusLine(result)] : [],
    ...output ? [output] : [],
    ...tables(result),
    ...results.map(textOf),
    ...details(result).map(escapeControls),
    ...footer(result),
    ...error?.hint ? [escapeControls(`hint: ${error.hint}`)] : [],
  ].join("\n");
}

/** What a person's form of a reply leaves out, as a person can ask for it with `--json`. */
function details({ mode, cmd, matched, output, data }: Result): string[] {
  return [
    mode && mode !== "hooks" && `mode: ${mode}`,
    cmd !== undefined && `cmd: ${cmd}`,
    matched && `matched: ${matched.pattern}`,
    matched?.text !== undefined && matched.text !== output && `matching line: ${matched.text}`,
    data && `data: ${JSON.stringify(data)}`,
  ].filter((line) => typeof line === "string");
}
