import { classify, QUIET_MS } from "./classify.ts";
import type { Foreground } from "./foreground.ts";
import type { TtyModes } from "../../system/tty_modes.ts";
import type { Prompt } from "../../protocol/state.ts";
import { after, sleep } from "../../system/time.ts";
import type { QuestionReader } from "../menus/question_reader.ts";
import { QuietPeriod, type Sources } from "./quiet_period.ts";
import { ReplStep } from "./repl_step.ts";
import { Questions } from "./questions.ts";

export interface QuestionHooks {
  /** Someone is waiting, so a silent program is worth looking at again and again. */
  isWatched(): boolean;
  /** Sees each new prompt before it is committed. */
  onPrompt(prompt: Prompt, foreground: Foreground): void;
  /** Takes over if the program that waits is a shell that has lost our hooks. */
  rehook(foreground: Foreground, tty: TtyModes | undefined): boolean;
}

/** Input that caused no output may still be on its way through the kernel. */
const SILENT_INPUT_MS = 100;
/** Nothing announces a program that starts to wait in silence, or that stops. So we look again. */
const PAUSE_MS = { longest: 5000, atPrompt: 10_000 };
/** Long enough for a waiting program that woke for a timer to be asleep again. */
const SECOND_LOOK_MS = 40;
/** How long one look waits for a hold to end, since a caller may be waiting for that look. */
const HOLD_PATIENCE_MS = 500;

/** Looks for a prompt whenever a command goes quiet, and less often the longer it stays so. */
export class QuestionWatch {
  current: Prompt | undefined;
  lastInput = 0;
  readonly #questions: Questions;
  /** What has been sent since the last output. */
  #silentInput: "keys" | "line" | undefined;
  /** Dropped at any activity, along with the evidence that it holds. */
  #period: QuietPeriod | undefined;
  #cancelTimer: (() => void) | undefined;
  #timerIsSoon = false;
  #looking: Promise<void> | undefined;
  #isTyping = false;
  #hold: Promise<unknown> | undefined;
  /** The latest input, if its end can be known without a quiet. */
  #step: ReplStep | undefined;

  constructor(readonly parts: Sources & { reader: QuestionReader }, readonly hooks: QuestionHooks) {
    this.#questions = new Questions(parts.store);
  }

  /** The tty's modes, if they have been read since the last activity. */
  get tty(): TtyModes | undefined {
    return this.#period?.tty;
  }

  /** The job, if a prompt rests on it. */
  get asker(): Foreground | undefined {
    return this.current && this.#period?.foreground;
  }

  onOutput(): void {
    this.parts.store.state.lastActivity = Date.now();
    this.#silentInput = undefined;
    this.#onActivity(this.#questions.isPast);
    // Deferred, because the rest of this chunk has yet to be taken in.
    if (this.#step) queueMicrotask(() => this.#lookAfterStep());
  }

  onInput(): void {
    this.lastInput = this.parts.store.state.lastActivity = Date.now();
    this.#silentInput = "keys";
    this.#step = undefined;
    this.#onActivity(true);
  }

  /**
   * Reports no prompt until all of some input is in.
   * @param submits The input ends a line.
   */
  async whileTyping(type: () => Promise<void>, submits: boolean): Promise<void> {
    const { current, asker: job, tty, parts: { pane } } = this;
    const step = current && job && ReplStep.at(current, { job, tty });
    const { writes } = pane;
    this.onInput();
    if (submits) this.#silentInput = "line";
    const wasTyping = this.#isTyping;
    this.#isTyping = true;
    try {
      await type();
      if (submits && pane.writes === writes + 1) this.#step = step;
    } finally {
      this.#isTyping = wasTyping;
      this.lastInput = this.parts.store.state.lastActivity = Date.now();
      this.#onActivity(true);
    }
  }

  /** Reports no prompt meanwhile: a nested shell's would pass for that of a command that has ended. */
  holdUntil(caughtUp: Promise<void>): void {
    this.#hold = caughtUp.catch(() => {}).then(() => this.#hold = undefined);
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

  get #mayAsk(): boolean {
    const { phase } = this.parts.store.state;
    return phase === "running" || phase === "starting";
  }

  get #quietMs(): number {
    return Date.now() - this.parts.store.state.lastActivity;
  }

  #onActivity(answers: boolean): void {
    this.#period = undefined;
    this.#set(undefined, answers);
    // In a flood the timer is left alone: when it fires, it finds no quiet and sets itself again.
    if (this.#timerIsSoon) return;
    if (this.#mayAsk) this.#lookIn(QUIET_MS.blocked);
    else this.#stopTimer();
  }

  #stopTimer(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#timerIsSoon = false;
  }

