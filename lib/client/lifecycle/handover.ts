/**
 * Carries values to the scripts that tmux starts, in its server's environment. An argv is public,
 * and a file would outlive a `new` that was killed. The scripts hold only references.
 */
import { escapeBytes } from "../../system/byte_strings.ts";

/** Even escaped, this much fits the 128 KiB that Linux allows one variable. */
const PART = /.{1,20000}/gsu;

export class Handover {
  /** What the server is to be started with. */
  readonly variables: Record<string, string> = {};
  #count = 0;

  /** @param id Keeps these names apart from the user's. */
  constructor(readonly id: string) {}

  /** Shell lines that give a variable this value. */
  assign(name: string, value: string, { exported = true } = {}): string {
    let [decoding, word] = ["", ""];
    for (const part of value.match(PART) ?? []) {
      const carrier = `_${this.id}_${this.#count++}`;
      // Deno passes on only UTF-8. The dot keeps a last newline from being dropped.
      const isText = part.isWellFormed();
      this.variables[carrier] = isText ? part : escapeBytes(part);
      if (!isText) decoding += `${carrier}=$(printf %b. "$${carrier}")\n`;
      word += isText ? `\${${carrier}}` : `\${${carrier}%.}`;
    }
    // `command` keeps a variable that this sh holds read-only from ending it.
    return `${decoding}${exported ? "command export " : ""}${name}="${word}"\n`;
  }

  /** The line that removes all that has been handed over so far. */
  get cleanUp(): string {
    return `unset ${Object.keys(this.variables).join(" ")}\n`;
  }
}
