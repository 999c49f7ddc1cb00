/**
 * A command is never typed. It goes into a private file, and a short fixed line runs that at the
 * shell's top level, which leaves no trouble with quoting, tabs, `!`, heredocs or length.
 */
import { clip, escapeControls } from "../system/text.ts";
import type { ShellKind } from "./kinds.ts";
import { quote } from "./quote.ts";

/** The line that runs the command file, and the key before it that empties the line editor. */
export const RUN_LINE: Record<ShellKind, { clear: string; line: string }> = {
  bash: { clear: "\x15", line: '\\. "$_pm"' },
  zsh: { clear: "\x15", line: '\\. "$_pm"' },
  fish: { clear: "\x1d", line: "eval $_pm" },
  sh: { clear: "\x15", line: 'command . "$_pm"' },
};

export const INPUT_FENCE = "\n : pairmux-input-fence\n";

export interface CommandFile {
  /** The shell runs each serial at most once. */
  serial: number;
  command: string;
  /** What a person who attaches sees in place of our line. */
  shown: string;
  previousCode: number;
}

export function commandFile(kind: ShellKind, file: CommandFile): string {
  const { serial, command, previousCode } = file;
  const shown = escapeControls(clip(file.shown, 2000));
  const readsStatus = /\$\{?(\?|status\b)/.test(command) && previousCode !== 0;
  if (kind === "fish") {
    // `eval` of nothing but comments would leave the last status standing.
    return `${serial}\0${shown}\0_pm_return ${readsStatus ? previousCode : 0}; ${command}\0`;
  }
  const restore = readsStatus ? `_pm_return ${previousCode} && :; ` : "";
  const evaluate = kind === "sh" ? "\\command eval" : "\\builtin eval";
  // One compound command, so that the shell has read all of it before the recorder wipes the file.
  return `if { _pm_begin ${serial} ${quote(shown)}; } 2>/dev/null; then ` +
    `${evaluate} "$_pm_trace"${quote(restore + command)}; { _pm_end; } 2>/dev/null; fi`;
}
