import { Changes } from "../system/time.ts";

/** Terminals ignore a NUL, even in the middle of an escape sequence. */
const NUL = 0;
const PATIENCE_MS = 1000;
/** More NULs than this in one read are a program's. */
const MOST_AT_ONCE = 8;

/**
 * Proves that tmux has caught up. A byte printed to the pane comes back behind all earlier output,
 * and after tmux has had its turn to pass on earlier input.
 */
export class Barrier {
  readonly #changes = new Changes();
  #isOut = false;
  #printing = 0;
  /** When each byte that has yet to come back was printed. */
  #unseen: number[] = [];

  constructor(readonly print: (text: string) => Promise<void>) {}

  /** Resolves when output arrives, be it that byte or not, or when a stopped tty holds it up. */
  async pass(): Promise<void> {
    if (this.#printing === 0) this.#printByte();
    await this.#changes.until(() => !this.#isOut, PATIENCE_MS);
  }

  /** Says whether all that was printed before the call has come within the time, to the last byte. */
  drain(ms: number): Promise<boolean> {
    this.#printByte();
    return this.#changes.until(() => this.#unseen.length === 0, ms);
  }

  /** Sees each chunk of output, and says whether it is nothing but our bytes. */
  take(chunk: Uint8Array): boolean {
    for (let at = 0; this.#unseen.length > 0 && (at = chunk.indexOf(NUL, at) + 1) > 0;) {
      this.#unseen.shift();
    }
    this.#arrived();
    return chunk.length <= MOST_AT_ONCE && chunk.every((byte) => byte === NUL);
  }

  #printByte(): void {
    const now = Date.now();
    // Ctrl-C makes the tty throw its output away, ours included.
    this.#unseen = [...this.#unseen.filter((at) => now - at < PATIENCE_MS), now];
    this.#isOut = true;
    this.#printing++;
    this.print(String.fromCharCode(NUL)).catch(() => this.#arrived())
      .finally(() => this.#printing--);
  }

  #arrived(): void {
    this.#isOut = false;
    this.#changes.notify();
  }
}
