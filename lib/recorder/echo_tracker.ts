import { byteLength, decode } from "../system/text.ts";

type Span = [from: number, to: number];

const KEPT_SPANS = 256;
/** A line editor prints its echo first, so a line that isn't one means there will be none. */
const PATIENCE_IN_LINES = 1;

/** Finds the echo of sent text in the output, so that pattern waits can pass over it. */
export class EchoTracker {
  readonly #spans: Span[] = [];
  /** Lines still to be echoed, last first. */
  #expected: string[] = [];
  #patience = 0;
  /** Text that was on the line before the input, and so can't be its echo. */
  #before = "";

  get expecting(): boolean {
    return this.#expected.length > 0;
  }

  /** @param sure The tty itself echoes, so the echo will come whatever is printed first. */
  expect(text: string, { sure, before }: { sure: boolean; before: string }): void {
    const lines = text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
    this.#expected = lines.reverse();
    this.#patience = sure ? Infinity : PATIENCE_IN_LINES;
    this.#before = before;
  }

  forget(): void {
    this.#expected = [];
  }

  /** Looks through lines that are about to be appended at `offset`. */
  observe(bytes: Uint8Array, offset: number): void {
    for (const line of decode(bytes).slice(0, -1).split("\n")) {
      const length = this.#echoLength(line);
      this.#before = "";
      if (length > 0) {
        this.#add([offset, offset + length]);
        this.#expected.pop();
        this.#patience = Infinity;
      } else if (--this.#patience <= 0) this.forget();
      if (!this.expecting) return;
      offset += byteLength(line) + 1;
    }
  }

  /** The echoes so far, with the part of one that is in the pending text at `offset`. */
  spans(pending: string, offset: number): Span[] | undefined {
    const length = this.expecting ? this.#echoLength(pending) || this.#partLength(pending) : 0;
    if (length > 0) return [...this.#spans, [offset, offset + length]];
    return this.#spans.length > 0 ? this.#spans : undefined;
  }

  #echoLength(line: string): number {
    const expected = this.#expected.at(-1)!;
    const at = line.indexOf(expected, line.startsWith(this.#before) ? this.#before.length : 0);
    return at < 0 ? 0 : byteLength(line.slice(0, at + expected.length));
  }

  #partLength(pending: string): number {
    const expected = this.#expected.at(-1)!;
    const fresh = pending.startsWith(this.#before) ? pending.slice(this.#before.length) : "";
    const typed = fresh.trimStart();
    return typed !== "" && expected.startsWith(typed) ? byteLength(pending) : 0;
  }

  #add([from, to]: Span): void {
    const last = this.#spans.at(-1);
    if (last && last[1] + 1 === from) last[1] = to;
    else if (this.#spans.push([from, to]) > KEPT_SPANS) this.#spans.shift();
  }
}
