import { readProc } from "../../system/processes.ts";
import { decode, encode } from "../../system/text.ts";
import { sleep } from "../../system/time.ts";
import { ttyModes } from "../../system/tty_modes.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import type { Foreground } from "../questions/foreground.ts";
import { wording } from "../questions/wording.ts";
import { type Reader, readerOf, takesStream } from "./readers.ts";
import { isEnter, type Stroke, withEnterApart } from "./strokes.ts";

/** A program may take an Enter that follows other text closely as part of a paste. */
const BEFORE_ENTER_MS = 200;
/** Longer text is written at once: no person types it, so a program must expect a paste. */
const MOST_KEYS = 200;
/** A program that takes longer than this over one write is not waited for again in that input. */
const PATIENCE_MS = 1000;
/** After this, the rest of a text goes in one write. */
const SPELLING_MS = 3000;
const LOOK_MS = 2;
/** What may answer a question by its first key. */
const SHORT_ANSWER = /^([\p{L}\d]|yes|no)$/iu;
const ANSWERED_EARLY =
  "the first key answered the question, so the rest of that answer was not typed";

export interface Typing {
  /** What reads the first stroke, if that was worth finding out. */
  reader?: Reader;
  /** By the clock. After it nothing waits for the program. */
  deadline: number;
  write(bytes: Uint8Array): Promise<void>;
  /** The program has drawn a mask in place of this text. */
  onMasked(text: string): void;
  /** Whether what the input was meant for is still there. It is asked after each pause. */
  mayGoOn(): Promise<boolean>;
}

/** Writes strokes at the pace that their reader needs. */
export class Typist {
  /** When text was last read, by a program that may take it for a paste. */
  #textAt = 0;
  /** When to stop waiting for the program to read the input that is being typed. */
  #waitsUntil = 0;
  /** The text that was typed last and has yet to be entered, with the rows that showed before it. */
  #unentered: { text: string; wasShown: string[] } | undefined;

  constructor(readonly parts: { pane: Pane; follower: Follower }) {}

  /** @returns Why some text was left untyped, if any was. */
  async type(strokes: Stroke[], typing: Typing): Promise<string | undefined> {
    const queue = [...strokes];
    this.#waitsUntil = typing.deadline;
    let { reader } = typing;
    let shortfall: string | undefined;
    for (let stroke; (stroke = queue.shift());) {
      reader ??= await this.#findReader();
      if (!takesStream(reader)) {
        queue.unshift(...withEnterApart(stroke));
        stroke = queue.shift()!;
      }
      const { bytes } = stroke;
      if (takesStream(reader)) {
        await typing.write(bytes);
      } else if (stroke.isText) {
        if (await this.#typeText(bytes, reader, typing) === "answered") {
          const enter = queue[0] && isEnter(queue[0]) && queue.shift();
          if (enter || bytes.length > 1) shortfall = ANSWERED_EARLY;
        }
      } else {
        const early = isEnter(stroke) ? this.#textAt + BEFORE_ENTER_MS - Date.now() : 0;
        if (early > 0) await sleep(early);
        const pauses = early > 0 || isEnter(stroke) && this.#unentered;
        if (isEnter(stroke)) {
          // A busy program may have drawn its mask only now.
          await this.#lookForMask(typing);
          this.#unentered = undefined;
        }
        if (pauses && !await typing.mayGoOn()) return endedBefore(queue);
        if (queue.length === 0) await typing.write(bytes);
        else await this.#writeUntilRead(bytes, typing);
      }
      if (queue.length === 0) break;
      if (stroke.pauseMs > 0) await sleep(stroke.pauseMs);
      if (!await typing.mayGoOn()) return endedBefore(queue);
      // Enter may have started another program.
      if (bytes.at(-1) === 13) reader = undefined;
    }
    return shortfall;
  }

