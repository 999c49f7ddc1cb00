import { hasBackgroundJob } from "../../protocol/members.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { KIB } from "../../system/limits.ts";
import { decode } from "../../system/text.ts";
import { firstUnseen } from "../read/cursor.ts";
import type { Check } from "./check.ts";
import { type CpuSample, mayMissWork, sampleCpu, wasIdleBetween } from "./cpu_use.ts";
import type { TerminalWait } from "./terminal_wait.ts";

const DEFAULT_QUIET_MS = 500;
/** Processor time comes in ticks of 10 ms, so a shorter look could not tell little from much. */
const CPU_WINDOW_MS = 200;
/** One listing by Linux's `ps` catches a run of short processes at work about one time in three. */
const EXTRA_LOOKS = 24;
const LOOK_INTERVAL_MS = 5;

/** `--settled`: something unread was printed, then nothing for a while, and the processes rest. */
export function settledCheck(terminal: TerminalWait): Check {
  const { quiet = DEFAULT_QUIET_MS } = terminal.wait.options;
  let earlier: CpuSample | undefined;
  let looks = 0;
  return (state) => {
    if (state.phase === "dead") return undefined;
    if (!terminal.reached(state.lastActivity + Math.max(0, quiet - CPU_WINDOW_MS))) {
      return undefined;
    }
    if (!hasPrinted(terminal, state) || hasResult(terminal, state)) return undefined;
    if (!earlier || earlier.at < state.lastActivity) [earlier, looks] = [sampleCpu(state), 0];
    const due = Math.max(earlier.at + CPU_WINDOW_MS, state.lastActivity + quiet);
    if (!terminal.reached(due)) return undefined;
    const later = sampleCpu(state);
    if (wasIdleBetween(earlier, later)) {
      if (!mayMissWork(earlier, later) || ++looks > EXTRA_LOOKS) return { status: "settled" };
      terminal.reached(Date.now() + LOOK_INTERVAL_MS);
      return undefined;
    }
    [earlier, looks] = [later, 0];
    terminal.reached(later.at + CPU_WINDOW_MS);
    return undefined;
  };
}

/** The echo of what `send` typed doesn't count, and nor do blank lines. */
function hasPrinted(terminal: TerminalWait, state: TerminalState): boolean {
  // What a full-screen program draws never reaches the journal.
  if (state.fullScreen || state.prompt?.kind === "fullscreen" || state.prompt?.kind === "pager") {
    const { fullScreen, reported, lastActivity } = terminal.initial;
    const seenAt = fullScreen ? reported.drawn ?? 0 : lastActivity;
    if (terminal.origin !== "wait" || state.lastActivity > seenAt) return true;
  }
  const view = terminal.view(state);
  const echoEnds = (state.echoes ?? []).map(([, end]) => end);
  const commandStart = state.running.at(-1)?.start.offset ?? 0;
  const from = Math.max(firstUnseen(terminal.unread, view), commandStart, ...echoEnds);
  const to = view.end.offset;
  return to - from > 4 * KIB || from < to && decode(view.read(from, to)).trim() !== "";
}

/** The wait is about to end with the command's result, which says more. */
function hasResult(terminal: TerminalWait, state: TerminalState): boolean {
  const command = terminal.ended(state, terminal.watched);
  if (!command) return false;
  const { conditions, options } = terminal.wait;
  return command.exitCode !== 0 || !!options.done ||
    conditions.every(({ subject }) => subject === "text") &&
      !hasBackgroundJob({ folder: terminal.link.folder, state });
}
