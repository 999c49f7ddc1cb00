import type { Size } from "../../../protocol/state.ts";
import { attempt, writeAll } from "../../../system/files.ts";
import { encode } from "../../../system/text.ts";

/** The alternate screen, with no cursor and no wrapping. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/** For a tty that was never given a size. */
const USUAL_SIZE: Size = { columns: 80, rows: 24 };

export function screenSize(): Size {
  const size = attempt(() => Deno.consoleSize());
  return size?.columns && size.rows ? size : USUAL_SIZE;
}

/** The person's screen and keyboard, for as long as they are taken. */
export class Display {
  /** What each row shows. Missing while the screen is not ours. */
  #shown: string[] | undefined;

  get isTaken(): boolean {
    return this.#shown !== undefined;
  }

  take(): void {
    Deno.stdin.setRaw(true);
    this.#shown = [];
    write(ENTER);
  }

  /** Leaves the screen as it was found, if it is still there. */
  release(): void {
    if (!this.#shown) return;
    this.#shown = undefined;
    attempt(() => write(LEAVE));
    attempt(() => Deno.stdin.setRaw(false));
  }

  /** Has the next frame drawn whole: a resize leaves anything on the screen. */
  forget(): void {
    this.#shown &&= [];
  }

  /** Writes only the rows that changed. */
  show(rows: string[]): void {
    const shown = this.#shown!;
    this.#shown = rows;
    write(rows.map((row, at) => row === shown[at] ? "" : `\x1b[${at + 1}H\x1b[2K${row}`).join(""));
  }
}

function write(text: string): void {
  writeAll(Deno.stdout, encode(text));
}
