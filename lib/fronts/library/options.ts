/** The command line's flags in camel case. docs/reference.md says what each does. */

/** Milliseconds (`Infinity` for no deadline), or text such as `"1m30s"`. */
export type Duration = number | string;

/** Bytes, or text such as `"64M"`. */
export type ByteSize = number | string;

export interface Cancellable {
  /** Ends the call, and never the command that it is about. */
  signal?: AbortSignal;
}

/** How a terminal is set up. */
export interface Setup {
  cwd?: string;
  shell?: string;
  env?: Record<string, string>;
  noRc?: boolean;
  /** Such as `"80x24"`. */
  size?: string;
  maxJournal?: ByteSize;
  /** Names of variables whose values are masked in everything stored. */
  redact?: string[];
  record?: boolean;
}

export interface OpenOptions extends Setup, Cancellable {
  name?: string;
  /** A command line to run in place of a shell. */
  cmd?: string;
  timeout?: Duration;
}

export interface OutputBounds {
  head?: number;
  tail?: number;
  maxBytes?: ByteSize;
}

export interface PatternOptions {
  fixed?: boolean;
  ignoreCase?: boolean;
}

/** What to wait for. Conditions race, and patterns are RE2. */
export interface Conditions extends PatternOptions, OutputBounds, Cancellable {
  idle?: Duration;
  done?: boolean;
  pattern?: string | string[];
  screenText?: string;
  screenGone?: string;
  port?: number | string;
  http?: string;
  file?: string;
  probe?: string;
  interval?: Duration;
  channel?: string;
  note?: boolean;
  human?: boolean;
  notify?: boolean;
  timeout?: Duration;
}

export interface RunOptions extends Conditions {
  replace?: boolean;
  nested?: boolean;
}

export interface SendOptions extends Conditions {
  text?: string;
  paste?: boolean;
  key?: string | string[];
  click?: [column: number, row: number];
  scroll?: number;
  enter?: boolean;
}

export interface WaitOptions extends Conditions {
  /** A reply's `cursor`, `"cmd"` or `"start"`. */
  since?: string;
  cmd?: number | "last";
}

export interface PeekOptions extends Cancellable {
  tail?: number;
  maxBytes?: ByteSize;
  since?: string;
  screen?: boolean;
  ansi?: boolean;
  svg?: string;
}

export interface LogOptions extends PatternOptions, OutputBounds, Cancellable {
  cmd?: number | "last";
  /** Such as `"400:460"` or `"400:end"`. */
  range?: string;
  grep?: string;
  context?: number;
  max?: number;
  follow?: boolean;
}
