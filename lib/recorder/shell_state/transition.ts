import { type Dialect, DIALECTS } from "../../shell/dialects.ts";
import {
  isBlank,
  linesAfter,
  sharesText,
  type Split,
  splitAtFirstLine,
  splitAtLastLine,
  splitAtText,
  squeeze,
  withoutLine,
  withoutOwnLine,
} from "./echo.ts";
import { type Effect, type Facts, isIdle, type Place, type ShellState } from "./state.ts";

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

  /** Whether a job is known to be there. This is quick to learn, and misses only a silent orphan. */
  readonly isBesideJob = (): boolean => this.state.sharesTty || this.facts.hasJobs;

  /** Whether anything but the shell could have printed at this prompt. */
  readonly isShared = (): boolean => this.isBesideJob() || this.facts.othersHaveTty;

  moveTo(place: Place): void {
    const { state, facts: { now } } = this;
    state.place = place;
    state.since = now;
    const wait = { submitted: HOLD_MS, between: MARK_PATIENCE_MS }[place.name as string];
    state.wakeAt = wait && now + wait;
  }

  journal(lines: readonly string[]): void {
    if (lines.length === 0) return;
    this.effects.push({ type: "journal", lines });
    this.state.hasStrayText ||= isIdle(this.state) && !lines.every(isBlank);
  }

  /** Hands over the held lines, less any echo of our own line. */
  takeHeld(): string[] {
    const { state, dialect, facts, isShared, isBesideJob } = this;
    const lines = [...state.held];
    state.held = [];
    if (state.ownEcho === undefined) return lines;
    // fish draws its line again without the prompt, and so straight after a job's unfinished one.
    const isRedrawShared = (): boolean => !!dialect.editsInPlace && isBesideJob();
    const found = withoutOwnLine(lines, { text: dialect.line, isShared, isRedrawShared });
    const rests = found ?? lines;
    const hasEcho = (at: number): boolean => rests[at] !== lines[at];
    const start = state.ownEcho === "seen" ? 0 : lines.findIndex((_, at) => hasEcho(at));
    if (found) state.ownEcho = "seen";
    // The echo's own are the lines that it leaves empty. If a job's text got in between, and took
    // the place of one, it is the next blank line.
    const blanks = [...rests.keys()].filter((at) =>
      start >= 0 && at >= start && isBlank(rests[at]!)
    );
    const own = [...blanks.filter(hasEcho), ...blanks.filter((at) => !hasEcho(at))]
      .slice(0, Math.max(0, facts.cutLines - state.ownLinesTaken));
    state.ownLinesTaken += own.length;
    return this.withoutShellsBlanks(rests.filter((_, at) => !own.includes(at)));
  }

  /** Blank lines at a prompt are the shell's own, unless something else could have printed them. */
  withoutShellsBlanks(lines: string[]): string[] {
    const hasText = !lines.every(isBlank);
    return hasText || lines.length === 0 || this.state.hasStrayText || this.isBesideJob()
      ? lines
      : [];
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

  /** Journals the lines around an echo, less the one newline that is the echo's own. */
  journalAround(split: Split | undefined, lines: readonly string[]): void {
    const kept = split
      ? [...split.before, ...linesAfter(split)]
      : withoutLine(lines, lines.findLastIndex(isBlank));
    this.journal(this.withoutShellsBlanks(kept));
  }

  /** A nested shell's echo may come in any pieces, so only what is unlike all of it can be a job's. */
  journalUnlessTyped(lines: readonly string[]): void {
    const typed = this.state.offer?.besideJob;
    if (typed) this.journal(lines.filter((line) => !isBlank(line) && !sharesText(line, typed)));
  }

  /** A mark has ended the line that was entered. Journals all else, and returns that line. */
  takeEnteredLine(text: string | undefined): string {
    this.state.held = [...this.state.held, ...this.takePending()];
    const lines = this.takeHeld();
    const split = splitAtLastLine(lines, { text, isShared: this.isShared });
    this.journalAround(split, lines);
    return split?.echo ?? text ?? "";
  }

  /**
   * Before anything is drawn over it, journals a job's unfinished line. One that its job may yet
   * finish is left whole, unless it `isPaintedOver` at the next key.
   */
  keepJobsLastLine({ isPaintedOver = false } = {}): void {
    const { state, facts } = this;
    const isUntyped = state.place.name === "prompt" && state.place.sent === undefined;
    if (!isUntyped || isBlank(facts.pending)) return;
    if (isPaintedOver ? !this.isBesideJob() : !state.sharesTty || facts.hasJobs) return;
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
    let split = splitAtText(lines, { text: sent, isShared: this.isShared, first: true }) ??
      splitAtFirstLine(lines, { isShared });
    this.state.held = split ? [] : lines;
    if (!split) return false;
    // A first line that is no part of what was sent may be the job's.
    if (sent && !squeeze(sent).includes(squeeze(split.echo)) && this.isShared()) {
      split = { ...split, before: [...split.before, split.echo], echo: sent };
    }
    this.journal(this.withoutShellsBlanks(split.before));
    this.beginPersons(split.echo);
    this.journal(linesAfter(split));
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
    state.spoilt = state.hooksRunning = false;
    state.sharesTty = state.hasStrayText = false;
    state.shellDrew = state.jobDrewAt = undefined;
    this.effects.push({ type: "look" });
  }
}
