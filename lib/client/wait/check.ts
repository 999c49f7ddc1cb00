import type { Command } from "../../journal/command_index.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Cursor } from "../read/cursor.ts";
import type { Match, ReplyStatus } from "../reply/reply.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** What a condition found. */
export interface CheckResult {
  status: ReplyStatus;
  /** The command whose result this is. */
  command?: Command;
  matched?: Match;
  /** The matching line or screen. */
  text?: string;
  /** Where the next wait should go on from, if that is short of the end. */
  cursor?: Cursor;
  /** Takes what only one waiter can have. False if another was quicker. */
  claim?(): Promise<boolean>;
  /** What `claim` took. */
  notes?: string[];
}

/** How a wait ended on one terminal: what was found, and the state that the reply is made from. */
export type Outcome = CheckResult & { state: TerminalState };

/** Looks at a terminal's state each time it changes, and says whether its condition holds. */
export type Check = (
  state: TerminalState,
  signal: AbortSignal,
) => CheckResult | undefined | Promise<CheckResult | undefined>;

/** Makes a condition's check for one terminal. */
export type MakeCheck = (terminal: TerminalWait) => Check;
