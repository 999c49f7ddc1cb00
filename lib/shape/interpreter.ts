import type { AlternateScreen } from "./alternate_screen.ts";
import { Editor } from "./editor.ts";
import type { LineBuffer, LineSink } from "./line_buffer.ts";
import type { MainScreenFrames } from "./main_screen_frames.ts";
import { isScreenMode, Modes, setPrivateMode } from "./modes.ts";
import type { Csi, ParserHandler } from "./parser.ts";
import { isCsiQuery, isStringQuery } from "./queries.ts";

const MARK_PREFIX = "7771;";
const LONGEST_QUERY = 256;
/** The steps of erasing everything, as `#noteErasure` spells them: for a frame, and by `clear`. */
const FRAME_ERASURE = "23H";
const CLEAR_ERASURES = ["H03", "H23"];

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** What each cursor and erase sequence does, given its first two parameters (0 if omitted). */
const EDITS = new Map<string, (editor: Editor, first: number, second: number) => void>([
  ["@", (editor, count) => editor.insertCells(count || 1)],
  ["A", (editor, count) => editor.up(count || 1)],
  ["B", (editor, count) => editor.down(count || 1)],
  ["C", (editor, count) => editor.toColumnInPane(editor.column + (count || 1))],
  ["D", (editor, count) => editor.toColumn(editor.column - (count || 1))],
  ["E", (editor, count) => (editor.down(count || 1), editor.toColumn(0))],
  ["F", (editor, count) => (editor.up(count || 1), editor.toColumn(0))],
  ["G", toColumn],
  ["H", toPosition],
  ["J", (editor, mode) => editor.eraseInDisplay(mode)],
  ["K", (editor, mode) => editor.eraseInLine(mode)],
  ["L", (editor, count) => editor.insertRows(count || 1)],
  ["M", (editor, count) => editor.deleteRows(count || 1)],
  ["P", (editor, count) => editor.deleteCells(count || 1)],
  ["X", (editor, count) => editor.eraseCells(count || 1)],
  ["`", toColumn],
  ["b", (editor, count) => editor.repeat(count || 1)],
  ["d", (editor, row) => editor.toScreenRow((row || 1) - 1)],
  ["f", toPosition],
  ["s", (editor) => editor.save()],
  ["u", (editor) => editor.restore()],
]);

function toColumn(editor: Editor, column: number): void {
  editor.toColumnInPane((column || 1) - 1);
}

function toPosition(editor: Editor, row: number, column: number): void {
  editor.toScreenRow((row || 1) - 1);
  toColumn(editor, column);
}

export interface InterpreterParts {
  lines: LineBuffer;
  frames: MainScreenFrames;
  alternate: AlternateScreen;
  /** Takes the lines of an alternate screen that was never left. */
  onLines: LineSink;
  onMark(payload: string): void;
}

/**
 * Gives meaning to what the parser finds. Text goes straight to the line buffer until something
 * moves the cursor, and from then on to the editor.
 */
export class Interpreter implements ParserHandler {
  readonly modes = new Modes();
  readonly editor: Editor;
  queries = 0;
  muted = false;
  cutLines = 0;
  readonly #lines: LineBuffer;
  readonly #parts: InterpreterParts;
  /** The latest edits, as far as they are steps of erasing everything. */
  #erasure = "";
  #linesAtErasure = 0;
  /** A carriage return has come, and needs no editor if a newline follows. */
  #returned = false;
  /** In flat mode, a carriage return has ended the line that the next newline would. */
  #endedEarly = false;
  #flat = false;

  constructor(parts: InterpreterParts) {
    this.#lines = parts.lines;
    this.#parts = parts;
    this.editor = new Editor(parts.lines);
  }

  get flat(): boolean {
    return this.#flat;
  }

  set flat(flat: boolean) {
    this.#flat = flat;
    this.#endedEarly &&= flat;
  }

  get midLine(): boolean {
    if (this.editor.isOpen) return this.editor.column > 0;
    return this.#lines.hasOpenText && !this.#returned;
  }

