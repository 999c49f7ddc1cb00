import { type Dialect, DIALECTS } from "../../shell/dialects.ts";
import {
  isBlank,
  type Split,
  splitAtFirstLine,
  splitAtLastLine,
  splitAtText,
  withoutOwnLine,
} from "./echo.ts";
import type { Effect, Facts, Place, ShellState } from "./state.ts";

/** How long a line at the prompt waits for the mark that would make it an echo. */
export const HOLD_MS = 40;
/** How long the shell may be silent, with a mark due, before the kernel's word is taken instead. */
export const MARK_PATIENCE_MS = 300;

/** One step in the making: a copy of the state, its effects so far, and the moves that events share. */
export class Transition {
  readonly state: ShellState;
  readonly effects: Effect[] = [];

  constructor(before: ShellState, readonly facts: Facts) {
    this.state = { ...before };
  }

  get dialect(): Dialect {
    return DIALECTS[this.state.dialect];
  }

  /** Whether anything but the shell could have printed at this prompt. */
  readonly isShared = (): boolean =>
    this.state.sharesTty || this.facts.hasJobs || this.facts.othersHaveTty;

  moveTo(place: Place): void {
    const { state, facts: { now } } = this;
    state.place = place;
    state.since = now;
    const wait = { submitted: HOLD_MS, between: MARK_PATIENCE_MS }[place.name as string];
    state.wakeAt = wait && now + wait;
  }

  journal(lines: readonly string[]): void {
    if (lines.length > 0) this.effects.push({ type: "journal", lines });
  }

  /** Hands over the held lines, less any echo of our own line. */
  takeHeld(): string[] {
    const { state, dialect, isShared } = this;
    const lines = [...state.held];
    state.held = [];
    if (state.ownEcho === undefined) return lines;
    const others = withoutOwnLine(lines, { text: dialect.line, isShared });
    if (others) state.ownEcho = "seen";
    // A blank line here is far likelier the echo's own end than a job's.
    return (others ?? lines).filter((line) => !isBlank(line));
  }

  /** Hands over the text that has not settled, which the shaper then forgets. */
  takePending(): string[] {
    const { pending } = this.facts;
    this.effects.push({ type: "clear" });
    return isBlank(pending) ? [] : this.withoutTrimmings(pending.trimEnd().split("\n"));
  }

  /** Leaves out what the shell itself draws around a prompt, beyond the reach of our marks. */
  withoutTrimmings(lines: string[]): string[] {
    const { ellipsis } = this.dialect;
    // zsh and fish fill a row with spaces before each prompt, and a job's line can land on it.
    return lines.map((line) => line.endsWith("   ") ? line.trimEnd() : line)
      .filter((line) => line !== ellipsis);
  }

  /** Journals the lines around an echo. A blank one there is far likelier the echo's own end. */
  journalAround(split: Split | undefined, lines: readonly string[]): void {
    const kept = split ? [...split.before, ...split.after] : lines;
    this.journal(kept.filter((line) => !isBlank(line)));
  }

  /** A mark has ended the line that was entered. Journals all else, and returns that line. */
  takeEnteredLine(text: string | undefined): string {
    this.state.held = [...this.state.held, ...this.takePending()];
    const lines = this.takeHeld();
    const split = splitAtLastLine(lines, { text, isShared: this.isShared });
    this.journalAround(split, lines);
    return split?.echo ?? text ?? "";
  }

  /** Before anything is drawn over it, journals the unfinished line of a job that has gone. */
  keepJobsLastLine(): void {
    const { state, facts } = this;
    const isUntyped = state.place.name === "prompt" && state.place.sent === undefined;
    if (!isUntyped || !state.sharesTty || isBlank(facts.pending) || facts.hasJobs) return;
    this.journal([...this.takeHeld(), ...this.takePending()]);
  }

  /** Starts a command that no `run` gave. `text` is its last line, or all of it. */
  beginPersons(text: string, earlierLines = this.state.earlierLines): void {
    this.effects.push({ type: "begin", text: [...earlierLines, text].join("\n").trim() });
    this.enterCommand();
  }

  enterCommand(): void {
    this.moveTo({ name: "running" });
    const { state } = this;
    state.queriesBefore = this.facts.queries;
    state.earlierLines = [];
    state.drawing = undefined;
    state.ownEcho = undefined;
    state.typingBlind =
      state.hooksRunning =
      state.promptBreak =
        false;
  }

  /** Starts a command that no mark announced, if the line at the prompt can be found. */
  beginUnmarked(sent: string | undefined): boolean {
    const lines = this.takeHeld();
    // With `send` as witness that a line was entered, it is taken to come first even beside a job.
    const isShared = sent === undefined ? this.isShared : () => false;
    const split = splitAtText(lines, { text: sent, isShared: this.isShared, first: true }) ??
      splitAtFirstLine(lines, { isShared });
    this.state.held = split ? [] : lines;
    if (!split) return false;
    this.journal(split.before.filter((line) => !isBlank(line)));
    this.beginPersons(split.echo);
    this.journal(split.after);
    return true;
  }

  /** Ends every running command, or the shell's start. */
  finish(code: number | undefined): void {
    const { state } = this;
    this.effects.push({ type: "finish", code, depth: 0 });
    this.journal(state.news);
    state.news = state.levels = [];
    state.lastCode = code ?? 0;
    state.typingBlind = false;
    if (state.drawing === "caption") state.drawing = undefined;
    // A program that crashed or was stopped may have left the tty in any mode.
    state.spoilt = !!this.dialect.trustsTty && (code === undefined || code > 128) ||
      // The answer may lie unread, and leave the line editor in the middle of a key.
      this.facts.queries !== state.queriesBefore;
    this.moveTo({ name: "between" });
  }

  arriveAtPrompt(line: "clean" | "dirty" | "continuing"): void {
    const { state } = this;
    this.moveTo({ name: "prompt", line: line === "clean" && state.spoilt ? "dirty" : line });
    state.prompts++;
    state.ownEcho = state.offer && state.ownEcho && "due";
    state.spoilt = state.hooksRunning = state.sharesTty = false;
    this.effects.push({ type: "look" });
  }
}
