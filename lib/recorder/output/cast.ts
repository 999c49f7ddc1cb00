import type { JournalWriter } from "../../journal/writer.ts";
import type { Size } from "../../protocol/state.ts";
import { KIB } from "../../system/limits.ts";
import type { Redactor } from "./redactor.ts";

// deno-lint-ignore no-control-regex
const MARK = /\x1b\](7;)?7771;[^\x07\x1b]*\x07/g;
// deno-lint-ignore no-control-regex
const UNFINISHED_MARK = /\x1b(\](7;)?(7{1,3}|7771(;[^\x07\x1b]*)?)?)?$/;
/** These are kept even from a drawing that is left out, or a player could be left on the alternate screen or with no cursor. */
// deno-lint-ignore no-control-regex
const SCREEN_SWITCH = /\x1b\[\?(1049l|25h)/g;
const MARK_OPENING = "\x1b]7;7771;".length;
/** Keeps each event well inside the smallest segment, and bounds what is held back. */
const EVENT_BYTES = KIB;
const EVENT_TEXT = /.{1,256}/gsu;
const MOST_HELD = 64 * KIB;

/** Records the pane's raw output as asciicast v2 events, less our marks and any secrets. */
export class Cast {
  readonly #decoder = new TextDecoder();
  #openMark = "";
  #held = "";
  #seconds = 0;

  constructor(
    readonly journal: JournalWriter,
    readonly options: { since: number; redactor: Redactor },
  ) {}

  /** @param leftOut What is drawn may hold a secret that can't be masked. */
  write(chunk: Uint8Array, leftOut = false): void {
    const step = Math.max(EVENT_BYTES, this.journal.maxLineBytes >> 4);
    for (let at = 0; at < chunk.length; at += step) {
      const text = this.#openMark +
        this.#decoder.decode(chunk.subarray(at, at + step), { stream: true });
      const unmarked = text.replace(MARK, "");
      const cut = UNFINISHED_MARK.exec(unmarked)?.index ?? unmarked.length;
      // A mark is dropped in any case, so its opening is all that need be remembered.
      this.#openMark = unmarked.slice(cut, cut + MARK_OPENING);
      const drawn = unmarked.slice(0, cut);
      this.#draw(leftOut ? drawn.match(SCREEN_SWITCH)?.join("") ?? "" : drawn);
    }
  }

  /** Plain lines, in place of a drawing that was left out. */
  writeText(text: string): void {
    for (const [part] of text.matchAll(EVENT_TEXT)) this.#draw(part.replaceAll("\n", "\r\n"));
  }

  resize({ columns, rows }: Size): void {
    this.#event("r", `${columns}x${rows}`);
  }

  flush(): void {
    this.#event("o", this.#held);
    this.#held = "";
  }

  #draw(text: string): void {
    const { masked, held } = this.options.redactor.maskDrawn(this.#held + text);
    this.#held = held;
    this.#event("o", masked);
    if (held.length > MOST_HELD) this.flush();
  }

  #event(type: "o" | "r", data: string): void {
    if (data === "") return;
    // The clock can be set back, and a recording can't.
    this.#seconds = Math.max(this.#seconds, (Date.now() - this.options.since) / 1000);
    this.journal.appendCast(JSON.stringify([this.#seconds, type, data]) + "\n");
  }
}
