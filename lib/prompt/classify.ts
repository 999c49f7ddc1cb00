import type { Prompt } from "../protocol/state.ts";
import type { Foreground } from "./foreground.ts";
import type { TtyModes } from "./tty_modes.ts";
import { wording } from "./wording.ts";

/** Everything that the decision rests on. */
export interface Evidence {
  foreground: Foreground;
  /** Missing where `stty` can't be run. */
  tty?: TtyModes;
  midLine: boolean;
  alternateScreen: boolean;
  cursorHidden: boolean;
  /** The unfinished line, or else the last one. */
  line: string;
  /** How long nothing has been printed or typed. */
  quietMs: number;
}

/** The quiet that each grade of evidence needs. The middle one outlasts a spinner's frame. */
export const QUIET_MS = { blocked: 20, polling: 150, wording: 400 } as const;

/** These pass the tty on to something we can't see, and poll it whatever goes on there. */
const RELAYS = new Set(
  ("ssh slogin mosh-client telnet docker podman nerdctl kubectl oc lxc incus sudo doas su " +
    "runuser script socat tmux screen asciinema adb").split(" "),
);
const PAGERS = new Set(["less", "more", "most", "pager", "man", "pg"]);

export function isRelay(program: string | undefined): boolean {
  return program !== undefined && RELAYS.has(program.split(":")[0]!);
}

/** Decides whether a program is waiting for input, and for what kind. */
export function classify(evidence: Evidence): Prompt | undefined {
  const grade = gradeOf(evidence);
  if (!grade || evidence.quietMs < QUIET_MS[grade]) return undefined;
  const text = evidence.alternateScreen ? "" : evidence.line;
  return { text, kind: kindOf(evidence), certain: grade !== "wording" };
}

function gradeOf(evidence: Evidence): keyof typeof QUIET_MS | undefined {
  const { foreground: { interest, busy, serves, program }, tty, midLine, line } = evidence;
  const raw = tty?.lineMode === false;
  const drawn = midLine || evidence.alternateScreen;
  if (interest === "none") return undefined;
  // At column 0, a job that also works or serves is only listening for shortcut keys.
  if (interest === "reads") return drawn || !(busy || serves) ? "blocked" : undefined;
  if (busy) return undefined;
  if (hidesTyping(tty) && midLine) return "polling";

  const soundsLikeOne = midLine &&
    (wording.isQuestion(line) || wording.isPager(line) || wording.isShellPrompt(line));
  if (isRelay(program)) return soundsLikeOne || evidence.alternateScreen ? "wording" : undefined;
  if (drawn && (raw || interest === "polls")) return "polling";
  if (interest === "polls" && !serves) {
    // A menu leaves the cursor at column 0, but hides it.
    if (raw && evidence.cursorHidden) return "polling";
    if (/\?\s*$/.test(line) || wording.isConfirm(line)) return "wording";
  }
  return soundsLikeOne || (evidence.alternateScreen && !tty) ? "wording" : undefined;
}

function hidesTyping(tty: TtyModes | undefined): boolean {
  return tty !== undefined && tty.lineMode && !tty.echo;
}

function kindOf({ foreground, tty, alternateScreen, line }: Evidence): Prompt["kind"] {
  if (PAGERS.has(foreground.program ?? "")) return "pager";
  if (alternateScreen) return "fullscreen";
  if (hidesTyping(tty)) return "secret";
  if (wording.isConfirm(line)) return "confirm";
  if (wording.isSecret(line)) return "secret";
  return wording.isPager(line) ? "pager" : "line";
}
