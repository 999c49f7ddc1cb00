import { signalForeground } from "../../system/processes.ts";
import { ttyModes } from "../../system/tty_modes.ts";
import type { Pane } from "../pane.ts";
import { notDelivered } from "./refusals.ts";
import type { Stroke } from "./strokes.ts";

/** In line mode the tty keeps this much of a line, and silently drops the rest. */
const TTY_LINE_BYTES = Deno.build.os === "linux" ? 4095 : 1023;
/**
 * Behind a full buffer of unread input (4 kB on Linux, 1,022 bytes on macOS), a typed Ctrl-C never
 * reaches the tty. Half leaves room for what a person typed, which is not counted.
 */
const CLOGGING_BYTES = TTY_LINE_BYTES / 2;
export const CTRL_C = 3;

export function isInterrupt(bytes: Uint8Array): boolean {
  return bytes.length === 1 && bytes[0] === CTRL_C;
}

/** Writes one command's input, within what the tty's small buffer can take. */
export class TtyBuffer {
  #sentBytes = 0;
  #lineBytes = 0;

  constructor(readonly pane: Pane) {}

  /** Refuses input with a line that the tty would cut. */
  async requireLinesToFit(strokes: Stroke[]): Promise<void> {
    let line = this.#lineBytes;
    let longest = 0;
    for (const { bytes } of strokes) {
      for (const byte of bytes) {
        // Newline, return, Ctrl-C, Ctrl-D and Ctrl-U each empty the tty's line.
        if (byte === 10 || byte === 13 || byte === CTRL_C || byte === 4 || byte === 21) line = 0;
        else if (++line > longest) longest = line;
      }
    }
    if (longest > TTY_LINE_BYTES) {
      if ((await ttyModes(this.pane.tty))?.lineMode ?? true) {
        throw notDelivered(
          "E_BAD_ARGS",
          `a line of ${longest} bytes would be cut: the program reads whole lines, and the tty ` +
            `keeps ${TTY_LINE_BYTES} bytes of each; send shorter lines, or use a file`,
        );
      }
      line = 0;
    }
    this.#lineBytes = line;
  }

  async write(bytes: Uint8Array): Promise<void> {
    const signalled = isInterrupt(bytes) && await this.#interruptPastUnreadInput();
    if (!signalled) await this.pane.type(bytes);
    this.#sentBytes += bytes.length;
  }

  async #interruptPastUnreadInput(): Promise<boolean> {
    const { tty, terminal: { state } } = this.pane;
    if (this.#sentBytes < CLOGGING_BYTES || state.phase !== "running") return false;
    return (await ttyModes(tty))?.signals === true &&
      signalForeground(state.processes.pane, "SIGINT");
  }
}
