import type { JournalWriter } from "../journal/writer.ts";
import type { Size } from "../protocol/state.ts";
import { Shaper } from "../shape/shaper.ts";
import { KIB } from "../system/limits.ts";
import { decode, encode, NEWLINE } from "../system/text.ts";
import { after } from "../system/time.ts";
import { EchoTracker } from "./echo_tracker.ts";
import type { Redactor } from "./redactor.ts";

/**
 * What a settled line is, by where the shell is:
 * - `output`: it goes straight into the journal;
 * - `between` a command and its prompt: likewise, unless it is blank;
 * - at the `prompt`: a background job's output, or the echo of a command that is about to start, so
 *   it is held for a moment to see which;
 * - `plumbing`: the echo of a nested command's lines.
 */
export type Zone = "output" | "between" | "prompt" | "plumbing";

export interface TranscriptOptions {
  size: Size;
  redactor: Redactor;
  onMark(payload: string): void;
  /** How long to hold a line that settles at the prompt. */
  holdMs(): number;
  /** Held lines have waited that long. The callback takes them or releases them. */
  onHeldTooLong(): void;
}

const MOST_HELD = 64 * KIB;
const LAST_LINE_BYTES = 512;

/** Takes the pane's bytes, and journals what a person would call its output. */
export class Transcript {
  readonly shaper: Shaper;
  readonly echoes = new EchoTracker();
  zone: Zone = "output";
  /** Text that identifies a line as the echo of our own typing. */
  ownText: string[] = [];
  #held: string[] = [];
  #heldLength = 0;
  #cancelHold: (() => void) | undefined;
  #lastLine: Uint8Array = new Uint8Array();

  constructor(readonly journal: JournalWriter, readonly options: TranscriptOptions) {
    this.shaper = new Shaper({
      ...options.size,
      maxLineBytes: journal.maxLineBytes,
      onLines: (bytes, count) => this.#onLines(bytes, count),
      onMark: options.onMark,
    });
  }

  get pending(): string {
    return this.zone === "plumbing"
      ? ""
      : this.options.redactor.maskUnfinished(this.shaper.pending);
  }

  /** The end of the last line that had text. */
  get lastLine(): string {
    return decode(this.#lastLine);
  }

  get held(): readonly string[] {
    return this.#held;
  }

  /** Hands over the held lines, which the caller journals or drops. */
  takeHeld(): string[] {
    this.#cancelHold?.();
    this.#cancelHold = undefined;
    this.#heldLength = 0;
    return this.#held.splice(0);
  }

  /**
   * Journals the held lines, less the echo of our own typing.
   * @param shared Something else may be printing, and so may share a line with that echo.
   */
  release(shared = true): void {
    let skipBlank = false;
    this.append(
      this.takeHeld().flatMap((line) => {
        const own = this.ownText.find((text) => line.includes(text));
        if (own === undefined) {
          const skipped = skipBlank && line.trim() === "";
          skipBlank &&= !skipped;
          return skipped ? [] : [line];
        }
        const head = line.slice(0, line.indexOf(own)).replace(/^\++ .*|(\^[CU]| )+$/g, "");
        const rest = (shared ? head : "") + line.slice(line.lastIndexOf(own) + own.length);
        // If a job's line landed inside the echo, the echo's own newline is still to come.
        skipBlank = true;
        return rest.trim() === "" ? [] : [rest];
      }),
    );
  }

  append(lines: string[]): void {
    if (lines.length > 0) this.#append(encode(lines.join("\n") + "\n"), lines.length);
  }

  #onLines(bytes: Uint8Array, count: number): void {
    const { redactor } = this.options;
    if (redactor.active) bytes = encode(redactor.mask(decode(bytes)));
    if (this.zone === "output") return this.#append(bytes, count);
    if (this.zone === "plumbing") return;
    const lines = decode(bytes).slice(0, -1).split("\n");
    if (this.zone === "between") return this.append(lines.filter((line) => line.trim() !== ""));
    if (this.#heldLength > MOST_HELD) this.release();
    this.#held = this.#held.concat(lines);
    this.#heldLength += bytes.length;
    this.#cancelHold ??= after(this.options.holdMs(), () => {
      this.#cancelHold = undefined;
      this.options.onHeldTooLong();
    });
  }

  #append(bytes: Uint8Array, count: number): void {
    if (this.echoes.expecting) this.echoes.observe(bytes, this.journal.end.offset);
    this.journal.append(bytes, count);
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === NEWLINE) end--;
    if (end === 0) return;
    const tail = bytes.subarray(Math.max(0, end - LAST_LINE_BYTES), end);
    this.#lastLine = tail.slice(tail.lastIndexOf(NEWLINE) + 1);
  }
}