  #lookIn(ms: number): void {
    this.#stopTimer();
    this.#timerIsSoon = ms <= QUIET_MS.blocked;
    this.#cancelTimer = after(ms, () => {
      this.#stopTimer();
      this.refresh();
    });
  }

  async #look(): Promise<void> {
    if (this.#hold && this.#mayAsk) await Promise.race([this.#hold, sleep(HOLD_PATIENCE_MS)]);
    if (!this.#mayAsk || this.#isTyping) return;
    const wanting = (this.#silentInput ? SILENT_INPUT_MS : QUIET_MS.blocked) - this.#quietMs;
    if (wanting > 0) return this.#lookIn(wanting);
    if (this.parts.follower.isBehind || this.#hold) return this.#lookIn(QUIET_MS.blocked);

    const period = this.#period ??= new QuietPeriod(this.parts, this.#silentInput === "line");
    const quietMs = this.#quietMs;
    const prompt = await this.#examine(period, quietMs);
    if (period !== this.#period) return this.#lookIn(Math.max(0, QUIET_MS.blocked - this.#quietMs));
    if (prompt === "moving") return this.#lookIn(pauseAfter(quietMs) / 2);
    this.#set(prompt, !prompt && !!this.current);

    const nextGrade = prompt ? undefined : Object.values(QUIET_MS).find((ms) => ms > quietMs);
    if (nextGrade) this.#lookIn(Math.min(nextGrade - this.#quietMs, 3 * pauseAfter(quietMs)));
    else if (!this.hooks.isWatched()) this.#stopTimer();
    else if (prompt) this.#lookIn(Math.min(PAUSE_MS.atPrompt, 500 + 2 * quietMs));
    else this.#lookIn(pauseAfter(quietMs));
  }

  async #lookAfterStep(): Promise<void> {
    const { follower, reader } = this.parts;
    const step = this.#step;
    if (!step || this.#period || !this.#mayAsk || follower.isBehind) return;
    const period = this.#period = new QuietPeriod(this.parts, false);
    // The prompt may come through a moment before its program is asleep.
    while (
      period === this.#period && follower.shaper.midLine && step.invitesLook(follower.pending)
    ) {
      const evidence = await period.gatherAfter(step);
      if (!evidence) continue;
      const prompt = period === this.#period ? classify(evidence) : undefined;
      if (!prompt || this.hooks.rehook(evidence.job, evidence.tty)) return;
      const whole = await reader.complete(period, prompt, evidence);
      if (period === this.#period) return this.#set(whole, false);
    }
  }

  /** @returns `moving` if the program was seen waiting, but did not stay so. */
  async #examine(period: QuietPeriod, quietMs: number): Promise<Prompt | "moving" | undefined> {
    let evidence = await period.gather(quietMs);
    if (this.current && evidence.job.busy && !classify(evidence)) {
      await sleep(SECOND_LOOK_MS);
      evidence = await period.gather(quietMs);
    }
    const { reader } = this.parts;
    evidence = await reader.withMenu(period, evidence);
    if (period !== this.#period) return undefined;
    const prompt = classify(evidence);
    if ((prompt || evidence.tty) && this.hooks.rehook(evidence.job, evidence.tty)) return undefined;
    if (!prompt || this.current) return prompt && reader.complete(period, prompt, evidence);
    // On a busy machine the program may have answered, or have input coming, that tmux still holds.
    await this.parts.pane.barrier.pass();
    if (period !== this.#period) return "moving";
    const whole = await reader.complete(period, prompt, evidence);
    return period === this.#period && period.stillHolds(evidence) ? whole : "moving";
  }

  #set(prompt: Prompt | undefined, answered: boolean): void {
    const closed = answered && this.#questions.close();
    const { text, kind, certain } = this.current ?? {};
    if (!closed && prompt?.text === text && prompt?.kind === kind && prompt?.certain === certain) {
      return;
    }
    this.current = prompt;
    if (prompt) {
      this.#step = undefined;
      this.#questions.ask(prompt);
      this.hooks.onPrompt(prompt, this.#period!.foreground!);
    }
    this.parts.store.commit();
  }
}

function pauseAfter(quietMs: number): number {
  return Math.min(PAUSE_MS.longest, Math.max(QUIET_MS.blocked, quietMs / 2));
}
