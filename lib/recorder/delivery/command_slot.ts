import { attempt, openPrivate, padded, writeAt } from "../../system/files.ts";
import { encode, NEWLINE } from "../../system/text.ts";

/** The shell's own word on the last command file that it took up. */
export interface ShellStatus {
  serial: number;
  /** Missing while it runs. */
  code?: number;
}

const SPACE = 0x20;
const EMPTY_PAGE = padded("").fill(SPACE);

/**
 * The two files through which a command reaches the shell and its status comes back. They keep
 * their disk blocks between commands, so that a short command still runs on a full disk.
 */
export class CommandSlot {
  #command: Deno.FsFile;
  #size = Infinity;

  constructor(readonly runDir: string) {
    this.#command = openPrivate(`${runDir}/command`);
  }

  /** Makes the file again, in case its folder was deleted. */
  reopen(): void {
    this.#command.close();
    this.#command = openPrivate(`${this.runDir}/command`);
  }

  put(script: string): void {
    // Padded with spaces: to zsh each empty line is a command, and costs system calls.
    const text = encode(script);
    const bytes = new Uint8Array(Math.max(text.length + 1, EMPTY_PAGE.length)).fill(SPACE);
    bytes.set(text);
    bytes[bytes.length - 1] = NEWLINE;
    writeAt(this.#command, bytes, 0);
    if (bytes.length < this.#size) this.#command.truncateSync(bytes.length);
    this.#size = bytes.length;
  }

  /** Leaves no trace of a command that has started. */
  wipe(): void {
    attempt(() => {
      writeAt(this.#command, EMPTY_PAGE, 0);
      if (this.#size > EMPTY_PAGE.length) this.#command.truncateSync(EMPTY_PAGE.length);
      this.#size = EMPTY_PAGE.length;
    });
  }

  /** Stops the shell from starting this serial, and says whether that was in time. */
  withdraw(serial: number): boolean {
    this.#command.truncateSync(this.#size = 0);
    return this.status()?.serial !== serial;
  }

  status(): ShellStatus | undefined {
    // Most shells overwrite the first line in place, and fish appends the second.
    const text = attempt(() => Deno.readTextFileSync(`${this.runDir}/status`)) ?? "";
    let latest: ShellStatus | undefined;
    for (const [, serial, code] of text.matchAll(/^(\d+) (?:started|(\d+))$/gm)) {
      if (latest && Number(serial) < latest.serial) continue;
      latest = { serial: Number(serial), code: code === undefined ? undefined : Number(code) };
    }
    return latest;
  }
}