  get #isIgnoring(): boolean {
    return this.modes.alternateScreen || this.muted;
  }

  /** The alternate screen, if what is printed now is drawn there. */
  get #drawing(): AlternateScreen | undefined {
    return this.muted || this.editor.hidden ? undefined : this.#parts.alternate;
  }

  get #isAppending(): boolean {
    return !this.editor.isOpen && !this.#returned && !this.editor.hidden;
  }

  /** Settles or discards all pending text. */
  finish(keep: boolean): void {
    if (!keep) this.#lines.dropOpenText();
    this.editor.finish(keep);
    this.#returned = false;
    this.#lines.endStartedLine();
    this.#lines.deliver();
    this.#parts.frames.end();
  }

  /** Whoever entered the alternate screen has gone without leaving it, so its text is output. */
  abandonAlternateScreen(): void {
    if (!this.modes.alternateScreen) return;
    this.modes.alternateScreen = false;
    let isFirst = true;
    this.#parts.alternate.keep((...batch) => {
      if (isFirst) this.finish(true);
      isFirst = false;
      this.#parts.onLines(...batch);
    });
  }

  run(chunk: Uint8Array, start: number): number {
    if (this.#isIgnoring) {
      if (this.#drawing) return this.#drawing.printRun(chunk, start);
      while (start < chunk.length && chunk[start] !== 0x1b) start++;
      return start;
    }
    // What comes next decides whether that line had a newline of its own.
    if (this.#endedEarly) return start;
    if (this.#isAppending) return this.#lines.appendRun(chunk, start);
    return this.editor.isOpen ? this.editor.printRun(chunk, start) : start;
  }

  print(codePoint: number): void {
    if (this.#isIgnoring) return this.#drawing?.put(codePoint);
    if (this.#endedEarly) this.cutLines++;
    this.#endedEarly = false;
    if (this.#isAppending) this.#lines.put(codePoint);
    else this.#edit().print(codePoint);
  }

  control(byte: number): void {
    if (this.#isIgnoring) return this.#drawing?.put(byte);
    if (this.flat && byte !== 0x09) return this.#flatControl(byte);
    if (byte === 0x0a) {
      this.#newline();
    } else if (byte === 0x0d) {
      if (this.editor.isOpen) this.editor.toColumn(0);
      else this.#returned = this.#lines.hasOpenText;
    } else if (byte === 0x09) {
      if (this.#isAppending) this.#lines.put(byte);
      else this.#edit().tab();
    } else if (byte === 0x08) {
      this.#edit().backspace();
    }
  }

  escape(final: string): void {
    if (final === "c") return this.#reset();
    if (final === "Z") this.queries++;
    if (this.#isIgnoring) return this.#drawing?.escape(final);
    if (this.flat) return;
    if (final === "7") this.#edit().save();
    else if (final === "8") this.#edit().restore();
    else if (final === "M") this.#edit().up(1);
    else if (final === "D" || final === "E") this.control(0x0a);
  }

  csi(sequence: Csi): void {
    const { name, parameters } = sequence;
    if (name === "m") return;
    const first = parameters[0]!;
    if (this.#isIgnoring) this.#drawing?.csi(name, first, parameters[1]!);
    const edit = EDITS.get(name);
    if (edit !== undefined) {
      if (name === "J" || name === "H") this.#noteErasure(name, first);
      if (this.#isIgnoring || this.flat || this.#isInert(name, first)) return;
      edit(this.#edit(), first, parameters[1]!);
    } else if (name === "?h" || name === "?l") this.#setPrivateModes(sequence, name === "?h");
    else if ((name === "h" || name === "l") && first === 4) this.editor.inserting = name === "h";
    else if (isCsiQuery(name, first)) this.queries++;
  }

  string(kind: string, body: Uint8Array): void {
    if (kind === "]" && isMark(body)) {
      this.#parts.onMark(decoder.decode(body.subarray(MARK_PREFIX.length)));
    } else if (body.length <= LONGEST_QUERY && (kind === "P" || body.includes(0x3f))) {
      if (isStringQuery(kind, decoder.decode(body))) this.queries++;
    }
  }

  spansLines(start: Uint8Array): boolean {
    return isMark(start);
  }

  #newline(): void {
    if (this.editor.isOpen || this.editor.hidden) return this.#edit().newline();
    this.#lines.endLine();
    this.#returned = false;
  }

  #flatControl(byte: number): void {
    if (byte !== 0x0a && byte !== 0x0d) return;
    // A carriage return from before flat mode leaves text with the cursor at its start.
    const hasText = this.editor.text.trim() !== "";
    if (byte === 0x0a) {
      if (hasText || !this.#endedEarly) this.#newline();
      this.#endedEarly = false;
    } else if (hasText) {
      this.#newline();
      this.#endedEarly = true;
    } else if (this.midLine) {
      // Spaces that are returned over are an editor's padding.
      this.#lines.dropOpenText();
      this.editor.finish(false);
    }
  }

  /** Tells a display's erasure before a frame from `clear`'s, which homes the cursor first. */
  #noteErasure(name: string, first: number): void {
    const step = name === "J" ? String(first) : first <= 1 ? "H" : "-";
    const erasure = this.#erasure = (this.#erasure + step).slice(-3);
    if (this.#isIgnoring) {
      if (CLEAR_ERASURES.includes(erasure)) this.#drawing?.endFrames();
    } else if (erasure === FRAME_ERASURE && !this.flat && !this.editor.hidden) {
      // Text between the steps shows that they are not one erasure.
      if (this.#lines.lineCount !== this.#linesAtErasure || this.editor.text !== "") return;
      this.#lines.deliver();
      this.#parts.frames.begin();
    } else if (step === "3") this.#linesAtErasure = this.#lines.lineCount;
  }

  /** Whether an edit would change nothing, so that the line can stay on the fast path. */
  #isInert(name: string, first: number): boolean {
    if (this.editor.isOpen || this.#returned) return false;
    if (name === "K" && first === 0) return true;
    return !this.#lines.hasOpenText && (name === "K" || (name === "G" && first <= 1));
  }

  #edit(): Editor {
    if (!this.editor.isOpen) {
      this.editor.open();
      if (this.#returned) this.editor.toColumn(0);
      this.#returned = false;
    }
    return this.editor;
  }

  #setPrivateModes({ parameters, count }: Csi, on: boolean): void {
    for (let at = 0; at < count; at++) {
      const mode = parameters[at]!;
      if (isScreenMode(mode)) {
        // Nobody enters twice, so a second entry is another program's.
        if (on) this.abandonAlternateScreen();
        else if (this.modes.alternateScreen) this.#parts.alternate.discard();
      }
      if (mode !== 7) setPrivateMode(this.modes, mode, on);
      // The text so far has to be laid out under the setting that it was printed with.
      else if (on !== this.editor.autowrap) this.#edit().autowrap = on;
    }
  }

  #reset(): void {
    this.abandonAlternateScreen();
    this.finish(true);
    Object.assign(this.modes, new Modes());
    this.editor.autowrap = true;
  }
}

function isMark(body: Uint8Array): boolean {
  for (let at = 0; at < MARK_PREFIX.length; at++) {
    if (body[at] !== MARK_PREFIX.charCodeAt(at)) return false;
  }
  return true;
}
