import type { JournalWriter } from "../journal/writer.ts";
import type { Size } from "../protocol/state.ts";
import { Shaper } from "../shape/shaper.ts";
import { KIB } from "../system/limits.ts";
import { decode, encode, escapeControls, NEWLINE } from "../system/text.ts";
import { after } from "../system/time.ts";
import { DiskSpool } from "./disk_spool.ts";
import { EchoTracker } from "./echo_tracker.ts";
import { JobNotices } from "./job_notices.ts";
import { LineMasker } from "./line_masker.ts";
import type { Redactor } from "./redactor.ts";
import { isDecoration, withoutOwnEcho } from "./typed_echo.ts";

/**
 * What a settled line is, by where the shell is:
 * - `output`: it goes straight into the journal;
 * - `between` a command and its prompt: a hook's or a job's output, or the echo of early typing;
 * - at the `prompt`: a job's output, or the echo of a command that is about to start. Both kinds are
 *   held for a moment, to see which;
 * - `plumbing`: the echo of a nested command's lines.
 */
export type Zone = "output" | "between" | "prompt" | "plumbing";

export interface TranscriptOptions {
  size: Size;
  redactor: Redactor;
  onMark(payload: string): void;
  /** A secret was sent to the running command. */
  secretSent(): boolean;
  /** Gets the lines that stand in for what was drawn under the veil. */
  onVeiledText(text: string): void;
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
  readonly notices = new JobNotices();
  zone: Zone = "output";
  /** Text that identifies a line as the echo of our own typing. */
  ownText: string[] = [];
  /** The next line is the end of a prompt's row, unless a job has left text in it. */
  promptBreak = false;
  /** Counts the times that held lines were let go. */
  releases = 0;
  readonly #masker: LineMasker;
  #early: string[] = [];
  #held: string[] = [];
  #heldLength = 0;
  #cancelHold: (() => void) | undefined;
  #lastLine: Uint8Array = new Uint8Array();

  constructor(readonly journal: JournalWriter, readonly options: TranscriptOptions) {
    this.#masker = new LineMasker(options.redactor);
    this.shaper = new Shaper({
      ...options.size,
      maxLineBytes: journal.maxLineBytes,
      spool: new DiskSpool(journal, options.redactor),
      now: Date.now,
      onLines: (bytes, count, continues) => this.#onLines(bytes, count, continues),
      onMark: options.onMark,
    });
  }

  get pending(): string {
    if (this.zone === "plumbing") return "";
    const text = this.#masker.pending(this.shaper.pending);
    return this.isVeiled ? this.#maskEdited(text) : text;
  }

  /**
   * A line editor may be drawing a secret. Its bytes can't be masked, since it wraps and redraws as
   * it likes, so only the lines that they settle into may be kept.
   */
  get isVeiled(): boolean {
    if (!this.options.redactor.active) return false;
    if (this.zone === "output") return this.options.secretSent();
    return this.zone !== "between" || !this.shaper.hidden;
  }

  /** What follows is the output of this command. */
  beginOutput(command: string): void {
    if (this.isVeiled) this.options.onVeiledText(`${escapeControls(command)}\n`);
    this.zone = "output";
  }

  /** The end of the last line that had text. */
  get lastLine(): string {
    return decode(this.#lastLine);
  }

  /** The lines that are held since the prompt was drawn. */
  get held(): readonly string[] {
    return this.#held;
  }

  /** Hands over those lines, which the caller journals or drops. */
  takeHeld(): string[] {
    const held = this.#held.splice(0);
    this.release();
    return held;
  }

  /** Journals all that is held, less the echo of our own typing and whatever `sift` takes out. */
  release(sift?: (lines: string[]) => string[]): void {
    this.#cancelHold?.();
    this.#cancelHold = undefined;
    this.#heldLength = 0;
    this.releases++;
    const held = this.#early.splice(0).concat(this.#held.splice(0));
    let lines = this.ownText.reduce(withoutOwnEcho, held);
    // Around an echo, a blank line is far likelier its own end than a job's.
    const keepsBlanks = !sift && !this.shaper.flat && lines.length === held.length;
    lines = lines.filter((line) => !isDecoration(line) || keepsBlanks && line === "");
    this.append(sift && lines.length > 0 ? sift(lines) : lines);
  }

  append(lines: string[]): void {
    if (lines.length === 0) return;
    const text = this.#maskEdited(lines.join("\n") + "\n");
    if (this.options.redactor.active) this.options.onVeiledText(text);
    this.#append(encode(text), lines.length);
  }

  #maskEdited(text: string): string {
    const { redactor } = this.options;
    return redactor.maskPieces(redactor.maskLines(text));
  }

  #onLines(bytes: Uint8Array, count: number, continues: boolean): void {
    const { redactor } = this.options;
    bytes = this.#masker.lines(bytes, continues);
    if (this.zone === "plumbing") return;
    ({ bytes, count } = this.notices.filter(bytes) ?? { bytes, count });
    if (count === 0) return;
    if (this.zone === "output") {
      if (!this.isVeiled) return this.#append(bytes, count, continues);
      return this.append(decode(bytes).slice(0, -1).split("\n"));
    }
    // zsh and fish fill a row with spaces before each prompt, and a job's line can land on it.
    const lines = decode(bytes).slice(0, -1).split("\n").map((line) =>
      line.endsWith("   ") ? line.trimEnd() : line
    );
    if (this.promptBreak && isDecoration(lines[0]!)) lines.shift();
    this.promptBreak = false;
    if (this.#heldLength > MOST_HELD) this.release();
    if (this.zone === "prompt") this.#held = this.#held.concat(lines);
    else this.#early = this.#early.concat(lines.filter((line) => !isDecoration(line)));
    if (redactor.active && this.#held.length > 1) {
      this.#held = redactor.maskLines(this.#held.join("\n")).split("\n");
    }
    this.#heldLength += bytes.length;
    if (lines.every(isDecoration)) return;
    this.#cancelHold ??= after(this.options.holdMs(), () => {
      this.#cancelHold = undefined;
      this.options.onHeldTooLong();
    });
  }

  #append(bytes: Uint8Array, count: number, continues = false): void {
    if (this.echoes.expecting) this.echoes.observe(bytes, this.journal.end.offset);
    this.journal.append(bytes, count, continues);
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === NEWLINE) end--;
    if (end === 0) return;
    const tail = bytes.subarray(Math.max(0, end - LAST_LINE_BYTES), end);
    this.#lastLine = tail.slice(tail.lastIndexOf(NEWLINE) + 1);
  }
}
