/**
 * An alert is an empty file, which says that a terminal may be in trouble that no reply has told.
 * So a reply looks in one folder, and not at every terminal of its project.
 */
import { basename, dirname } from "../vendor/path.js";
import type { TerminalState } from "./state.ts";

export type Trouble = "failed" | "died" | "asks";

/** A terminal's alert. Those of one project share a folder. */
export function alertFile(terminalFolder: string): string {
  const key = basename(terminalFolder);
  return `${dirname(dirname(terminalFolder))}/alerts/${key.split("@")[1] ?? "untagged"}/${key}`;
}

/** What has gone wrong and has yet to be reported. To be killed, which has no code, is no trouble. */
export function troubleIn(state: TerminalState): Trouble | undefined {
  const { phase, exitCode, prompt, question, reported, last, running } = state;
  if (phase === "dead") return exitCode === undefined ? undefined : "died";
  if (prompt?.kind === "secret" && question && question.id > reported.prompt) return "asks";
  const isLatest = last && running.every(({ id }) => id < last.id);
  return isLatest && last.exitCode && last.id !== reported.command ? "failed" : undefined;
}
