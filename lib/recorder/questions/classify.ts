import type { Prompt } from "../../protocol/state.ts";
import { shellKind } from "../../shell/kinds.ts";
import type { Job } from "./foreground.ts";
import type { TtyModes } from "../../system/tty_modes.ts";
import { wording } from "./wording.ts";

/** Everything that the decision rests on. */
export interface Evidence {
  job: Job;
  /** Missing where `stty` can't be run. */
  tty?: TtyModes;
  midLine: boolean;
  alternateScreen?: boolean;
  cursorHidden?: boolean;
  applicationCursor?: boolean;
  /** The unfinished line, or else the last one. */
  line: string;
  /** The last few lines, as far as they may be part of one question. */
  rows?: string[];
  /** Text was typed at `line`, and none of it shows. */
  unechoed?: boolean;
  /** The command's last question has had input. */
  wasAnswered?: boolean;
  /** A line was sent, and nothing has been printed since: `line` is the old prompt. */
  unanswered?: boolean;
  /** How long nothing has been printed or typed. */
  quietMs: number;
}

/**
 * The quiet that each grade of evidence needs. A program that has a timer set and shows nothing like
 * a question is `ticking`, and has to outlast a slow spinner's frame.
 */
export const QUIET_MS = { blocked: 20, polling: 150, wording: 400, ticking: 1200 } as const;

type Grade = keyof typeof QUIET_MS | undefined;

/** These pass the tty on to something we can't see, and read it whatever goes on there. */
const RELAYS = new Set(
  ("ssh slogin mosh-client telnet docker podman nerdctl kubectl oc lxc incus sudo doas su " +
    "runuser script socat tmux screen asciinema adb").split(" "),
);
const FRAME_ROWS = 5;
const PAGERS = new Set(["less", "more", "most", "pager", "man", "pg"]);

export function isRelay(program: string | undefined): boolean {
  return program !== undefined && RELAYS.has(program.split(":")[0]!);
}

/** Decides whether a program is waiting for input, and for what kind. */
export function classify(evidence: Evidence): Prompt | undefined {
  const grade = gradeOf(evidence);
  if (!grade || evidence.quietMs < QUIET_MS[grade]) return undefined;
  if (evidence.job.drawsElsewhere && !evidence.alternateScreen) {
    const text = `${evidence.job.program} waits for keys, and its output is not on the terminal`;
    return { text, kind: "fullscreen", certain: true };
  }
  const kind = kindOf(evidence);
  const text = evidence.alternateScreen || kind === "fullscreen" ? "" : evidence.line;
  return { text, kind, certain: grade !== "wording" };
}

/** Whether any mode of the tty would make this a prompt. If none would, it needn't be read. */
export function mayBePrompt(evidence: Omit<Evidence, "tty">): boolean {
  return [false, true].some((lineMode) =>
    classify({ ...evidence, tty: { lineMode, echo: false, signals: true } })
  ) || classify(evidence) !== undefined;
}

function gradeOf(evidence: Evidence): Grade {
  const { job, tty, midLine, alternateScreen, line, unanswered } = evidence;
  if (job.drawsElsewhere && !alternateScreen) {
    // Until it listens, what has been typed is still waiting for it.
    return evidence.wasAnswered && job.interest === "none" ? undefined : "polling";
  }
  if (job.interest === "none" || job.supervises && alternateScreen) return undefined;
  if (job.relays || isRelay(job.program)) {
    // Until it takes the tty out of line mode, a question is its own.
    const asksItself = job.interest === "reads" && midLine && tty?.lineMode;
    if (!asksItself) return byModes(evidence) ?? byWording(evidence);
  }
  if (job.interest === "reads" && !job.timed && !job.busy && !job.ticks && !job.serves) {
    // Before 5.2, bash's `read -t` blocks as a plain `read` does, so its time limit can't be seen.
    const mayLoop = shellKind(job.program ?? "") && isRaw(tty) && wording.isAtWork(line);
    const listens = job.threaded && wording.isBanner(line) || mayLoop;
    return listens && !midLine && !alternateScreen ? undefined : "blocked";
  }
  if (job.interest === "reads") return whileReading(evidence);
  if (job.busy) return undefined;
  if (unanswered && !alternateScreen) {
    const waits = job.interest === "polls" && (job.alone || !job.timed);
    return waits && midLine ? "ticking" : undefined;
  }
  if (job.interest === "polls" || isRaw(tty) && (midLine || alternateScreen || job.alone)) {
    return midLine || alternateScreen ? whileDrawn(evidence) : atLineStart(evidence);
  }
  // In line mode, programs ask with a plain read. This one is more likely to be on the network.
  const doubtful = job.interest === "selects" && tty?.lineMode && !wording.isRequest(line);
  return byModes(evidence) ?? (doubtful ? undefined : byWording(evidence));
}

