import type { Command } from "../journal/command_index.ts";
import type { Position } from "../journal/segment.ts";
import type { ProcessId } from "../system/processes.ts";

export type Mode = "hooks" | "sentinel";
export type Phase = "starting" | "idle" | "running" | "dead";

export interface Size {
  columns: number;
  rows: number;
}

export interface Prompt {
  text: string;
  kind: "line" | "secret" | "confirm" | "pager" | "fullscreen";
  /** False when only the wording suggests a prompt. */
  certain: boolean;
  /** The labels of a menu, a toggle or a yes-or-no question, as far as they are in sight. */
  options?: string[];
  /** The one that is selected, or that a bare Enter would give. */
  selected?: string;
  /** Set for a multiple choice: the options whose boxes are ticked. */
  ticked?: string[];
  /** The screen shows that the list has more options. */
  scrolls?: boolean;
}

/** The ports, URLs and files that were ready before a command was typed, each with a fingerprint. */
export type ReadyBefore = Record<string, string>;

export interface RunningCommand extends Command {
  /** The start of its first line. */
  text: string;
  held?: ReadyBefore;
  /** It has been seen at the prompt of a nested shell. */
  isShell?: boolean;
}

/** A stretch of the journal in which output may not have been recorded. */
export interface Gap {
  reason: "recorder-restart" | "disk-full" | "crash";
  from: Position;
  to: Position;
  /** When it began. */
  since: number;
  /** Known only when the text was seen and could not be written. */
  bytes?: number;
}

export interface Note {
  id: number;
  text: string;
}

/** How far a reply got: the end of the settled lines, then the pending text's length and checksum. */
export interface ReadTo {
  offset: number;
  seen: number;
  seenSum: number;
}

/** The latest `send` of several lines to the shell's prompt. */
export interface Batch {
  token: string;
  /** Some of its lines have yet to be typed. */
  open: boolean;
  /** Once it is closed, the last command that it started. */
  command?: number;
}

/** The git work tree that a terminal was opened from, or else that folder. */
export interface Project {
  root: string;
  workTree: boolean;
  /** HOME or `/`, if an MCP server that was started there opened the terminal. */
  via?: string;
  /** That server. */
  server?: ProcessId;
}

/** What a terminal was opened with. It names variables, and never holds their values. */
export interface Settings {
  /** The shell's program. */
  shell: string;
  noRc: boolean;
  size: Size;
  maxJournal: number;
  record: boolean;
  env: string[];
  /** Those that it inherited from its parent too. */
  redact: string[];
}

/** A sandbox that takes its processes along when it ends. */
export interface Confinement {
  name: string;
  /** Its first process. */
  init: ProcessId;
}

/** Whose a terminal is, and how to open it again. Format 1 kept only enough to tell the project. */
export interface Origin {
  /** Its folder's name. */
  key: string;
  /** Missing in a flat set. */
  project?: Project;
  settings?: Settings;
  sandbox?: Confinement;
}

/** What a recorder tells its clients, and leaves in `state.json`. */
export interface TerminalState {
  format: number;
  protocol: number;
  name: string;
  /** This opening of the name. */
  id: string;
  /** Lasts as long as the journal does, over every opening of the name. */
  journalId: string;
  runDir: string;
  mode: Mode;
  /** The terminal runs a program, not a shell. */
  program?: boolean;
  origin?: Origin;
  /** Stored as a key. A client replaces it, and `name`, with the caller's name for that terminal. */
  parent?: string;
  /** The opening of the parent's name that this one was opened from. */
  parentId?: string;
  openedIn: string;
  cwd: string;
  size: Size;
  /** When the recording began, if there is one, and at what size. */
  recording?: { since: number } & Size;
  processes: {
    supervisor: ProcessId;
    recorder: ProcessId;
    pane: ProcessId;
    shell?: ProcessId;
  };
  phase: Phase;
  /** Outermost first. There is more than one only in nested shells. */
  running: RunningCommand[];
  /** The command that ended last. */
  last?: Command;
  /** The shell's or program's, once dead. */
  exitCode?: number;
  /** The outermost command that was running when it died. */
  diedDuring?: number;
  /** Commands up to this one belong to earlier openings of the name. Format 1 doesn't say. */
  commandsBefore?: number;
  lastCommand: number;
  end: Position;
  newestSegment: number;
  /** When it last printed or was sent input. */
  lastActivity: number;
  gaps: Gap[];
  /** Every unread note, after a few that were read. */
  notes: Note[];
  /** The id of the latest of each that a reply has reported, so that no wait reports it twice. */
  reported: {
    command: number;
    prompt: number;
    note: number;
    answer: number;
    text?: ReadTo;
    /** The `lastActivity` of a full screen. */
    drawn?: number;
  };
  /** The commands that callers take to be waiting for input. 0 stands for the rc file. */
  addressees?: number[];
  /** The command of a nested shell that has ended, until the next command starts. */
  endedShell?: string;
  /** The latest question that a program asked. It is open while `prompt` is set. */
  question?: {
    id: number;
    command: number;
    firstOfCommand: number;
    answeredAt?: number;
    /** The question before it, in the same command, asked for a secret. */
    afterSecret?: boolean;
  };

  /** Set by a client that finds the recorder gone for good in the middle of a command. */
  crashed?: boolean;
  /** Set by a client that finds the recorder gone with the sandbox of this name. */
  endedWith?: string;
  /** Set by a client that the live recorder cannot hear. It looks for prompts only when asked. */
  outOfReach?: boolean;
  /** Set by a client that read this from the file, which may be behind the journal. */
  fromFile?: boolean;

  // The rest is known only to a live recorder.
  prompt?: Prompt;
  /** The journal is still its first segment, and has no split line. */
  plainJournal?: boolean;
  /** A program has taken over the screen. */
  fullScreen?: boolean;
  /** That prompt is a nested shell's. */
  atNestedPrompt?: boolean;
  batch?: Batch;
  /** The user's prompt hooks ran after the last command. Once they are done, their output ends here. */
  hooks?: { end?: Position };
  /** The idle shell wants another line of an unfinished command. */
  continuing?: boolean;
  /** Text that follows `end` and has not settled: usually the unfinished line. */
  pending?: string;
  /** Journal offsets, pending text included, of the echo of what `send` typed. */
  echoes?: [from: number, to: number][];
}

export type Status = "idle" | "running" | "awaiting-input" | "dead";

export function statusOf({ phase, prompt }: TerminalState): Status {
  if (phase === "dead" || phase === "idle") return phase;
  return prompt ? "awaiting-input" : "running";
}

export function unreadNotes({ notes, reported }: TerminalState): Note[] {
  return notes.filter((note) => note.id > reported.note);
}

/** The last exit code, unless a command is running. */
export function lastExitCode(state: TerminalState): number | undefined {
  if (state.phase === "idle") return state.last?.exitCode;
  return state.phase === "dead" ? state.exitCode ?? state.last?.exitCode : undefined;
}
