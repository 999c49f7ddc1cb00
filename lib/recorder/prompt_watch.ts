import { classify, QUIET_MS } from "../prompt/classify.ts";
import type { Foreground } from "../prompt/foreground.ts";
import { type TtyModes, ttyModes } from "../prompt/tty_modes.ts";
import type { Prompt } from "../protocol/state.ts";
import { after } from "../system/time.ts";
import type { Parts } from "./shell_watch.ts";

export interface PromptHooks {
  /** Someone is waiting, so a silent program is worth looking at again and again. */
  isWatched(): boolean;
  /** Takes over if the program that waits is a shell that has lost our hooks. */
  rehook(foreground: Foreground, tty: TtyModes | undefined): boolean;
}

/** Input that caused no output may not have arrived yet: the program would look still blocked. */
const SILENT_INPUT_MS = 200;
const LONGEST_PAUSE_MS = 5000;
const PROMPT_CHARACTERS = 300;

/** Looks for a prompt whenever a command goes quiet, and less often the longer it stays so. */
export class PromptWatch {
  current: Prompt | undefined;
  /** The tty's modes when a program was last seen waiting, until the next activity. */
  tty: TtyModes | undefined;
  lastInput = 0;
  #lastOutput = 0;
  /** Counts activity, so that evidence that it has outdated is dropped. */
  #activity = 0;
  #cancelTimer: (() => void) | undefined;
  #timerIsSoon = false;
  #looking: Promise<void> | undefined;
  /** The open question, which stays open while a person edits the answer. */
  #asked: { prompt: Prompt; lines: number; command: number } | undefined;

  constructor(readonly parts: Parts, readonly hooks: PromptHooks) {}

  onOutput(): void {
    this.#lastOutput = this.parts.store.state.lastActivity = Date.now();
    const { journal, state } = this.parts.store;
    const asked = this.#asked;
    const movedOn = asked && (journal.end.lines > asked.lines || this.#command !== asked.command);
    if (movedOn || state.phase === "idle" && asked) this.#answered();
    this.#onActivity();
  }

  onInput(): void {
    this.lastInput = this.parts.store.state.lastActivity = Date.now();
    this.#answered();
    this.#onActivity();
  }

  /** Takes fresh evidence, and goes on taking it for as long as anyone watches. */
  async refresh(): Promise<Prompt | undefined> {
    await (this.#looking ??= this.#look().finally(() => this.#looking = undefined));
    return this.current;
  }

  /** Makes sure that a quiet command is being looked at. */
  resume(): void {
    if (!this.#cancelTimer && !this.#looking && this.#mayAsk) this.#lookIn(0);
  }

  get #command(): number {
    return this.parts.store.state.running.at(-1)?.id ?? 0;
  }

  get #mayAsk(): boolean {
    const { phase } = this.parts.store.state;
    return phase === "running" || phase === "starting";
  }

  #onActivity(): void {
    this.#activity++;
    this.tty = undefined;
    this.#set(undefined);
    // In a flood the timer is left alone: when it fires, it finds no quiet and sets itself again.
    if (this.#mayAsk && !this.#timerIsSoon) this.#lookIn(QUIET_MS.blocked);
  }

  #lookIn(ms: number): void {
    this.#cancelTimer?.();
    this.#timerIsSoon = ms <= QUIET_MS.blocked;
    this.#cancelTimer = after(ms, () => {
      this.#cancelTimer = undefined;
      this.#timerIsSoon = false;
      this.refresh();
    });
  }

  async #look(): Promise<void> {
    if (!this.#mayAsk) return;
    const unanswered = this.lastInput > this.#lastOutput;
    const quietMs = (): number => Date.now() - this.parts.store.state.lastActivity;
    const needed = unanswered ? SILENT_INPUT_MS : QUIET_MS.blocked;
    if (quietMs() < needed) return this.#lookIn(needed - quietMs());

    const activity = this.#activity;
    const prompt = await this.#examine(quietMs());
    if (activity !== this.#activity) return this.#lookIn(QUIET_MS.blocked);
    if (!prompt && this.current) this.#answered();
    this.#set(prompt);

    const quiet = quietMs();
    const threshold = Object.values(QUIET_MS).find((ms) => ms > quiet);
    const pause = Math.min(LONGEST_PAUSE_MS, Math.max(QUIET_MS.blocked, quiet / 3));
    if (threshold && !prompt) this.#lookIn(Math.min(threshold - quiet, 2 * pause));
    else if (this.hooks.isWatched()) this.#lookIn(prompt ? Math.max(pause, 500) : pause);
  }

  async #examine(quietMs: number): Promise<Prompt | undefined> {
    const { pane, transcript } = this.parts;
    const { shaper } = transcript;
    const foreground = pane.foreground();
    if (foreground.interest === "none") return undefined;
    const activity = this.#activity;
    // Modes rarely change without output, and reading them costs a process.
    const stale = !this.tty || quietMs < QUIET_MS.wording * 2 || foreground.interest === "reads";
    const tty = stale ? await ttyModes(pane.tty) : this.tty;
    if (activity !== this.#activity || this.hooks.rehook(foreground, tty)) return undefined;
    this.tty = tty;
    const line = transcript.pending.split("\n").findLast((text) => text.trim() !== "");
    const { alternateScreen, cursorHidden } = shaper.modes;
    const ownOutput = this.parts.store.journal.end.offset > this.#outputStart;
    return classify({
      foreground,
      tty,
      midLine: shaper.midLine,
      alternateScreen,
      cursorHidden,
      line: (line ?? (ownOutput ? transcript.lastLine : "")).slice(-PROMPT_CHARACTERS)
        .toWellFormed(),
      quietMs,
    });
  }

  get #outputStart(): number {
    return this.parts.store.state.running.at(-1)?.start.offset ?? 0;
  }

  #set(prompt: Prompt | undefined): void {
    const { store } = this.parts;
    const before = this.current;
    if (prompt?.text === before?.text && prompt?.kind === before?.kind) {
      if (prompt?.certain === before?.certain) return;
    }
    this.current = prompt;
    if (prompt && !this.#isStillAsked(prompt)) {
      const { question: last } = store.state;
      const command = this.#command;
      const id = (last?.id ?? 0) + 1;
      const firstOfCommand = last?.command === command ? last.firstOfCommand : id;
      store.state.question = { id, command, firstOfCommand };
      this.#asked = { prompt, lines: store.journal.end.lines, command };
    }
    store.commit();
  }

  /** Typing changes a prompt's line, but not a secret's, unless by asterisks. */
  #isStillAsked({ kind, text }: Prompt): boolean {
    const asked = this.#asked?.prompt;
    return asked?.kind === kind &&
      (kind !== "secret" || text.replace(/[*•●]+$/, "") === asked.text.replace(/[*•●]+$/, ""));
  }

  #answered(): void {
    const { store } = this.parts;
    if (!this.#asked) return;
    this.#asked = undefined;
    store.state.question!.answeredAt = Date.now();
    if (!this.current) store.commit();
  }
}
