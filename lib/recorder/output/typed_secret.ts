import { decode, NEWLINE } from "../../system/text.ts";
import type { Redactor } from "./redactor.ts";

/** It leaves out the cursor that a prompt library draws at the end of what has been typed. */
const WORD = /[^\s█]*[\p{L}\d]([^\s█]*[^\s█_])?/gu;

export interface SecretQuestion {
  id: number;
  /** Its text, as it is before anything is typed. */
  shown: string;
  ttyEchoes: boolean;
}

/** Finds what a person types at a prompt that asks for a secret and shows it all the same. */
export class TypedSecret {
  #question: SecretQuestion | undefined;
  #typed = "";

  constructor(readonly redactor: Redactor) {}

  get isAsked(): boolean {
    return this.#question !== undefined;
  }

  ask(question: SecretQuestion): void {
    if (question.id === this.#question?.id) return;
    this.close();
    this.#question = question;
  }

  /** Sees the text that has yet to settle. */
  see(pending: string): void {
    const { shown, ttyEchoes } = this.#question!;
    // A program that draws the echo draws any complaint after it.
    this.#typed = ttyEchoes
      ? pending.startsWith(shown) ? pending.slice(shown.length) : ""
      : pending.match(WORD)?.find((word) => !shown.includes(word)) ?? "";
    this.redactor.setTyping(this.#typed);
  }

  /** Sees the first lines to settle. A paste brings its echo and its end together. */
  seeSettled(lines: Uint8Array): void {
    if (this.#question!.ttyEchoes) this.see(decode(lines.subarray(0, lines.indexOf(NEWLINE))));
  }

  /** The pending text as it was before the typing, so that its question stays the same one. */
  without(pending: string): string {
    const { shown, ttyEchoes } = this.#question ?? {};
    if (this.#typed === "") return pending;
    return ttyEchoes ? shown! : pending.replace(this.#typed, "");
  }

  /** The question is over, and what was typed is its answer. */
  close(): void {
    if (this.#typed) {
      this.redactor.setTyping("");
      this.redactor.addSent(this.#typed);
    }
    this.#question = undefined;
    this.#typed = "";
  }
}
