/**
 * The command line's flags in camel case, typed from each command's record. docs/reference.md says
 * what each does. An option is written out here only for its comment, or if its type differs.
 */
import type { OPEN_FLAGS, STEP_FLAGS } from "../../commands/flags/table.ts";
import type { record as log } from "../../commands/log.ts";
import type { record as open } from "../../commands/new.ts";
import type { record as peek } from "../../commands/peek.ts";
import type { record as run } from "../../commands/run.ts";
import type { record as send } from "../../commands/send.ts";
import type { record as wait } from "../../commands/wait.ts";
import type { Options, OptionsOf } from "./flag_types.ts";

export type { ByteSize, Duration } from "./flag_types.ts";

type SetupFlag = (typeof OPEN_FLAGS)[number];

export interface Cancellable {
  /** Ends the call, and never the command that it is about. */
  signal?: AbortSignal;
}

/** How a terminal is set up. */
export interface Setup extends Options<Exclude<SetupFlag, "env">> {
  env?: Record<string, string>;
  /** Such as `"80x24"`. */
  size?: string;
  /** Names of variables whose values are masked in everything stored. */
  redact?: string[];
}

export interface OpenOptions
  extends OptionsOf<typeof open, SetupFlag | "program">, Setup, Cancellable {
  /** A command line to run in place of a shell. */
  cmd?: string;
}

/** The most output to return: first lines, last lines and bytes. */
export type OutputBounds = Options<"head" | "tail" | "maxBytes">;

/** How patterns are read: literally, or with case folded. */
export type PatternOptions = Options<"fixed" | "ignoreCase">;

/** What to wait for. Conditions race, and patterns are RE2. */
export interface Conditions extends OptionsOf<typeof wait, "since" | "cmd" | "all">, Cancellable {}

export interface RunOptions extends OptionsOf<typeof run, SetupFlag | "create">, Cancellable {}

/** One of `text`, `key`, `click` and `scroll`, and then Enter if `enter` is set. */
export type InputStep = Options<(typeof STEP_FLAGS)[number] | "enter">;

export interface SendOptions extends OptionsOf<typeof send>, Cancellable {
  /** Steps to type in this order, in place of `text`, `key`, `click` and `scroll`. */
  input?: InputStep[];
}

export interface WaitOptions extends OptionsOf<typeof wait, "all">, Cancellable {
  /** A reply's `cursor`, `"cmd"` or `"start"`. */
  since?: string;
}

export interface PeekOptions extends OptionsOf<typeof peek>, Cancellable {}

export interface LogOptions extends OptionsOf<typeof log, "cmds">, Cancellable {
  /** Such as `"400:460"` or `"400:end"`. */
  range?: string;
}
