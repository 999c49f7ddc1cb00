import type { JournalWriter } from "../../journal/writer.ts";
import { concat, decode, encode, escapeControls, NEWLINE } from "../../system/text.ts";
import type { Cast } from "./cast.ts";
import type { Redactor } from "./redactor.ts";
import { SentEchoes } from "./sent_echoes.ts";

const TAIL_BYTES = 512;

/** The way into the journal for every line of output. */
export class Transcript {
  readonly echoes = new SentEchoes();
  /** The end of what has been appended since the last command began. */
  #tail: Uint8Array = new Uint8Array();

  constructor(
    readonly journal: JournalWriter,
    readonly options: { redactor: Redactor; cast?: Cast },
  ) {}

  /** The end of the last line that had text. */
  get lastLine(): string {
    return this.lastLines.at(-1) ?? "";
  }

  /** The last few lines up to that one, however they were cut into reads. */
  get lastLines(): string[] {
    return decode(this.#tail).split("\n").slice(0, -1);
  }

  /** Appends lines that have been masked. */
  append(bytes: Uint8Array, count: number, continues = false): void {
    if (this.echoes.expecting) this.echoes.observe(bytes, this.journal.end.offset);
    this.journal.append(bytes, count, continues);
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === NEWLINE) end--;
    if (end === 0) return;
    const added = bytes.subarray(Math.max(0, end - TAIL_BYTES), end + 1);
    this.#tail = concat([this.#tail, added]).subarray(-TAIL_BYTES - 1);
  }

  /**
   * Appends lines that a line editor may have drawn, and so may hold a secret in pieces. The
   * recording gets them in place of the drawing.
   */
  appendEdited(lines: readonly string[], continues = false): void {
    const text = this.maskEdited(lines.join("\n") + "\n");
    if (this.options.redactor.active) this.options.cast?.writeText(text);
    this.append(encode(text), lines.length, continues);
  }

  /** Gives the recording a command in place of its drawing at the prompt. */
  recordCommand(text: string): void {
    this.#tail = new Uint8Array();
    if (this.options.redactor.active) this.options.cast?.writeText(`${escapeControls(text)}\n`);
  }

  maskEdited(text: string): string {
    const { redactor } = this.options;
    return redactor.maskPieces(redactor.maskLines(text));
  }
}
