import type { Batch } from "../../protocol/state.ts";
import type { Pane } from "../pane.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import type { Shell } from "../shell_state/shell.ts";
import type { Store } from "../store.ts";
import type { InputLines } from "./input_lines.ts";
import type { Stroke } from "./strokes.ts";

/** A command that asks for more lines than this is reading a stream, and gets all the rest. */
const MOST_ANSWERS = 16;
const LOOK_MS = 500;
/** Ctrl-C, Ctrl-Z and Ctrl-\ are meant for the command that is running. */
const SIGNAL_KEYS = [3, 26, 28];

type Typist = (strokes: Stroke[]) => Promise<void>;

/**
 * The later lines of a `send` to the shell's prompt. Each is typed once something is there to read
 * it: typed ahead, its echo would pass for output, and nobody could tell when the last had run.
 */
export class Backlog {
  batch: Batch | undefined;
  #hurried = false;
  #fed: Promise<void> = Promise.resolve();

  constructor(
    readonly store: Store,
    readonly parts: { shell: Shell; pane: Pane; questions: QuestionWatch },
  ) {}

  /** @param options `before` is the latest command before the first line. */
  start(lines: InputLines, options: { token: string; before: number; type: Typist }): void {
    const { store } = this;
    const batch: Batch = this.batch = { token: options.token, open: true };
    this.#hurried = false;
    // A write fails only when the pane has gone, which is told as its death.
    this.#fed = this.#feed(lines, options.type).catch(() => {}).then(() => {
      const { lastCommand } = store.state;
      batch.open = false;
      if (lastCommand > options.before) batch.command = lastCommand;
      store.commit();
    });
  }

  /** Types all that is left, so that other input can follow it. */
  flush(): Promise<void> {
    if (this.batch?.open) {
      this.#hurried = true;
      this.store.changes.notify();
    }
    return this.#fed;
  }

  async #feed(lines: InputLines, type: Typist): Promise<void> {
    const { state } = this.store;
    let answers = 0;
    while (lines.nextByte !== undefined) {
      if (!SIGNAL_KEYS.includes(lines.nextByte)) await this.#untilRead();
      if (state.phase === "dead") return;
      answers = state.phase === "idle" ? 0 : answers + 1;
      const all = answers > MOST_ANSWERS || this.#hurried && state.phase !== "idle";
      await type(all ? lines.takeAll() : lines.takeLine());
    }
    await this.#untilShellAnswers();
  }

  /** Waits for the line that was typed at the prompt to start a command or bring a new prompt. */
  async #untilShellAnswers(): Promise<void> {
    const hasAnswered = (): boolean => !this.parts.shell.owesMark;
    while (!await this.store.changes.until(hasAnswered, LOOK_MS) && !this.#hurried);
  }

  async #untilRead(): Promise<void> {
    const { state, changes } = this.store;
    const { questions, pane } = this.parts;
    const mayType = (): boolean =>
      state.phase !== "running" || !!questions.current || this.#hurried;
    while (true) {
      await this.#untilShellAnswers();
      if (mayType()) return;
      if (await changes.until(mayType, LOOK_MS)) continue;
      await questions.refresh();
      // It may listen without ever looking like a prompt.
      if (state.phase === "running" && pane.jobIsListening) return;
    }
  }
}
