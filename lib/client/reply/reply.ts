import type { Mode, Prompt, Status } from "../../protocol/state.ts";
import type { Call, ErrorCode, PairmuxError, Reopened } from "../../system/errors.ts";
import { decode } from "../../system/text.ts";
import type { Passage } from "../read/excerpt.ts";
import type { Lost } from "../read/lost.ts";

export type { Reopened };

export const SCHEMA = "pairmux.v1";

export type ReplyStatus =
  | Status
  | "created"
  | "done"
  | "timeout"
  | "pattern-found"
  | "screen-found"
  | "screen-gone"
  | "settled"
  | "ready"
  | "server-error"
  | "signalled"
  | "server-lost"
  | "note"
  | "human-done"
  | "sent"
  | "ok"
  | "killed"
  | "pruned"
  | "drained"
  | "noted"
  | "error";

export interface Match {
  pattern: string;
  /** The journal's line, or else the row of a full screen. */
  line?: number;
  row?: number;
  text?: string;
}

export interface TerminalSummary {
  name: string;
  /** What to write in place of `name`, where that wouldn't reach this terminal. */
  address?: string;
  /** Its project's root, in a list that spans projects. */
  project?: string;
  status: Status;
  mode: Mode;
  current_cmd?: string;
  exit_code?: number;
  cwd: string;
  last_activity: string;
  parent?: string;
  /** How many notes are unread. */
  notes?: number;
  /** How far below a root it is, under `--tree`. */
  depth?: number;
}

/** Trouble in another terminal of the project. `status` is what a wait on it would give. */
export interface Elsewhere {
  terminal: string;
  status: "done" | "dead" | "awaiting-input";
  exit_code?: number;
  last_line?: string;
}

export interface CommandSummary {
  id: number;
  text: string;
  cwd: string;
  started_at: string;
  duration_ms?: number;
  exit_code?: number;
  /** Its header's line, and its last. */
  first_line: number;
  last_line: number;
}

/** A reply's fields, with each suggested call as a `Hint`. */
interface Fields<Hint> {
  status: ReplyStatus;
  terminal?: string;
  mode?: Mode;
  exit_code?: number;
  duration_ms?: number;
  output?: string;
  /** The unread lines that led to a match or to readiness. */
  before?: string;
  /** What a full-screen program shows, and where its cursor is, counted from 1. */
  screen?: string;
  screen_cursor?: { column: number; row: number };
  truncated?: { omitted_lines?: number; omitted_bytes?: number; get_full: Hint };
  /** Lines that `output` leaves out, and that most likely explain a failure. */
  cause?: Passage[];
  cmd?: number;
  cursor?: string;
  prompt?: Prompt;
  matched?: Match;
  earlier_match?: Match;
  held_before?: boolean;
  /** Why the port, URL, file or probe was not ready when time ran out. */
  last_failure?: string;
  /** What a sandbox does to the terminal, or hides of it. */
  warning?: string;
  /** What the shell's prompt hooks printed after the command. */
  hook_output?: string;
  /** The command of a nested shell that has just ended. */
  nested_ended?: string;
  /** The command that `--replace` stopped. */
  replaced?: { cmd: number; text: string };
  lost?: Lost[];
  reopened?: Reopened;
  terminals?: TerminalSummary[];
  /** How many terminals other projects have. */
  in_other_projects?: number;
  elsewhere?: Elsewhere[];
  commands?: CommandSummary[];
  results?: Fields<Hint>[];
  notes?: string[];
  for_human?: string;
  /** Daemons that were left running, and processes that `kill` could not end. */
  survivors?: { pid: number; name: string }[];
  /** What only one command has to say, such as `help` and `doctor`. */
  data?: unknown;
  next?: Hint[];
  error?: { code: ErrorCode; message: string; hint?: Hint };
}

/** Output too large to hold: chunks of whole lines, each valid only until the next is asked for. */
export type Body = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** What an operation returns. */
export interface Draft extends Fields<Call | string> {
  /**
   * In place of `output`. It must be read, and the fields that follow `output` are final only then.
   */
  body?: Body;
  /** Cuts the same output anew to fewer bytes, for a front that finds the reply too large. */
  recut?: (maxBytes: number) => Promise<Partial<Draft>>;
}

/** What a user gets: the `pairmux.v1` reply. */
export interface Reply extends Fields<string> {
  schema: typeof SCHEMA;
  ok: boolean;
}

export type SpellCall = (call: Call) => string;

const KEYS =
  ("status terminal mode exit_code duration_ms output before screen screen_cursor truncated " +
    "cause cmd cursor prompt matched earlier_match held_before last_failure warning hook_output nested_ended replaced " +
    "lost reopened terminals in_other_projects elsewhere commands " +
    "results notes for_human survivors data next error").split(" ") as (keyof Fields<string>)[];

/** Puts the keys in order, leaves out the empty ones, and spells the hints in a front's syntax. */
export function present(draft: Draft, spellCall: SpellCall): Reply {
  return { schema: SCHEMA, ok: !draft.error, ...ordered(draft, spellCall) };
}

function ordered(draft: Draft, spellCall: SpellCall): Fields<string> {
  const hint = (call: Call | string): string => typeof call === "string" ? call : spellCall(call);
  const { truncated, error } = draft;
  const fields: Fields<string> = {
    ...draft,
    truncated: truncated && { ...truncated, get_full: hint(truncated.get_full) },
    results: draft.results?.map((result) => ordered(result, spellCall)),
    next: draft.next?.map(hint).filter(Boolean),
    error: error && { ...error, hint: error.hint && hint(error.hint) || undefined },
  };
  const reply: Record<string, unknown> = {};
  for (const key of KEYS) {
    const value = fields[key];
    const empty = value === undefined || value === "" || Array.isArray(value) && value.length === 0;
    if (!empty) reply[key] = value;
  }
  return reply as unknown as Fields<string>;
}

export function errorDraft({ code, message, hint, result }: PairmuxError): Draft {
  return { status: "error", ...result, error: { code, message, hint } };
}

/** Reads a draft's body, if it has one, into `output`. */
export async function collect(draft: Draft): Promise<Draft> {
  if (!draft.body) return draft;
  let output = "";
  for await (const chunk of draft.body) output += decode(chunk);
  return { ...draft, body: undefined, output: output.replace(/\n$/, "") };
}
