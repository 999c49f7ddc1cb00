import { Changes } from "../system/time.ts";
import type { Pane } from "./pane.ts";

/** Terminals ignore a NUL, even in the middle of an escape sequence. */
const NUL = 0;
const PATIENCE_MS = 1000;

/**
 * Proves that tmux has caught up. A byte printed to the pane comes back behind all earlier output,
 * and after tmux has had its turn to pass on earlier input.
 */
export class Fence {
  readonly #changes = new Changes();
  #isOut = false;
  #isPrinting = false;

  constructor(readonly pane: Pane) {}

  /** Resolves when output arrives, be it the fence or not, or when a stopped tty holds it up. */
  async pass(): Promise<void> {
    if (this.#isPrinting) return;
    this.#isOut = this.#isPrinting = true;
    this.pane.print(String.fromCharCode(NUL)).catch(() => this.#arrived())
      .finally(() => this.#isPrinting = false);
    await this.#changes.until(() => !this.#isOut, PATIENCE_MS);
  }

  /** Sees each chunk of output, and says whether it is nothing but a fence. */
  take(chunk: Uint8Array): boolean {
    if (this.#isOut) this.#arrived();
    return chunk.length === 1 && chunk[0] === NUL;
  }

  #arrived(): void {
    this.#isOut = false;
    this.#changes.notify();
  }
}
