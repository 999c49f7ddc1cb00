import { byteLength, decode } from "../../system/text.ts";

type Span = [from: number, to: number];

const KEPT_SPANS = 256;
/** Less may be a command key, which is never echoed. */
const SHORTEST_WORD = 3;
/** Input that is typed ahead is echoed behind a prompt that came later. */
const NOTHING_OR_PROMPT = /(^|[>$#%)❯])\s*$/;

/** Finds the echo of sent text in the output, so that pattern waits can pass over it. */
export class SentEchoes {
  readonly #spans: Span[] = [];
  /** Lines still to be echoed, last first. */
  #expected: string[] = [];
  #byTty = false;
  /** No line of it has been echoed yet. */
  #isFirst = false;
  /** Text that was on the line before the input, and so can't be its echo. */
  #before = "";

  get expecting(): boolean {
    return this.#expected.length > 0;
  }

  /**
   * @param options `byTty`: the tty itself echoes, so the echo will come whatever is printed first.
   * Otherwise it is up to the program, and a line editor that echoes does so before anything else.
   */
  expect(text: string, { byTty, before }: { byTty: boolean; before: string }): void {
    this.#expected = text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean).reverse();
    this.#byTty = byTty;
    this.#isFirst = true;
    this.#before = before.trimEnd();
  }

  /** Whether a word was typed at this line, and the line is as it was. */
  isUnechoedAt(line: string): boolean {
    return this.#isFirst && (this.#expected.at(-1) ?? "").length >= SHORTEST_WORD &&
      line.trimEnd() === this.#before;
  }

  forget(): void {
    this.#expected = [];
  }

  /** Looks through lines that are about to be appended at `offset`. */
  observe(bytes: Uint8Array, offset: number): void {
    for (const line of decode(bytes).slice(0, -1).split("\n")) {
      const length = this.#echoLength(line);
      if (length > 0) {
        this.#before = "";
        this.#add([offset, offset + length]);
        this.#expected.pop();
        this.#isFirst = false;
      } else if (this.#isFirst && !this.#byTty && !this.#makesRoom(line)) this.forget();
      if (!this.expecting) return;
      offset += byteLength(line) + 1;
    }
  }

  /** The echoes so far, with the part of one that is in the pending text at `offset`. */
  spans(pending: string, offset: number): Span[] | undefined {
    const spans = [...this.#spans];
    // A line editor may hold several lines of input in view, unsettled.
    let left = this.#expected.length;
    for (const line of left > 0 ? pending.split("\n") : []) {
      const expected = this.#expected[left - 1];
      if (expected === undefined) break;
      const isFirst = this.#isFirst && left === this.#expected.length;
      const length = this.#echoLength(line, expected, isFirst);
      if (length > 0) left--;
      const end = length || (this.#endsInPartOf(line, expected, isFirst) ? byteLength(line) : 0);
      if (end > 0) spans.push([offset, offset + end]);
      offset += byteLength(line) + 1;
    }
    return spans.length > 0 ? spans : undefined;
  }

  /** An editor may move down from its prompt before it draws input of several lines. */
  #makesRoom(line: string): boolean {
    return this.#expected.length > 1 && this.#before.startsWith(line.trimEnd());
  }

  #echoLength(line: string, expected = this.#expected.at(-1)!, isFirst = this.#isFirst): number {
    const from = line.startsWith(this.#before) ? this.#before.length : 0;
    const at = line.indexOf(expected, from);
    if (at < 0) return 0;
    // A program that echoes nothing may still quote its input, as in "got: hello".
    const isQuoted = !this.#byTty && isFirst && line.startsWith(this.#before) &&
      !NOTHING_OR_PROMPT.test(line.slice(from, at));
    return isQuoted ? 0 : byteLength(line.slice(0, at + expected.length));
  }

  #endsInPartOf(line: string, expected: string, isFirst: boolean): boolean {
    // A later line may follow a continuation prompt, which is taken to be one word.
    const typed = !isFirst
      ? [line, line.replace(/^\s*\S+ /, "")]
      : [line.startsWith(this.#before) ? line.slice(this.#before.length) : ""];
    return typed.map((text) => text.trim()).some((text) => text && expected.startsWith(text));
  }

  #add([from, to]: Span): void {
    const last = this.#spans.at(-1);
    if (last && last[1] + 1 === from) last[1] = to;
    else if (this.#spans.push([from, to]) > KEPT_SPANS) this.#spans.shift();
  }
}
