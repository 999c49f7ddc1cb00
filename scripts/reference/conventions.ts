/** The part of the reference that no record holds. The types keep its tables complete. */
import type { Reply, ReplyStatus } from "../../lib/client/reply/reply.ts";
import type { ErrorCode } from "../../lib/system/errors.ts";
import { NAME_RULE } from "../../lib/client/connect/terminal_key.ts";
import type { Block, Section } from "./sections.ts";

const VALUES = {
  NAME: `${NAME_RULE}. It is folded to lower case, and matched whole. A channel's name has the ` +
    "same form and keeps its case. Each project has its own names, and an address, `NAME@TAG`, " +
    "names a terminal from anywhere.",
  DURATION: "Numbers with units from `ns` to `d`: `500ms`, `1.5s`, `1m30s`, `7d`. A bare number " +
    "is refused, except by `--idle`, where it is milliseconds. `--timeout none` has no deadline.",
  SIZE: "Bytes, or a multiple of 1024: `4096`, `64K`, `64M`, `2GiB`.",
  RE: "An RE2 pattern, such as `(?i)error|[[:digit:]]+`: no backreferences or lookaround. It is " +
    "matched in linear time against one line of the journal at a time, and never against a " +
    "command's header. `--fixed` takes it literally, and `--ignore-case` folds case.",
  CURSOR: "A reply's `cursor`; or `cmd`, the start of the current or last command; or `start`.",
  "A:B": "Lines by number, from 1, both ends included. `A:end`, `A:`, `:B` and `A-B` work too.",
  KEY: "A character or tmux's name for a key, in any case: `Enter`, `C-c`, `ctrl+c`, `BTab`, `F5`.",
};

const KEYS: Record<keyof Reply, string> = {
  schema: "Always `pairmux.v1`.",
  ok: "False only if pairmux itself failed. A failed command or a timeout is an outcome.",
  status: "One of the statuses below.",
  terminal: "The terminal's name, or its address if the name alone wouldn't reach it from here.",
  mode: "How commands' ends are seen: `hooks` in bash, zsh and fish, or else `sentinel`.",
  exit_code: "The command's, or the terminal's if it is dead.",
  duration_ms: "How long the command ran.",
  output: "Text as a person would have read it, with escapes gone and overwriting applied.",
  screen: "What a full-screen program shows, with each long run of empty rows as one line.",
  screen_cursor: "The `column` and `row` of that program's cursor, counted from 1.",
  before: "The unread lines that led to a match or to `ready`.",
  truncated:
    "A bound cut `output` or `before`: `omitted_lines`, `omitted_bytes`, and `get_full`, the " +
    "command that gives all of it.",
  cause: "Lines that `output` leaves out and that most likely explain a failure, in blocks. Each " +
    "has its `text` and the number of its first `line`.",
  cmd: "The command's id, for `--cmd`.",
  cursor: "How far the journal had got, for `--since`. Treat it as opaque.",
  prompt: "The open question: its `text`; its `kind`, which is `line`, `secret`, `confirm`, " +
    "`pager` or `fullscreen`; and `certain`, which is false if only its wording tells. A " +
    "[menu](menus.md) also has `options` and `selected`, `ticked` if it is a multiple choice, and " +
    "`scrolls` if it shows that it has more.",
  matched: "Which `pattern` matched, and on which `line`, or on which `row` of a full screen.",
  earlier_match: "On a timeout, the latest match that the command printed before the wait began.",
  nested_ended: "A nested shell has ended, such as that of `ssh`. This is its command.",
  replaced: "The `cmd` and `text` of the command that `--replace` stopped.",
  hook_output: "What the shell's prompt hooks, such as direnv's, printed after the command.",
  held_before: "The port, URL or file was ready before the command was typed.",
  last_failure: "When time ran out, why the port, URL, file or probe was not ready.",
  warning: "A sandbox may end this terminal when the call ends, or has ended it.",
  lost:
    "Output that the reply should cover and the journal doesn't have, each span with a `reason`.",
  reopened:
    "`--create` opened a dead terminal again. `died` is `exited`, `killed`, `crashed` or `sandbox-ended`, " +
    "with the `exit_code` and the `cmd` that was running. `unknown` lists settings that weren't stored.",
  terminals: "Each has `name`, `status`, `mode`, `current_cmd`, `exit_code`, `cwd`, " +
    "`last_activity`, `parent`, and `notes`, the number unread. One that its name " +
    "wouldn't reach has an `address`, and under `--everywhere` each has its `project`.",
  elsewhere:
    "Other terminals of the project that failed, died or ask for a secret, each told once. " +
    "Each has `terminal`, `status`, `exit_code` and `last_line`.",
  in_other_projects: "How many terminals `ls` left out, because they are other projects'.",
  commands: "Each has `id`, `text`, `cwd`, `started_at`, `duration_ms`, `exit_code`, " +
    "`first_line` and `last_line`.",
  results: "One reply for each terminal of a wait on several.",
  notes: "Notes that were left on the terminal. If they are too long for the reply they are " +
    "shortened, and `truncated.get_full` prints them whole.",
  for_human: "The command with which a person attaches, from any shell of this user's.",
  survivors:
    "The `pid` and `name` of each daemon that was left running, and of each process that `kill` could not end.",
  data: "What only one command has to say, such as `doctor`.",
  next: 'Commands to go on with. They run as printed, but for the placeholder in `run N "..."`.',
  error: "Its `code`, `message` and `hint`. From `run` or `send`, the message says whether the " +
    "input was delivered.",
};

