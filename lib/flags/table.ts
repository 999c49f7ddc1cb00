/** Every flag and operand, once. Parsing, help, completions and MCP schemas all come from here. */
import type { Kind, ValueOf } from "./kinds.ts";

export interface Flag {
  kind: Kind;
  /** Stands for the value in help. A switch has none. */
  value?: string;
  help: string;
  /** May be given more than once. */
  repeats?: true;
}

function flag<K extends Kind>(kind: K, value: string, help: string): Flag & { kind: K } {
  return { kind, value, help };
}

function toggle(help: string): Flag & { kind: "switch" } {
  return { kind: "switch", help };
}

function many<F extends Flag>(one: F): F & { repeats: true } {
  return { ...one, repeats: true };
}

export const FLAGS = {
  // For every command.
  json: toggle("Reply with one line of JSON"),
  socket: flag("name", "NAME", "Use a separate set of terminals"),
  help: toggle("Show this help"),

  // Operands.
  terminal: flag("name", "NAME", "The terminal"),
  terminals: flag("names", "NAME", "One terminal, or several joined by commas"),
  command: flag("input", "COMMAND", "Shell text, of any number of lines"),
  message: flag("note", "TEXT", "The note"),
  topic: flag("text", "COMMAND", "The command to explain"),

  // Opening a terminal.
  name: flag("name", "NAME", "Its name (default t1, t2…)"),
  cwd: flag("path", "DIR", "Working directory (default: the caller's)"),
  shell: flag("path", "SHELL", "bash, zsh, fish or a POSIX sh (default $SHELL)"),
  env: many(flag("input", "K=V", "Set a variable")),
  noRc: toggle("Skip the user's rc files"),
  size: flag("screen", "COLSxROWS", "Screen size (default 200x50)"),
  program: flag("input", "PROGRAM", "Run this in place of a shell"),
  maxJournal: flag("cap", "SIZE", "Disk to keep output in (default 2GiB; 0 for no cap)"),
  redact: many(flag("text", "VAR", "Mask this variable's value in everything stored")),
  record: toggle("Keep an asciicast too"),

  // Running.
  timeout: flag(
    "deadline",
    "DURATION",
    "How long to block, such as 30s, or none; it kills nothing",
  ),
  create: toggle("Open the terminal if it is missing or dead"),
  replace: toggle("First stop the running command"),
  nested: toggle("Run in the shell now in the foreground (ssh, docker exec)"),
  check: toggle("Exit with the command's code; 124 on a timeout, 125 on a prompt or an error"),

  // Conditions.
  idle: flag("quiet", "MS", "Until it is quiet this long, and idle or asking for input"),
  done: toggle("Until the command ends or asks for input"),
  cmd: flag("commandId", "ID", "A command's id, or last"),
  pattern: many(flag("pattern", "RE", "Until a new line matches (RE2)")),
  screenText: flag("pattern", "RE", "Until the screen matches"),
  screenGone: flag("pattern", "RE", "Until the screen doesn't match"),
  port: flag("address", "[HOST:]PORT", "Until it accepts a connection"),
  http: flag("url", "URL", "Until it answers 2xx or 3xx"),
  file: flag("path", "PATH", "Until it exists"),
  probe: flag("input", "COMMAND", "Until this, run outside the terminal, exits 0"),
  interval: flag("duration", "DURATION", "Pause between probes (default 200ms)"),
  channel: flag("channel", "CHANNEL", "Until this tmux wait-for channel is signalled"),
  note: toggle("Until a note arrives"),
  human: toggle("Until a person answers the prompt or leaves a note"),
  notify: toggle("Ring attached clients and notify the desktop"),
  all: toggle("Every terminal"),
  since: flag(
    "text",
    "CURSOR",
    "Start at a reply's cursor, at cmd (the latest command) or at start",
  ),
  fixed: toggle("Take patterns literally"),
  ignoreCase: toggle("Fold case in patterns"),

  // Output.
  head: flag("count", "LINES", "Show at most this many first lines"),
  tail: flag("count", "LINES", "Show at most this many last lines"),
  maxBytes: flag("bytes", "SIZE", "Show at most this much"),
  raw: toggle("Print the output alone, and all of it unless a bound is given"),
  screen: toggle("Show the visible screen"),
  ansi: toggle("Keep the screen's colours"),
  svg: flag("path", "FILE", "Also draw the screen into this file"),
  range: flag("range", "A:B", "Lines A to B, or A:end"),
  skip: flag("count", "BYTES", "Start this far into the first line"),
  grep: flag("pattern", "RE", "Matching lines (RE2), as LINE:text"),
  context: flag("count", "LINES", "Lines to show around each match"),
  max: flag("positive", "COUNT", "Stop after this many"),
  cmds: toggle("List the commands"),
  follow: toggle("Go on printing new lines"),
  cast: toggle("Print the asciicast of a --record terminal"),

  // Input.
  text: flag("input", "TEXT", "Text to type"),
  stdin: toggle("Type what comes on standard input"),
  paste: toggle("Send the text as a paste"),
  key: many(flag("key", "KEY", "A key, after the text: Enter, C-c, Up, F5…")),
  click: flag("cell", "COL,ROW", "Click there, counting from 1"),
  scroll: flag("steps", "STEPS", "Turn the wheel down, or up if negative"),
  enter: toggle("Press Enter last"),

  // The rest.
  tree: toggle("Show terminals under those that opened them"),
  olderThan: flag("duration", "DURATION", "Only those inactive for this long"),
  dryRun: toggle("Say what would be done, and do nothing"),
  drain: toggle("Forget a remembered signal, and send none"),
  readOnly: toggle("Look without typing"),
  status: flag("words", "S,…", "Only these kinds of event"),
  target: flag("text", "TARGET", "claude, codex or a folder"),
  force: toggle("Overwrite a file that was edited"),
  action: flag("text", "ACTION", "What to do"),
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

/** Checked and parsed values. */
export type Args = {
  [Name in FlagName]?: (typeof FLAGS)[Name] extends { repeats: true }
    ? ValueOf<(typeof FLAGS)[Name]["kind"]>[]
    : ValueOf<(typeof FLAGS)[Name]["kind"]>;
};

/** Values as a front received them. */
export type Given = Partial<Record<FlagName, unknown>>;

export const GLOBAL_FLAGS = ["json", "socket", "help"] satisfies FlagName[];
export const OPEN_FLAGS = [
  ...["cwd", "shell", "env", "noRc", "size", "maxJournal", "redact", "record"] as const,
] satisfies FlagName[];
export const CONDITION_FLAGS = [
  ...["idle", "done", "pattern", "screenText", "screenGone", "port", "http", "file"] as const,
  ...["probe", "channel", "note", "human"] as const,
] satisfies FlagName[];
export const WAIT_FLAGS = [
  ...CONDITION_FLAGS,
  ...["interval", "notify", "fixed", "ignoreCase", "timeout"] as const,
  ...["head", "tail", "maxBytes", "check", "raw"] as const,
] satisfies FlagName[];

/** A flag's name as words: `max-bytes`. `--cmd` names a program for `new`, and an id elsewhere. */
export function spell(name: string, separator: "-" | "_" = "-"): string {
  if (name === "program") return "cmd";
  return name.replace(/[A-Z]/g, (capital) => separator + capital.toLowerCase());
}
