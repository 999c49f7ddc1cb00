/** What the recorder knows of its shell. Only `step` makes a new one. */
import { type DialectName, DIALECTS } from "../../shell/dialects.ts";
import type { Mark } from "../../shell/marks.ts";

export type Place =
  | { name: "starting" }
  /** The last line is over, and the next prompt has yet to be drawn. */
  | { name: "between" }
  /**
   * A `dirty` line may hold something that our keys won't clear. A `continuing` one is a later line
   * of an unfinished command. `sent` is what `send` has typed on it.
   */
  | { name: "prompt"; line: "clean" | "dirty" | "continuing"; sent?: string }
  /** The shell was given a line or an interrupt, and has yet to say what it made of it. */
  | { name: "submitted"; by: "us" | "person" | "interrupt"; sent?: string }
  | { name: "running" }
  | { name: "dead" };

/** A new first or later line's prompt, any other part of a prompt, or our caption. */
type Drawing = "prompt" | "continuation" | "repaint" | "caption";

/** How many calls of each kind the shell has made, where the kernel says. */
export interface IoCounts {
  reads?: number;
  writes?: number;
}

export interface Offer {
  serial: number;
  nested: boolean;
  /** What is typed into a nested shell, if a job is known to print there. */
  besideJob?: string;
}

export interface ShellState {
  dialect: DialectName;
  place: Place;
  /** When it came to that place. */
  since: number;
  /** When the timer is due, if one is wanted. */
  wakeAt?: number;
  /** Counts new prompts, as against repainted ones. */
  prompts: number;
  lastCode: number;
  /** The command that `run` has offered, until it starts or is withdrawn. */
  offer?: Offer;
  /** For each nested command that is running, outermost first, which far shell runs it. */
  levels: readonly string[];

  /** Lines that have settled at the prompt. A mark may yet show that one was an echo. */
  held: readonly string[];
  heldSince: number;
  /** The earlier lines of a command that is still being typed. */
  earlierLines: readonly string[];
  /** Our fixed line has been typed. Once its echo has been seen, the last line need not be that. */
  ownEcho?: "due" | "seen";
  /** That echo makes one line, and one more for each cut. It is all gone when this is `cutLines`. */
  ownLinesTaken: number;
  /** A job could print as this prompt came up, so text at it need not be typing. */
  sharesTty: boolean;
  /** Text has come outside any command since the last prompt. Its job may be gone by now. */
  hasStrayText: boolean;
  /** The shell's counts when it was last seen to have written at this prompt, and when that was. */
  shellDrew?: IoCounts & { at: number };
  /** When something else last printed since then. */
  jobDrewAt?: number;
  /** The tty or the line editor may be in any state when the next prompt comes. */
  spoilt: boolean;
  /** The count of queries when the command began. */
  queriesBefore: number;
  /** News of jobs that failed, for when the command has ended. */
  news: readonly string[];
  /** The user's prompt hooks are running after a command. */
  hooksRunning: boolean;

  /** What the shell is drawing that is no output. */
  drawing?: Drawing;
  /** A prompt whose last row is still to come, in a write of its own. */
  unfinishedPrompt?: Drawing;
  /** The next newline ends a row of the prompt. */
  promptBreak: boolean;
  /** We are typing into a shell that has no hooks, so no mark will tell of the echo. */
  typingBlind: boolean;
}

/** What the screen and the kernel say as an event comes. Each is read only if it is needed. */
export interface Facts {
  now: number;
  /** The text that has not settled into a line. */
  pending: string;
  /** How many times the terminal has been asked something, which it answers on the input. */
  queries: number;
  /** The shaper's count of lines that a carriage return has ended, with no newline of their own. */
  cutLines: number;
  /** What was drawn last has filled its row. */
  isAtEdge: boolean;
  /** When the pane last printed. */
  lastOutput: number;
  /** A child of the shell's could print. */
  hasJobs: boolean;
  /** So could some other process, such as an orphan. This one takes milliseconds. */
  othersHaveTty: boolean;
  jobInForeground: boolean;
  shellIo: IoCounts;
  /** The shell that said hello has used `exec`. */
  wasReplaced: boolean;
  /** The shell itself is waiting for the tty, or it can't be told that it isn't. */
  shellReads: boolean;
}

