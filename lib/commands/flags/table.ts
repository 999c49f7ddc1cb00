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

export const FLAGS = {
  // For every command.
  json: { kind: "switch", help: "Reply with one line of JSON" },
  socket: {
    kind: "name",
    value: "NAME",
    help: "Use a separate set of terminals, with no projects",
  },
  help: { kind: "switch", help: "Show this help" },

  // Operands.
  terminal: { kind: "name", value: "NAME", help: "The terminal" },
  terminals: { kind: "names", value: "NAME", help: "One terminal, or several joined by commas" },
  command: { kind: "input", value: "COMMAND", help: "Shell text, of any number of lines" },
  message: { kind: "note", value: "TEXT", help: "The note" },
  topic: { kind: "text", value: "COMMAND", help: "The command to explain" },

  // Opening a terminal.
  name: { kind: "name", value: "NAME", help: "Its name (default t1, t2…)" },
  cwd: { kind: "path", value: "DIR", help: "Working directory (default: the caller's)" },
  shell: { kind: "path", value: "SHELL", help: "bash, zsh, fish or a POSIX sh (default $SHELL)" },
  env: { kind: "input", value: "K=V", help: "Set a variable", repeats: true },
  noRc: { kind: "switch", help: "Skip the user's rc files" },
  size: { kind: "screen", value: "COLSxROWS", help: "Screen size (default 120x50)" },
  program: { kind: "input", value: "PROGRAM", help: "Run this in place of a shell" },
  maxJournal: {
    kind: "cap",
    value: "SIZE",
    help: "Disk to keep output in (default 2GiB; 0 for no cap)",
  },
  redact: {
    kind: "text",
    value: "VAR",
    help: "Mask this variable's value in everything stored",
    repeats: true,
  },
  record: { kind: "switch", help: "Keep an asciicast too" },

  // Running.
  timeout: {
    kind: "deadline",
    value: "DURATION",
    help: "How long to block, such as 30s, or none; it kills nothing",
  },
  create: { kind: "switch", help: "Open the terminal if it is missing, or as it was if dead" },
  replace: { kind: "switch", help: "First stop the running command" },
  nested: { kind: "switch", help: "Run in the nested shell (ssh, docker exec)" },
  check: {
    kind: "switch",
    help: "Exit with the command's code; 124 on a timeout, 125 on a prompt or an error",
  },

  // Conditions.
  idle: {
    kind: "quiet",
    value: "MS",
    help: "Until it is quiet this long, and idle or asking for input",
  },
  done: { kind: "switch", help: "Until the command ends or asks for input" },
  cmd: { kind: "commandId", value: "ID", help: "A command's id, or last" },
  pattern: { kind: "pattern", value: "RE", help: "Until a new line matches (RE2)", repeats: true },
  screenText: { kind: "pattern", value: "RE", help: "Until the screen matches" },
  screenGone: { kind: "pattern", value: "RE", help: "Until the screen doesn't match" },
  settled: { kind: "switch", help: "Until it has printed something unread, and then rests" },
  quiet: { kind: "quiet", value: "MS", help: "The silence that --settled needs (default 500)" },
  port: { kind: "address", value: "[HOST:]PORT", help: "Until it accepts a connection" },
  http: { kind: "url", value: "URL", help: "Until it answers 2xx or 3xx" },
  file: { kind: "path", value: "PATH", help: "Until it exists" },
  probe: { kind: "input", value: "COMMAND", help: "Until this, run outside the terminal, exits 0" },
  interval: { kind: "duration", value: "DURATION", help: "Pause between probes (default 200ms)" },
  channel: {
    kind: "channel",
    value: "CHANNEL",
    help: "Until this tmux wait-for channel is signalled",
  },
  note: { kind: "switch", help: "Until a note arrives" },
  human: { kind: "switch", help: "Until a person answers the prompt or leaves a note" },
  notify: { kind: "switch", help: "Ring attached clients and notify the desktop" },
  all: { kind: "switch", help: "Every terminal" },
  since: {
    kind: "text",
    value: "CURSOR",
    help: "Start at a reply's cursor, at cmd (the latest command) or at start",
  },
  fixed: { kind: "switch", help: "Take patterns literally" },
  ignoreCase: { kind: "switch", help: "Fold case in patterns" },

  // Output.
  head: { kind: "count", value: "LINES", help: "Show at most this many first lines" },
  tail: { kind: "count", value: "LINES", help: "Show at most this many last lines" },
  maxBytes: { kind: "bytes", value: "SIZE", help: "Show at most this much" },
  raw: { kind: "switch", help: "Print the output alone, and all of it unless a bound is given" },
  screen: { kind: "switch", help: "Show the visible screen" },
  ansi: { kind: "switch", help: "Keep the screen's colours" },
  svg: { kind: "path", value: "FILE", help: "Also draw the screen into this file" },
  range: { kind: "range", value: "A:B", help: "Lines A to B, or A:end" },
  skip: { kind: "count", value: "BYTES", help: "Start this far into the first line" },
  grep: { kind: "pattern", value: "RE", help: "Matching lines (RE2), as LINE:text" },
  context: { kind: "count", value: "LINES", help: "Lines to show around each match" },
  max: { kind: "positive", value: "COUNT", help: "Stop after this many" },
  cmds: { kind: "switch", help: "List the commands" },
  follow: { kind: "switch", help: "Go on printing new lines" },
  cast: { kind: "switch", help: "Print the asciicast of a --record terminal" },

  // Input.
  text: { kind: "input", value: "TEXT", help: "Text to type; it may repeat" },
  stdin: { kind: "switch", help: "Type what comes on standard input" },
  paste: { kind: "switch", help: "Send the text as a paste" },
  key: {
    kind: "key",
    value: "KEY",
    help: "A key: Enter, C-c, Up, F5…",
    repeats: true,
  },
  choose: {
    kind: "label",
    value: "LABEL",
    help: "Answer with this option; repeat it to tick boxes",
    repeats: true,
  },
  click: { kind: "cell", value: "COL,ROW", help: "Click there, counting from 1" },
  scroll: { kind: "steps", value: "STEPS", help: "Turn the wheel down, or up if negative" },
  enter: { kind: "switch", help: "Press Enter" },
  input: { kind: "step", help: 'In order: [{"key":"Escape"},{"text":":wq"}]', repeats: true },

  // The rest.
  everywhere: { kind: "switch", help: "In every project, not just this one" },
  daemons: { kind: "switch", help: "End its detached daemons too, which others may be using" },
  tree: { kind: "switch", help: "Show terminals under those that opened them" },
  olderThan: { kind: "duration", value: "DURATION", help: "Only those inactive for this long" },
  dryRun: { kind: "switch", help: "Say what would be done, and do nothing" },
  drain: { kind: "switch", help: "Forget a remembered signal, and send none" },
  readOnly: { kind: "switch", help: "Look without typing" },
  status: { kind: "words", value: "S,…", help: "Only these kinds of event" },
  target: { kind: "text", value: "TARGET", help: "claude, codex or a folder" },
  force: { kind: "switch", help: "Overwrite a file that was edited" },
  action: { kind: "text", value: "ACTION", help: "What to do" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export function flagNamed(name: FlagName): Flag {
  return FLAGS[name];
}

/** A flag's value, checked and parsed. */
export type FlagValue<Name extends FlagName> = (typeof FLAGS)[Name] extends { repeats: true }
  ? ValueOf<(typeof FLAGS)[Name]["kind"]>[]
  : ValueOf<(typeof FLAGS)[Name]["kind"]>;

/** Values as a front received them. */
export type Given = Partial<Record<FlagName, unknown>>;

export const GLOBAL_FLAGS = ["json", "socket", "help"] satisfies FlagName[];
/** A step of `input` has one of these. Given side by side, they go in this order. */
export const STEP_FLAGS = ["text", "key", "click", "scroll"] satisfies FlagName[];
export const OPEN_FLAGS = [
  ...["cwd", "shell", "env", "noRc", "size", "maxJournal", "redact", "record"] as const,
] satisfies FlagName[];

/** A flag's name as words: `max-bytes`. `--cmd` names a program for `new`, and an id elsewhere. */
export function spell(name: string, separator: "-" | "_" = "-"): string {
  if (name === "program") return "cmd";
  return name.replace(/[A-Z]/g, (capital) => separator + capital.toLowerCase());
}
