import { Interpreter } from "./interpreter.ts";
import { LineBuffer } from "./line_buffer.ts";
import type { Modes } from "./modes.ts";
import { Parser } from "./parser.ts";

export interface ShaperOptions {
  columns: number;
  rows: number;
  /** At least 4. Past it a line continues on the next one, split between characters. */
  maxLineBytes: number;
  /**
   * Whole settled lines, each ending in \n: valid UTF-8 with no control character but \t. Normally
   * called once for each `write`, and before each mark. The bytes are valid only during the call.
   */
  onLines(bytes: Uint8Array, count: number): void;
  /**
   * The payload of `ESC ] 7771 ; payload` ended by BEL or ST, cut to 16 KiB. The callback may use
   * anything of the shaper's but `write`.
   */
  onMark(payload: string): void;
}

/**
 * Turns a pane's bytes into the lines that a person would have read. Any chunking of the same bytes
 * gives the same lines and marks. docs/shaping.md has the rules.
 */
export class Shaper {
  readonly #lines: LineBuffer;
  readonly #interpreter: Interpreter;
  readonly #parser: Parser;
  #pending: string | undefined;

  constructor(options: ShaperOptions) {
    this.#lines = new LineBuffer(options.maxLineBytes, (bytes, count) => {
      options.onLines(bytes, count);
    });
    this.#interpreter = new Interpreter(this.#lines, (payload) => {
      this.#deliver();
      options.onMark(payload);
    });
    this.#parser = new Parser(this.#interpreter);
    this.resize(options.columns, options.rows);
  }

  /** Text not settled yet: the lines that a display still redraws, then the unfinished line. */
  get pending(): string {
    return this.#pending ??= this.#interpreter.editor.text;
  }

  /**
   * While true, printed characters take up their columns but appear in no text, newlines make no
   * empty lines, and cursor-up doesn't start redraw mode. For shell prompts.
   */
  get hidden(): boolean {
    return this.#interpreter.editor.hidden;
  }

  set hidden(hidden: boolean) {
    this.#interpreter.editor.hidden = hidden;
  }

  /**
   * While true, cursor-up within a wrapped line starts redraw mode, as does breaking one at the edge. For a line editor that comes back
   * down with newlines, which would settle the first rows of what is still being typed.
   */
  set editing(editing: boolean) {
    this.#interpreter.editor.editing = editing;
  }

  /** While true, text and cursor movement are ignored. For a drawing that ends where it began. */
  set muted(muted: boolean) {
    this.#interpreter.muted = muted;
  }

  /**
   * While true, nothing is overwritten: cursor movement is ignored, and a carriage return ends the
   * line. For while a line editor redraws, which would scramble what other programs print meanwhile.
   */
  get flat(): boolean {
    return this.#interpreter.flat;
  }

  set flat(flat: boolean) {
    this.#interpreter.flat = flat;
  }

  get modes(): Readonly<Modes> {
    return this.#interpreter.modes;
  }

  /** The cursor is past column 0. */
  get midLine(): boolean {
    return this.#interpreter.midLine;
  }

  /** How many sequences have been seen that the terminal answers on the program's input. */
  get queries(): number {
    return this.#interpreter.queries;
  }

  write(chunk: Uint8Array): void {
    this.#parser.write(chunk);
    this.#deliver();
  }

  /** Settles the pending text, ends redraw mode and starts afresh at column 0. */
  flush(): void {
    this.#finish(true);
  }

  /** As `flush`, but throws the pending text away. */
  discardPending(): void {
    this.#finish(false);
  }

  /** For when a full-screen program was killed before it could restore the screen and cursor. */
  leaveAlternateScreen(): void {
    this.#interpreter.modes.alternateScreen = false;
    this.#interpreter.modes.cursorHidden = false;
  }

  resize(columns: number, rows: number): void {
    this.#interpreter.editor.resize(Math.max(1, columns), Math.max(1, rows));
  }

  #finish(keep: boolean): void {
    this.#parser.releaseText();
    this.#interpreter.finish(keep);
    this.#deliver();
    this.#lines.shrink();
  }

  #deliver(): void {
    this.#lines.deliver();
    this.#pending = undefined;
  }
}