const STATUSES: Record<ReplyStatus, string> = {
  created: "The terminal is open and ready.",
  done: "The command ended.",
  running: "The command is still going. Nothing was killed.",
  idle: "The shell is at its prompt.",
  "awaiting-input": "A program is waiting for an answer: see `prompt`.",
  dead: "The terminal's shell or program has ended. Its journal remains.",
  timeout: "No condition held by the deadline.",
  "pattern-found": "A line matched `--pattern`.",
  "screen-found": "The screen matches `--screen-text`.",
  "screen-gone": "The screen doesn't match `--screen-gone`.",
  settled: "Something new was printed, and the command has come to rest.",
  "server-error": "The URL keeps answering 5xx, and its server prints nothing new.",
  ready: "The port, URL, file or probe is ready.",
  signalled: "The channel was signalled.",
  "server-lost": "The tmux server went away during a wait on a channel.",
  note: "A note arrived.",
  "human-done": "A person answered the prompt or left a note.",
  sent: "The input was typed.",
  killed: "The terminals were ended.",
  pruned: "The journals were deleted.",
  drained: "The channel has no remembered signal now.",
  noted: "The note was left.",
  ok: "A command with no status of its own succeeded.",
  error: "See `error`.",
};

const ERRORS: Record<ErrorCode, string> = {
  E_NO_TERMINAL:
    "No terminal of this project has that name, or it could mean several. The message lists the choices.",
  E_EXISTS: "A live terminal has that name, or `skill install` would overwrite an edited file.",
  E_ENDED:
    "The input was meant for a question or a nested shell that is no longer there. The reply has that command's `exit_code` and `output`.",
  E_BUSY: "A command is running, which the message names; or `prune` was given a live terminal.",
  E_DEAD: "The terminal has ended. `new` or `run --create` opens it again.",
  E_BAD_ARGS: "Bad usage, or input over a limit: 16 MiB for a command or a `send`, 64 KiB for a " +
    "pattern, 16 KiB for a note.",
  E_TMUX: "tmux is missing, older than 3.2 or not answering.",
  E_STATE: "The state dir or another file can't be used: it is unwritable, full, someone else's " +
    "or in a newer format.",
  E_SANDBOX:
    "The caller's sandbox denies what the call needs. The message names it and the ways on, " +
    "which are a person's to choose.",
  E_INTERNAL: "Anything else. Try `pairmux doctor`.",
};

const EXITS = { 0: "Any reply with `ok: true`.", 1: "An error.", 2: "`E_BAD_ARGS`." };

const CHECKED_EXITS = {
  0: "The condition was met.",
  124: "`running` or `timeout`.",
  125: "`awaiting-input`, `server-lost`, `server-error`, an end with no known code, or an error.",
};

const ENVIRONMENT = {
  PAIRMUX_STATE_DIR: "Where terminals and journals are kept. The default is " +
    "`~/.local/state/pairmux-ts`. If that is missing and `XDG_STATE_HOME` is set, it is made as " +
    "a link to `$XDG_STATE_HOME/pairmux-ts`. With neither variable nor `HOME`, it is a private " +
    "folder in the temp dir. Each state dir and socket has terminals and channels of its own.",
  PAIRMUX_SOCKET: "The default for `--socket`. Only the set called `default` has projects.",
  PAIRMUX_PROCESS_TABLE: "`ps` or `none`, to do without `/proc` as on a system that has none.",
  PAIRMUX_LOGIN:
    "`1` or `0`: whether a new shell loads login files. The default is `1` on macOS alone.",
  SSL_CERT_FILE:
    "With `SSL_CERT_DIR`, names more authorities for `--http` to trust than the system's.",
  PAIRMUX_TMUX: "The tmux to run, in place of the one on `PATH`, or else Homebrew's.",
  PAIRMUX_TERMINAL:
    "Set inside a terminal, to its name. The state dir and socket are set there too.",
  SHELL: "The default for `--shell`.",
  NO_COLOR: "Turns off colour, which is only ever used on a terminal.",
  "CLAUDE_CONFIG_DIR": "Stands for `~/.claude` in `skill install`.",
};

function table(heading: string, meanings: Record<string, string>): Block {
  return {
    columns: [heading, "Meaning"],
    rows: Object.entries(meanings).map(([term, meaning]) => [`\`${term}\``, meaning]),
  };
}

export const CONVENTIONS: Section[] = [
  { title: "Values", blocks: [table("Value", VALUES)] },
  {
    title: "Replies",
    blocks: [
      "Without `--json`, a reply is a status line, the output and hints, and errors go to " +
      "standard error. With it, every reply is one line of JSON on standard output. Its keys " +
      "come in this order, and empty ones are left out.",
      table("Key", KEYS),
    ],
  },
  { title: "Statuses", blocks: [table("Status", STATUSES)] },
  { title: "Error codes", blocks: [table("Code", ERRORS)] },
  {
    title: "Exit status",
    blocks: [
      table("Code", EXITS),
      "With `--check`, `run`, `send` and `wait` exit with the reply's `exit_code` if it has one " +
      "(under `--all`, the first that isn't 0), and otherwise:",
      table("Code", CHECKED_EXITS),
    ],
  },
  { title: "Environment", blocks: [table("Variable", ENVIRONMENT)] },
];
