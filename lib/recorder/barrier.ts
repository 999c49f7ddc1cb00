import { Changes } from "../system/time.ts";

/** Terminals ignore a NUL, even in the middle of an escape sequence. */
const NUL = 0;
const PATIENCE_MS = 1000;

/**
 * Proves that tmux has caught up. A byte printed to the pane comes back behind all earlier output,
 * and after tmux has had its turn to pass on earlier input.
 */
export class Barrier {
  readonly #changes = new Changes();
  #isOut = false;
  #isPrinting = false;

  constructor(readonly print: (text: string) => Promise<void>) {}

  /** Resolves when output arrives, be it that byte or not, or when a stopped tty holds it up. */
  async pass(): Promise<void> {
    if (!this.#isPrinting) {
      this.#isOut = this.#isPrinting = true;
      this.print(String.fromCharCode(NUL)).catch(() => this.#arrived())
        .finally(() => this.#isPrinting = false);
    }
    await this.#changes.until(() => !this.#isOut, PATIENCE_MS);
  }

  /** Sees each chunk of output, and says whether it is nothing but our byte. */
  take(chunk: Uint8Array): boolean {
    if (this.#isOut) this.#arrived();
    return chunk.length === 1 && chunk[0] === NUL;
  }

  #arrived(): void {
    this.#isOut = false;
    this.#changes.notify();
  }
}
