import type { Stroke } from "./delivery/strokes.ts";
import type { Batch } from "../protocol/state.ts";
import type { InputLines } from "./input_lines.ts";
import type { InputParts } from "./parts.ts";
import type { ShellPrompt } from "./shell_prompt.ts";

/** A command that asks for more lines than this is reading a stream, and gets all the rest. */
const MOST_ANSWERS = 16;
const LOOK_MS = 500;
/** Ctrl-C, Ctrl-Z and Ctrl-\ are meant for the command that is running. */
const SIGNAL_KEYS = [3, 26, 28];

export interface Typist {
  shellPrompt: ShellPrompt;
  type(strokes: Stroke[]): Promise<void>;
}

/**
 * The later lines of a `send` to the shell's prompt. Each is typed once something is there to read
 * it: typed ahead, its echo would pass for output, and nobody could tell when the last had run.
 */
export class Backlog {
  #hurried = false;
  #fed: Promise<void> = Promise.resolve();

  constructor(readonly parts: InputParts, readonly typist: Typist) {}

  /** @param before The latest command before the first line. */
  start(lines: InputLines, { token, before }: { token: string; before: number }): void {
    const { store, shell } = this.parts;
    const batch: Batch = shell.batch = { token, open: true };
    this.#hurried = false;
    // A write fails only when the pane has gone, which is told as its death.
    this.#fed = this.#feed(lines).catch(() => {}).then(() => {
      const { lastCommand } = store.state;
      batch.open = false;
      if (lastCommand > before) batch.command = lastCommand;
      store.commit();
    });
  }

  /** Types all that is left, so that other input can follow it. */
  flush(): Promise<void> {
    if (this.parts.shell.batch?.open) {
      this.#hurried = true;
      this.parts.store.changes.notify();
    }
    return this.#fed;
  }

  async #feed(lines: InputLines): Promise<void> {
    const { state } = this.parts.store;
    let answers = 0;
    while (lines.nextByte !== undefined) {
      if (!SIGNAL_KEYS.includes(lines.nextByte)) await this.#untilRead();
      if (state.phase === "dead") return;
      answers = state.phase === "idle" ? 0 : answers + 1;
      const all = answers > MOST_ANSWERS || this.#hurried && state.phase !== "idle";
      await this.typist.type(all ? lines.takeAll() : lines.takeLine());
    }
    await this.#untilShellAnswers();
  }

  /** Waits for the line that was typed at the prompt to start a command or bring a new prompt. */
  async #untilShellAnswers(): Promise<void> {
    const { store: { state }, shell } = this.parts;
    while (state.phase === "idle" && !shell.ready) {
      await this.typist.shellPrompt.reach(Date.now() + LOOK_MS);
      if (this.#hurried) return;
    }
  }

  async #untilRead(): Promise<void> {
    const { store: { state, changes }, prompts, pane } = this.parts;
    const mayType = (): boolean => state.phase !== "running" || !!prompts.current || this.#hurried;
    while (true) {
      await this.#untilShellAnswers();
      if (mayType()) return;
      if (await changes.until(mayType, LOOK_MS)) continue;
      await prompts.refresh();
      // It may listen without ever looking like a prompt.
      if (state.phase === "running" && pane.jobIsListening) return;
    }
  }
}
