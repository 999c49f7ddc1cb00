import { makeFolder, sizeOf } from "../../system/files.ts";
import { lockFile } from "../../system/lock.ts";
import { encode } from "../../system/text.ts";

/**
 * A channel's record, which outlasts any tmux server. Its `signals` file grows by a byte for each
 * signal, so one wakes every waiter. Its `taken` file is as long as the signals that were used.
 */
export class Ledger {
  readonly folder: string;
  readonly signalsFile: string;
  readonly #takenFile: string;

  constructor(homeFolder: string, channel: string) {
    // A folder each, so that a waiter is woken by its own channel alone. `+` keeps apart names
    // that differ in case, on file systems that don't.
    this.folder = `${homeFolder}/channels/${channel.replace(/[A-Z]/g, "+$&")}`;
    this.signalsFile = `${this.folder}/signals`;
    this.#takenFile = `${this.folder}/taken`;
    makeFolder(this.folder);
  }

  get signals(): number {
    return sizeOf(this.signalsFile);
  }

  get remembers(): boolean {
    return this.signals > sizeOf(this.#takenFile);
  }

  record(): void {
    Deno.writeFileSync(this.signalsFile, encode("."), { append: true, mode: 0o600 });
  }

  /** Uses up the signals so far, and says whether there was any. */
  async take(signal: AbortSignal): Promise<boolean> {
    const file = await lockFile(this.#takenFile, signal);
    try {
      signal.throwIfAborted();
      const { remembers } = this;
      file?.truncateSync(this.signals);
      return remembers;
    } finally {
      file?.close();
    }
  }
}