  #findReader(): Promise<Reader> {
    const { pane, follower } = this.parts;
    const job = pane.foreground(true);
    return readerOf(job, { modes: follower.shaper.modes, tty: () => ttyModes(job.tty) });
  }

  /** Types a character at a time, each once the last has been read, for as long as that is quick. */
  async #typeText(
    bytes: Uint8Array,
    reader: Reader,
    typing: Typing,
  ): Promise<"answered" | undefined> {
    const text = bytes.length <= 4 * MOST_KEYS ? decode(bytes) : "";
    const keys = reader === "keys" ? this.#keysOf(text) : [];
    const wasShown = this.#shown().rows;
    const start = Date.now();
    let rest = bytes;
    for (const [at, key] of keys.entries()) {
      if (Date.now() >= Math.min(start + SPELLING_MS, this.#waitsUntil)) break;
      if (at > 0 && !await typing.mayGoOn()) break;
      const before = at === 0 && SHORT_ANSWER.test(text) ? this.#shown() : undefined;
      const piece = encode(key);
      await this.#writeUntilRead(piece, typing);
      rest = rest.subarray(piece.length);
      if (before && await this.#hasMovedOn(before, key)) return "answered";
    }
    if (rest.length > 0 && (rest === bytes || await typing.mayGoOn())) {
      await this.#writeUntilRead(rest, typing);
    }
    this.#textAt = Date.now();
    this.#unentered = { text, wasShown };
    await this.#lookForMask(typing);
    return undefined;
  }

  async #lookForMask(typing: Typing): Promise<void> {
    if (!this.#unentered) return;
    const { text, wasShown } = this.#unentered;
    await this.parts.pane.barrier.drain(Math.min(PATIENCE_MS, typing.deadline - Date.now()));
    const { rows } = this.#shown();
    const masked = rows.slice(-2).find(wording.endsInMask);
    if (masked && !wasShown.includes(masked) && !rows.some((row) => row.includes(text))) {
      typing.onMasked(text);
    }
  }

  /** The characters that are to be typed one by one. The rest goes in one write. */
  #keysOf(text: string): string[] {
    // An escape sequence has to come in one read.
    const keys = text.includes("\x1b") ? [] : text.match(/.\p{M}*/gsu) ?? [];
    if (!this.parts.follower.shaper.modes.cursorHidden) return keys.length <= MOST_KEYS ? keys : [];
    // A library that draws its own cursor takes text in one read, and Ink can lose one of two quick keys.
    return SHORT_ANSWER.test(text) ? keys.slice(0, 1) : [];
  }

  /** Writes, and waits until the program has read it and is listening again. */
  async #writeUntilRead(bytes: Uint8Array, typing: Typing): Promise<void> {
    const { pane } = this.parts;
    const before = Date.now() < this.#waitsUntil ? pane.foreground(true) : undefined;
    const readBefore = bytesReadBy(before?.pid);
    await typing.write(bytes);
    if (!before) return;
    const until = Math.min(Date.now() + PATIENCE_MS, this.#waitsUntil);
    await pane.barrier.pass();
    // It must be seen at rest twice, since it may sleep for a moment between a key and its effect.
    let resting: Foreground | undefined;
    while (Date.now() < until && pane.terminal.state.phase !== "idle") {
      const count = bytesReadBy(before.pid);
      const hasRead = count === undefined || count >= readBefore! + bytes.length;
      const now = pane.foreground(true);
      const rests = (hasRead || now.pid !== before.pid) && !now.busy && now.interest !== "none";
      if (rests && resting && resting.pulse.isStill(resting.task ? [resting.task] : []) !== false) {
        break;
      }
      resting = rests ? now : undefined;
      await sleep(LOOK_MS);
    }
    if (Date.now() >= until) this.#waitsUntil = 0;
  }

  #shown(): Shown {
    const { follower: { pending, transcript } } = this.parts;
    const rows = pending.split("\n").filter((row) => row.trim() !== "");
    return { rows, count: transcript.journal.end.lines + rows.length };
  }

  /**
   * Whether one key took the program past its question. The rest of `yes`, and its Enter, would
   * then answer the next question unseen.
   */
  async #hasMovedOn(before: Shown, key: string): Promise<boolean> {
    await this.parts.pane.barrier.pass();
    const { rows, count } = this.#shown();
    const squeezed = (row: string): string => row.replace(/\s/g, "");
    const echo = squeezed(before.rows.at(-1) ?? "") + key;
    if (rows.some((row) => squeezed(row) === echo)) return false;
    const question = /\p{L}[\p{L} ]{3,}\?/u.exec(before.rows.join("\n"))?.[0];
    return count > before.count || !!question && !rows.some((row) => row.includes(question));
  }
}

/** The rows that have not settled, and how many there are with those that have. */
interface Shown {
  rows: string[];
  count: number;
}

/** From any file, so it can show only that some input has yet to be read. */
function bytesReadBy(pid: number | undefined): number | undefined {
  const count = pid && /^rchar: (\d+)/.exec(readProc(`${pid}/io`) ?? "")?.[1];
  return count ? Number(count) : undefined;
}

function endedBefore(rest: Stroke[]): string | undefined {
  return rest.some(({ isText }) => isText)
    ? "the command ended before all of the input was typed, and the rest was thrown away"
    : undefined;
}
