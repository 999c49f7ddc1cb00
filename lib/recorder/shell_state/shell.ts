import type { Shaper } from "../../shape/shaper.ts";
import { type Dialect, DIALECTS } from "../../shell/dialects.ts";
import { after } from "../../system/time.ts";
import {
  type Effect,
  type Event,
  type Facts,
  type IoCounts,
  type Place,
  shaperModes,
  type ShellState,
} from "./state.ts";
import { step } from "./step.ts";

/** What the kernel and the pane know, read afresh each time. */
export type Probe = Omit<Facts, "now" | "pending" | "queries" | "cutLines" | "isAtEdge">;

export interface ShellOptions {
  shaper: Shaper;
  probe: Probe;
  /** Resolves once tmux has passed on all that was printed before the call. */
  catchUp(): Promise<void>;
  /** Carries out what a step asks of the journal. */
  perform(effect: Exclude<Effect, { type: "clear" | "look" }>): void;
  /** Called after each step. */
  onStep(before: ShellState): void;
}

/** Runs the state machine: it owns the state, the timer and the shaper's modes. */
export class Shell {
  #state: ShellState;
  #timer: { at: number; cancel(): void } | undefined;

  constructor(state: ShellState, readonly options: ShellOptions) {
    this.#state = state;
  }

  get state(): ShellState {
    return this.#state;
  }

  get place(): Place {
    return this.#state.place;
  }

  /** The shell is on its way to a prompt or into a command, and has yet to say which. */
  get owesMark(): boolean {
    return this.place.name === "between" || this.place.name === "submitted";
  }

  get dialect(): Dialect {
    return DIALECTS[this.#state.dialect];
  }

  /** @param known Facts that were read earlier, and would be out of order if they were read now. */
  take(event: Event, known: Partial<Facts> = {}): void {
    const { shaper, perform, onStep } = this.options;
    const before = this.#state;
    const { state, effects } = step(before, {
      ...event,
      facts: new LazyFacts(this.options, known),
    });
    // The old state stands meanwhile, so that a command's last lines settle as its output.
    for (const effect of effects) {
      if (effect.type === "clear") shaper.discardPending();
      else if (effect.type === "look") after(0, () => this.take({ type: "look" }));
      else perform(effect);
    }
    this.#state = state;
    Object.assign(shaper, shaperModes(state));
    if (state.wakeAt !== before.wakeAt) this.#setTimer();
    onStep(before);
  }

  /** A timer that comes too soon is left to look and set the next, which costs less than moving it. */
  #setTimer(): void {
    const at = this.#state.wakeAt;
    if (at === undefined || this.#timer && this.#timer.at <= at) return;
    this.#timer?.cancel();
    this.#timer = { at, cancel: after(at - Date.now(), () => this.#wake(at)) };
  }

  async #wake(at: number): Promise<void> {
    this.#timer = undefined;
    if (this.#state.wakeAt !== at) return this.#setTimer();
    // In this order: a mark that the shell printed before it went to read has then arrived.
    const { shellReads, jobInForeground } = this.options.probe;
    await this.options.catchUp();
    if (this.#state.wakeAt === at) this.take({ type: "timer" }, { shellReads, jobInForeground });
  }
}

/** Reads each fact at most once, and only if the step asks for it. */
class LazyFacts implements Facts {
  readonly now = Date.now();

  constructor(readonly source: ShellOptions, readonly known: Partial<Facts>) {}

  get pending(): string {
    return this.source.shaper.pending;
  }
  get queries(): number {
    return this.source.shaper.queries;
  }
  get cutLines(): number {
    return this.source.shaper.cutLines;
  }
  get isAtEdge(): boolean {
    return this.source.shaper.isAtEdge;
  }
  get lastOutput(): number {
    return this.source.probe.lastOutput;
  }
  get hasJobs(): boolean {
    return this.known.hasJobs ??= this.source.probe.hasJobs;
  }
  get othersHaveTty(): boolean {
    return this.known.othersHaveTty ??= this.source.probe.othersHaveTty;
  }
  get jobInForeground(): boolean {
    return this.known.jobInForeground ??= this.source.probe.jobInForeground;
  }
  get shellIo(): IoCounts {
    return this.source.probe.shellIo;
  }
  get wasReplaced(): boolean {
    return this.source.probe.wasReplaced;
  }
  get shellReads(): boolean {
    return this.known.shellReads ??= this.source.probe.shellReads;
  }
}
