/** The recorder's socket protocol: a line of JSON for each message. */
import type { ShellKind } from "../shell/kinds.ts";
import type { WireError } from "./wire_error.ts";
import type { Origin, ReadyBefore, Size, TerminalState } from "./state.ts";

export const PROTOCOL = 1;

/** What is typed, in the order of these fields. */
export interface InputStep {
  text?: string;
  keys?: string[];
  click?: [column: number, row: number];
  /** Wheel steps: down if positive. */
  scroll?: number;
  enter?: boolean;
}

export interface Input extends InputStep {
  /** These come before its own fields. */
  steps?: InputStep[];
  paste?: boolean;
  /**
   * A pattern is waiting, and must not match the echo. The recorder then runs `stty` to learn
   * whether there will be one.
   */
  watched?: boolean;
}

/** Input is delivered at most once for each token, and never after `startBy`. */
export interface Delivery {
  token: string;
  startBy: number;
}

/** The journal's end at the moment that input went in. */
export interface InputPosition {
  offset: number;
  pending: string;
  /** The command that was running, or that the input started. */
  command?: number;
  /** More lines are to follow: the token of their `Batch`. */
  batch?: string;
  /** Why some of the input was not typed. */
  shortfall?: string;
}

/** A process that is still running after its terminal was ended. */
export interface Survivor {
  pid: number;
  name: string;
  /** The terminal's folder, if it was left on purpose. */
  daemonOf?: string;
}

export interface Ended {
  survivors: Survivor[];
  /** There is no process table, so the terminal was only hung up. */
  unseen: boolean;
}

/** What a reply has shown its caller: which commands run, and which of them asks for input. */
export interface Shown {
  asking?: number;
  running: number[];
  lastCommand: number;
}

/** What a full-screen program shows. */
export interface FullScreen {
  text: string;
  /** Counted from 1. */
  cursor: { column: number; row: number };
  /** What it showed at the last match or watched input, and the lines of that input. */
  old?: { text: string; typed: string[] };
}

/** Each operation's request and result. */
export interface Operations {
  /** Takes fresh evidence of a prompt before it answers. */
  state: [Record<never, never>, null];
  run: [Delivery & { command: string; nested?: boolean; held?: ReadyBefore }, number];
  send: [Delivery & Input, InputPosition];
  /** A `send` with `steps`. An older recorder refuses this, where it would have left them out. */
  sendSteps: [Delivery & Input, InputPosition];
  choose: [Delivery & { labels: string[]; watched?: boolean }, InputPosition];
  screen: [{ ansi?: boolean }, string];
  fullScreen: [Record<never, never>, FullScreen];
  resize: [Size, null];
  note: [{ text: string }, null];
  /** Records what a reply has reported, so that no later wait reports it again. */
  report: [Partial<TerminalState["reported"]> & { shown?: Shown; screen?: string }, null];
  /** What no file may hold: for a child to inherit, and for `--create` to compare. */
  unstored: [Record<never, never>, Pick<RecorderSpec, "secrets" | "envSums">];
  /** Ends the terminal's processes, from where their pids mean something. */
  end: [{ daemons?: boolean }, Ended];
  /** Stops the pushes to a connection that its client keeps for a later call. */
  unsubscribe: [Record<never, never>, null];
  /** Claims the unread notes. */
  takeNotes: [Record<never, never>, string[]];
}

export type Operation = keyof Operations;

/** What to push after the answer: changes of state, or those and new output too. */
export type Subscription = "state" | "output";

export interface Request {
  protocol: number;
  id: number;
  operation: Operation;
  subscribe?: Subscription;
  args: unknown;
}

/** An answer if it has an id, and else a push. Each carries the whole state. */
export interface Message {
  protocol: number;
  id?: number;
  result?: unknown;
  error?: WireError;
  state?: TerminalState;
}

/** What `new` hands to the recorder, in its environment: it holds secrets, so never on disk. */
export interface RecorderSpec {
  name: string;
  id: string;
  folder: string;
  runDir: string;
  /** A file to touch once the socket is up, for those who watch for new terminals. */
  announceAt: string;
  nonce: string;
  /** The opening of this name that `new` found to be over, if there was one. */
  follows?: string;
  /** The tmux program, and the arguments that pick the terminal's server. */
  tmux: string[];
  /** Exactly one of `shell` and `program` is set. */
  shell?: ShellKind;
  program?: string;
  origin: Origin;
  /** The parent's key. */
  parent?: string;
  cwd: string;
  size: Size;
  maxJournal: number;
  record?: boolean;
  secrets: string[];
  /** A fingerprint of each `NAME=value` that was given to `--env`. */
  envSums: number[];
  /** Sources of prompt evidence to do without. */
  ignoredEvidence: string[];
}
