import type { Prompt } from "../../protocol/state.ts";
import type { Store } from "../store.ts";

/** Numbers the questions that programs ask. One stays open while a person edits the answer. */
export class Questions {
  #open: { prompt: Prompt; lines: number; command: number } | undefined;
  #lastKind: Prompt["kind"] | undefined;

  constructor(readonly store: Store) {}

  /** The terminal has gone past the open question's line, or its command. */
  get isPast(): boolean {
    const { journal, state } = this.store;
    const open = this.#open;
    return open !== undefined &&
      (journal.end.lines > open.lines || this.#command !== open.command || state.phase === "idle");
  }

  /** Opens a question for this prompt, unless it is the open one. The caller commits. */
  ask(prompt: Prompt): void {
    if (this.#isOpen(prompt)) return;
    const { state, journal } = this.store;
    const command = this.#command;
    const id = (state.question?.id ?? 0) + 1;
    const earlier = state.question?.command === command ? state.question : undefined;
    const question = {
      id,
      command,
      firstOfCommand: earlier?.firstOfCommand ?? id,
      afterSecret: earlier && this.#lastKind === "secret" || undefined,
    };
    state.question = question;
    this.#lastKind = prompt.kind;
    this.#open = { prompt, lines: journal.end.lines, command };
  }

  /** Marks the open question as answered, and says whether there was one. The caller commits. */
  close(): boolean {
    if (!this.#open) return false;
    this.#open = undefined;
    this.store.state.question!.answeredAt = Date.now();
    return true;
  }

  get #command(): number {
    return this.store.state.running.at(-1)?.id ?? 0;
  }

  /** Typing changes a prompt's line, but not a secret's, unless by asterisks. */
  #isOpen({ kind, text }: Prompt): boolean {
    const open = this.#open?.prompt;
    const label = (line: string): string => line.replace(/([*•●▪]+|\[redacted\])_?$/, "").trimEnd();
    return open?.kind === kind && (kind !== "secret" || label(text) === label(open.text));
  }
}
