import { AlternateScreen } from "./alternate_screen.ts";
import { Interpreter } from "./interpreter.ts";
import { LineBuffer, type LineSink } from "./line_buffer.ts";
import { MainScreenFrames } from "./main_screen_frames.ts";
import type { Modes } from "./modes.ts";
import { Parser } from "./parser.ts";
import { MemorySpool, type Spool } from "./spool.ts";

export interface ShaperOptions {
  columns: number;
  rows: number;
  /** At least 4. Past it a line continues on the next one, split between characters. */
  maxLineBytes: number;
  /**
   * Takes settled lines: valid UTF-8 with no control character but \t. Normally called once for each
   * `write`, and before each mark.
   */
  onLines: LineSink;
  /**
   * The payload of `ESC ] 7771 ; payload` ended by BEL or ST, cut to 16 KiB. The callback may use
   * anything of the shaper's but `write`.
   */
  onMark(payload: string): void;
  /** Where the alternate screen's lines wait. By default that is in memory, with no bound. */
  spool?: Spool;
  /** The time in milliseconds, to tell how long a frame stood. By default no time passes. */
  now?(): number;
}

/**
 * Turns a pane's bytes into the lines that a person would have read. Any chunking of the same bytes
 * gives the same lines and marks. docs/shaping.md has the rules.
 */
export class Shaper {
  readonly #lines: LineBuffer;
  readonly #frames: MainScreenFrames;
  readonly #alternate: AlternateScreen;
  readonly #interpreter: Interpreter;
  readonly #parser: Parser;
  #pending: string | undefined;

  constructor(options: ShaperOptions) {
    const { maxLineBytes, onLines, spool = new MemorySpool(), now = () => 0 } = options;
    this.#frames = new MainScreenFrames(onLines, now);
    this.#lines = new LineBuffer(maxLineBytes, (...batch) => this.#frames.take(...batch));
    this.#alternate = new AlternateScreen(spool, maxLineBytes);
    this.#interpreter = new Interpreter({
      lines: this.#lines,
      frames: this.#frames,
      alternate: this.#alternate,
      onLines,
      onMark: (payload) => {
        this.#deliver();
        options.onMark(payload);
      },
    });
    this.#parser = new Parser(this.#interpreter);
    this.resize(options.columns, options.rows);
  }

  /** Text not settled yet: the lines that a display still redraws, then the unfinished line. */
  get pending(): string {
    return this.#pending ??= this.#frames.textWith(this.#interpreter.editor.text);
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

  /** How many lines a carriage return has ended in flat mode, with no newline of their own. */
  get cutLines(): number {
    return this.#interpreter.cutLines;
  }

  /** What was drawn last has filled its row. */
  get isAtEdge(): boolean {
    return this.#interpreter.editor.isAtEdge;
  }

  get modes(): Readonly<Modes> {
    return this.#interpreter.modes;
  }

  /** The cursor is past column 0. */
  get midLine(): boolean {
    return this.#interpreter.midLine;
  }

  /** The cursor has gone back up, and left text in the rows under it. */
  get hasTextBelow(): boolean {
    return this.#interpreter.editor.hasTextBelow;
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

  /**
   * For when a full-screen program may have died before it could restore the screen and cursor. What
   * it left there, and all that was printed after it, settles.
   */
  leaveAlternateScreen(): void {
    if (this.modes.alternateScreen) this.#parser.releaseText();
    this.#interpreter.abandonAlternateScreen();
    this.#interpreter.modes.cursorHidden = false;
    this.#deliver();
  }

  resize(columns: number, rows: number): void {
    [columns, rows] = [Math.max(1, columns), Math.max(1, rows)];
    this.#interpreter.editor.resize(columns, rows);
    this.#alternate.resize(columns, rows);
    this.#frames.rows = rows;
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