export type Input =
  /** Our fixed line, or for a nested shell the command's own lines. */
  | { kind: "offer" } & Offer
  /** The offer is off. */
  | { kind: "withdrawal" }
  /** What `send` types at the prompt. */
  | { kind: "keys"; text: string; submits: boolean }
  | { kind: "interrupt" }
  /** The line that loads our hooks into a new shell. */
  | { kind: "rehook" };

export type Event =
  | { type: "mark"; mark: Mark }
  | { type: "lines"; lines: string[] }
  /** Bytes are about to be shaped, at a prompt that `isContested`. */
  | { type: "bytes" }
  | { type: "input"; input: Input }
  | { type: "timer" }
  /** The answer to a `look` effect. */
  | { type: "look" }
  /** The shell's news of a job that failed. */
  | { type: "news"; lines: string[] }
  /** A restarted recorder has found the command over, and its mark is lost. */
  | { type: "missed-end"; code: number | undefined }
  | { type: "death"; code: number | undefined };

export type Effect =
  | { type: "journal"; lines: readonly string[] }
  /** Forget the pending text. */
  | { type: "clear" }
  /** Start the offered command. */
  | { type: "begin-offer" }
  /** Start a person's command. Text from the screen may hold a secret in pieces. */
  | { type: "begin"; text: string }
  /** End commands, innermost first, until `depth` are left. */
  | { type: "finish"; code: number | undefined; depth: number }
  /** Send a `look` event soon, but after any reply that reading /proc would delay. */
  | { type: "look" };

export function initialState(
  known: Pick<ShellState, "dialect" | "place" | "since"> & Partial<ShellState>,
): ShellState {
  return {
    prompts: 0,
    lastCode: 0,
    levels: [],
    held: [],
    heldSince: 0,
    earlierLines: [],
    ownLinesTaken: 0,
    sharesTty: false,
    hasStrayText: false,
    spoilt: false,
    queriesBefore: 0,
    news: [],
    hooksRunning: false,
    promptBreak: false,
    typingBlind: false,
    ...known,
  };
}

/** No command is running, and the shell has finished starting. */
export function isIdle({ place: { name } }: ShellState): boolean {
  return name === "between" || name === "prompt" || name === "submitted";
}

/** A job and the shell's line editor may both be drawing on the same row. */
export function isContested({ place, sharesTty, dialect }: ShellState): boolean {
  const isEditing = place.name === "prompt" || place.name === "submitted" && place.by !== "us";
  return isEditing && sharesTty && !DIALECTS[dialect].trustsTty;
}

/** Where settled lines go. A command's go straight to the journal, which keeps a flood cheap. */
export function routeOf(state: ShellState): "journal" | "step" | "nowhere" {
  if (state.typingBlind) return state.offer?.besideJob ? "step" : "nowhere";
  return isIdle(state) ? "step" : "journal";
}

export interface ShaperModes {
  hidden: boolean;
  muted: boolean;
  flat: boolean;
  editing: boolean;
}

export function shaperModes(state: ShellState): ShaperModes {
  const { place, drawing, dialect, sharesTty, hooksRunning } = state;
  const clearsRow = place.name === "between" && sharesTty && !hooksRunning && !drawing;
  const atPrompt = place.name === "prompt" || place.name === "submitted";
  return {
    hidden: drawing !== undefined && drawing !== "caption",
    muted: drawing === "caption",
    // A line editor would overwrite a job's text, as it redraws or clears a row for its prompt.
    flat: clearsRow || place.name === "submitted" && place.by === "us",
    editing: atPrompt && !!DIALECTS[dialect].editsInPlace,
  };
}
