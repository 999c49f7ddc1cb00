/**
 * A command is never typed. It goes into a private file, and a short fixed line runs that at the
 * shell's top level, which leaves no trouble with quoting, tabs, `!`, heredocs or length.
 */
import { clip, escapeControls } from "../system/text.ts";
import type { ShellKind } from "./kinds.ts";
import { quote, quoteLong } from "./quote.ts";

/**
 * The line that runs the command file, and the keys that put it in place of whatever is typed and
 * submit it. In zsh and fish a binding does both, which spares them a redraw for each character.
 */
export const RUN_LINE: Record<ShellKind, { line: string; keys: string }> = {
  bash: { line: '\\. "$_pm"', keys: '\x1d\x15 \\. "$_pm"\n' },
  zsh: { line: '\\. "$_pm"', keys: "\x1d\n" },
  fish: { line: "eval $_pm; _pm_left #", keys: "\x1d" },
  sh: { line: '\\command . "$_pm"', keys: '\x15 \\command . "$_pm"\n' },
};

/** With its marks this fits one write, so that no job's output can land inside it. */
const CAPTION_BYTES = 700;

export const INPUT_FENCE = "\n : pairmux-input-fence\n";

export interface CommandFile {
  /** The shell runs each serial at most once. */
  serial: number;
  command: string;
  /** What a person who attaches sees in place of our line. */
  shown: string;
  previousCode: number;
}

/** The real command, drawn over our line. ESC E is a newline that flushes no shell's buffer. */
function caption(shown: string): string {
  const text = clip(escapeControls(clip(shown, CAPTION_BYTES)), CAPTION_BYTES);
  return `\x1b[A\r\x1b[K$ ${text}\n`.replaceAll("\n", "\x1bE");
}

export function commandFile(kind: ShellKind, file: CommandFile): string {
  const { serial, command, previousCode } = file;
  const shown = caption(file.shown);
  const text = asOperand(command);
  if (kind === "fish") {
    // `eval` of nothing but comments would leave the last status standing.
    return `${serial}\0${shown}\0${/^[ \t]*[^#\s]/m.test(text) ? text : "true"}\0`;
  }
  const readsStatus = previousCode !== 0 && /\$\{?(\?|status\b)/.test(command);
  const restore = readsStatus ? `_pm_return ${previousCode} && :; ` : "";
  const [begin, script] = [`_pm_begin ${serial} ${quote(shown)}`, quoteLong(restore + text)];
  const [before, run, after] = {
    bash: [
      `${begin} ${script}${setsErrorTrap(command) ? " && _pm_follow_traps" : ""}`,
      '\\builtin eval "$_pm_text"',
      "_pm_leave",
    ],
    // zsh puts tracing back as it was when a function returns, so this can't be in one.
    zsh: [
      `${begin}${namesFirstJobs(command) ? " && _pm_map_jobs" : ""} && \\builtin set +xv`,
      `\\builtin eval "$_pm_trace"${script}`,
      "_pm_suspend_trace && :; \\builtin set +xv; _pm_leave",
    ],
    sh: [`${begin} && :`, `\\command eval "$_pm_trace"${script}`, "_pm_leave"],
  }[kind];
  // One compound command, so that the shell has read all of it before the recorder wipes the file.
  return `if { ${before}; } 2>/dev/null; then ${run}; { ${after} && :; } 2>/dev/null; fi`;
}

/** `eval` would take a leading dash for an option of its own. */
export function asOperand(command: string): string {
  return command.startsWith("-") ? ` ${command}` : command;
}

/** A RETURN trap would fire for the function that follows `trap`, so such a command goes without. */
function setsErrorTrap(command: string): boolean {
  return /\btrap\b/.test(command) && /\bERR\b/.test(command) && !/\b(RETURN|DEBUG)\b/.test(command);
}

function namesFirstJobs(command: string): boolean {
  return /[\s"']%[1-3]\b/.test(command);
}
