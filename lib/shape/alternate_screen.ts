import { Canvas } from "./canvas.ts";
import { Frames } from "./frames.ts";
import { LineBuffer, type LineSink } from "./line_buffer.ts";
import type { Spool } from "./spool.ts";

/** The control sequences, and the escapes, with which a program draws. Plain output has none. */
const DRAWING_SEQUENCES = new Set("@ABCDEFGHJLMPSTX`bdfrsu");
const DRAWING_ESCAPES = new Set("78DEM");
const MOST_DEFERRED = 16 * 1024;
const LINE_FEED = 0x0a;

/**
 * What is written to the alternate screen. A program that leaves that screen takes its drawing with
 * it. One that dies there doesn't, and what follows it is ordinary output, so all is kept until it
 * is known which.
 */
export class AlternateScreen {
  readonly #spool: Spool;
  readonly #frames: Frames;
  readonly #lines: LineBuffer;
  readonly #canvas: Canvas;
  /**
   * What has come since the last drawing sequence: characters, controls, and an erasure in the line
   * as -1 less its mode. If no more is drawn it is output, such as a traceback, which must not be
   * mixed into the drawing. Missing once so much has come that it is taken to be that.
   */
  #deferred: number[] | undefined = [];

  constructor(spool: Spool, maxLineBytes: number) {
    this.#spool = spool;
    this.#frames = new Frames((...batch) => spool.add(...batch));
    this.#lines = new LineBuffer(maxLineBytes, (...batch) => this.#frames.take(...batch));
    this.#canvas = new Canvas(this.#lines, () => {
      this.#lines.deliver();
      this.#frames.next(true);
    });
  }

  resize(columns: number, rows: number): void {
    this.#canvas.resize(columns, rows);
  }

  /** Gives `sink` what scrolled off and what is still in view, and starts afresh. */
  keep(sink: LineSink): void {
    this.#applyAsOutput();
    this.#settle();
    this.#spool.drain(sink);
  }

  /** Starts afresh. */
  discard(): void {
    this.#settle();
    this.#spool.clear();
  }

  /** May take the ASCII at `start`. Returns the index of the first byte left. */
  printRun(chunk: Uint8Array, start: number): number {
    if (!this.#deferred) return this.#canvas.printRun(chunk, start);
    while (this.#deferred && chunk[start]! >= 0x20 && chunk[start]! < 0x7f) {
      this.put(chunk[start++]!);
    }
    return start;
  }

  /** Takes a character or a control. */
  put(code: number): void {
    if (!this.#deferred) this.#apply(code);
    else if (this.#deferred.push(code) >= MOST_DEFERRED) this.#applyAsOutput();
  }

  escape(final: string): void {
    if (!DRAWING_ESCAPES.has(final)) return;
    this.#applyAsDrawing();
    this.#canvas.escape(final);
  }

  csi(name: string, first: number, second: number): void {
    if (name === "K") return this.put(-1 - first);
    if (!DRAWING_SEQUENCES.has(name)) return;
    this.#applyAsDrawing();
    this.#canvas.csi(name, first, second);
  }

  /** The screen was cleared by `clear`, which parts two outputs, not two frames of one display. */
  endFrames(): void {
    this.#frames.release();
  }

  #apply(code: number): void {
    if (code >= 0x20) this.#canvas.print(code);
    else if (code >= 0) this.#canvas.control(code);
    else this.#canvas.csi("K", -1 - code, 0);
  }

  #applyAsDrawing(): void {
    for (const code of this.#deferred ?? []) this.#apply(code);
    this.#deferred = [];
  }

  #applyAsOutput(): void {
    if (this.#deferred?.includes(LINE_FEED) && this.#canvas.hasTextAhead) this.#canvas.settle();
    this.#applyAsDrawing();
    this.#deferred = undefined;
  }

  #settle(): void {
    this.#deferred = [];
    this.#canvas.settle();
    this.#lines.deliver();
    this.#lines.shrink();
    this.#frames.release();
  }
}