/** It reads the tty, but has a time limit or other work, so it may only be taking shortcut keys. */
function whileReading(evidence: Evidence): Grade {
  const { job, tty, midLine, alternateScreen, line } = evidence;
  if (alternateScreen || midLine && (hidesTyping(tty) || asks(line))) return "polling";
  if (midLine) return wording.isStatus(line) ? undefined : "ticking";
  if (wording.isRequest(line)) return "polling";
  return job.busy || job.ticks || job.serves || wording.isBanner(line) ? undefined : "polling";
}

/** It listens to the tty, with the cursor in the middle of a line or of a screen. */
function whileDrawn(evidence: Evidence): Grade {
  const { job, tty, line } = evidence;
  if (isFullScreen(evidence) || hidesTyping(tty)) return "polling";
  if (!asks(line)) {
    if (wording.isStatus(line)) return undefined;
    return mayTick(job) || job.interest !== "polls" ? "ticking" : "polling";
  }
  return job.interest === "polls" && !mayTick(job) && isRaw(tty) ? "blocked" : "polling";
}

/** It listens to the tty with the cursor at column 0, as a dev server does for its shortcut keys. */
function atLineStart(evidence: Evidence): Grade {
  const { job, tty, line, cursorHidden } = evidence;
  if (isFullScreen(evidence)) return "polling";
  const mayAsk = cursorHidden && isRaw(tty) && !job.serves && !wording.isStatus(line);
  if (mayAsk && asksForSecret(evidence)) return "polling";
  if (wording.isRequest(line)) return job.serves ? undefined : "wording";
  if (!isRaw(tty) || wording.isStatus(line)) return undefined;
  // A menu hides the cursor. A line editor with no prompt, such as bc's, shows only as raw mode.
  if (cursorHidden && !job.serves) return mayTick(job) ? "ticking" : "polling";
  return job.interest === "selects" && job.alone ? "wording" : undefined;
}

function byModes({ job, tty, midLine, unanswered }: Evidence): Grade {
  return hidesTyping(tty) && midLine && !job.busy && !unanswered ? "polling" : undefined;
}

function byWording(evidence: Evidence): Grade {
  const { job, tty, midLine, alternateScreen, cursorHidden, line, rows = [], unanswered } =
    evidence;
  if (job.busy) return undefined;
  if (alternateScreen) return tty?.lineMode ? undefined : "wording";
  if (unanswered) return undefined;
  // A prompt library draws its own cursor, and leaves the real one below the question's frame.
  const frame = cursorHidden && isRaw(tty) && !wording.isStatus(line) ? frameOf(rows) : [];
  return midLine && asks(line) || frame.some(wording.opensQuestion) ? "wording" : undefined;
}

/** Whether a timer may be about to draw a spinner's next frame. */
function mayTick({ timed, limitMs = 0 }: Job): boolean {
  return !!timed && limitMs <= QUIET_MS.ticking;
}

function frameOf(rows: string[]): string[] {
  return rows.filter((row) => row.trim()).slice(-FRAME_ROWS);
}

function asks(line: string): boolean {
  return wording.isQuestion(line) || wording.isPager(line) || wording.isShellPrompt(line);
}

function isRaw(tty: TtyModes | undefined): boolean {
  return tty?.lineMode === false;
}

function hidesTyping(tty: TtyModes | undefined): boolean {
  return tty !== undefined && tty.lineMode && !tty.echo;
}

/** Some programs, such as top, take over the keypad and the cursor but keep to the main screen. */
function isFullScreen(
  { alternateScreen, applicationCursor, cursorHidden, tty }: Evidence,
): boolean {
  return !!(alternateScreen || applicationCursor && cursorHidden && isRaw(tty));
}

function kindOf(evidence: Evidence): Prompt["kind"] {
  const { job, tty, line } = evidence;
  if (PAGERS.has(job.program ?? "")) return "pager";
  if (job.outsider && !tty?.echo) return "secret";
  if (job.hidesInput) return "secret";
  if (isFullScreen(evidence)) return "fullscreen";
  if (hidesTyping(tty)) return "secret";
  if (wording.isConfirm(line)) return "confirm";
  if (wording.isPager(line)) return "pager";
  return asksForSecret(evidence) ? "secret" : "line";
}

/** In raw mode the program does the echoing, so until something is typed only its words can tell. */
function asksForSecret(
  { tty, line, rows = [], cursorHidden, unechoed, unanswered }: Evidence,
): boolean {
  if (tty?.lineMode && tty.echo) return wording.namesSecret(line);
  // What is typed at a REPL may be about a key, and asks for none.
  if (!cursorHidden && wording.followsPrompt(line)) return wording.namesPassword(line);
  if (unechoed && !unanswered && /\p{L}/u.test(line) && asks(line)) return true;
  // Below the question there may be its input, a border and a line of help.
  for (const row of [...frameOf(rows), line].reverse()) {
    if (wording.isOption(row) || wording.isAnswered(row)) return false;
    if (wording.endsInMask(row) || wording.mentionsSecret(row)) return true;
    if (wording.isLabel(row)) return false;
  }
  return false;
}
