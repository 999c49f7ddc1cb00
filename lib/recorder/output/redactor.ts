import { escape } from "../../vendor/regexp.js";

const MASK = "[redacted]";
/** A line of a many-line value that is shorter than this, such as `}`, is no secret. */
const SHORTEST_LINE = 4;
/** Room for a private key, and a bound on the time that masking takes. */
const MOST_SENT = { lines: 128, length: 4096 };
/** Holding back less than this would hide ordinary prompts' last characters. */
const SHORTEST_HELD_PREFIX = 3;

/** How long a piece of a value must be to be masked: anywhere, and where a row's edge cut it. */
const SHORTEST_PIECE = { inside: 8, atEdge: 3 };

/** What can lie between a value's characters on a screen without showing. */
// deno-lint-ignore no-control-regex
const INVISIBLE = /(\x1b\[[0-?]*[ -/]*(?:[@-~]|$)|\x1b$|[\r\n]+)/;

/** Masks the values given to `--redact`, and the secrets that were sent to the running command. */
export class Redactor {
  #secrets!: string[];
  #pattern!: RegExp;
  #sent: string[] = [];
  #typing: string[] = [];

  constructor(readonly values: string[]) {
    this.#compile();
  }

  /** Masks an answer to a prompt for a secret. One that is short would mask ordinary words. */
  addSent(text: string): void {
    const lines = text.split(/[\r\n]+/).filter((line) => line.trim().length >= SHORTEST_LINE);
    this.#sent.push(
      ...lines.slice(0, MOST_SENT.lines).map((line) => line.slice(0, MOST_SENT.length)),
    );
    this.#sent = this.#sent.slice(-MOST_SENT.lines);
    this.#compile();
  }

  /** Masks an answer that a person has yet to finish, in place of its earlier state. */
  setTyping(text: string): void {
    this.#typing = text.trim().length >= SHORTEST_LINE ? [text.slice(0, MOST_SENT.length)] : [];
    this.#compile();
  }

  forgetSent(): void {
    if (this.#sent.splice(0).length > 0) this.#compile();
  }

  #compile(): void {
    const values = [...this.values, ...this.#sent, ...this.#typing];
    this.#secrets = values.flatMap((value) => {
      const lines = value.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
      return lines.length > 1 ? lines.filter((line) => line.length >= SHORTEST_LINE) : lines;
    }).sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(this.#secrets.map(escape).join("|") || "(?!)", "g");
  }

  get active(): boolean {
    return this.#secrets.length > 0;
  }

  mask(text: string): string {
    return this.active ? text.replace(this.#pattern, MASK) : text;
  }

  /** Masks text that may go on, leaving out an ending that could yet become a secret. */
  maskUnfinished(text: string): string {
    const masked = this.mask(text);
    const prefix = this.#trailingPrefix(masked);
    return prefix >= SHORTEST_HELD_PREFIX ? masked.slice(0, -prefix) : masked;
  }

  /** How much of a text that goes on can be masked now: the rest could yet become a value. */
  decidedLength(text: string): number {
    let length = text.length - this.#trailingPrefix(text);
    for (const { 0: secret, index } of text.matchAll(this.#pattern)) {
      const end = index + secret.length;
      if (index >= length) break;
      if (end > length) length = text.length - this.#trailingPrefix(text.slice(end));
    }
    return length;
  }

  holds(text: string): boolean {
    return this.#secrets.some((secret) => text.includes(secret));
  }

  /** Masks what a line editor has left of a value, by wrapping, scrolling or redrawing it. */
  maskPieces(text: string): string {
    return this.active ? text.replace(/.+/g, (line) => this.#maskPiecesIn(line)) : text;
  }

  #maskPiecesIn(line: string): string {
    // Some editors end a row that goes on with a backslash.
    const [first, last] = [line.search(/\S/), line.trimEnd().replace(/\\$/, "").length];
    let masked = "";
    for (let at = 0; at < line.length;) {
      if (line.startsWith(MASK, at)) {
        masked += MASK;
        at += MASK.length;
        continue;
      }
      let end = at;
      while (end < line.length && this.#isPiece(line.slice(at, end + 1))) end++;
      const piece = line.slice(at, end);
      const wasCut = piece.length >= SHORTEST_PIECE.atEdge &&
        this.#secrets.some((secret) =>
          end >= last && (at <= first || secret.startsWith(piece)) ||
          at <= first && secret.endsWith(piece)
        );
      const hides = wasCut || piece.length >= SHORTEST_PIECE.inside;
      masked += hides ? MASK : line[at];
      at = hides ? end : at + 1;
    }
    return masked;
  }

  #isPiece(text: string): boolean {
    return this.#secrets.some((secret) => secret.includes(text));
  }

  /** Masks text whose lines a value may run across. */
  maskLines(text: string): string {
    const { masked, held } = this.maskDrawn(text);
    return masked + held;
  }

  /**
   * Masks text in which colours and line breaks may interrupt a value. `held` is the ending that
   * could yet become one, for a stream to put before its next chunk.
   */
  maskDrawn(text: string): { masked: string; held: string } {
    if (!this.active) return { masked: text, held: "" };
    const parts = text.split(INVISIBLE);
    const visible = parts.filter((_, index) => index % 2 === 0).join("");
    const shown = visible.split("");
    let matchedTo = 0;
    for (const { 0: secret, index } of visible.matchAll(this.#pattern)) {
      matchedTo = index + secret.length;
      shown.fill("", index, matchedTo)[index] = MASK;
    }
    const heldFrom = visible.length - this.#trailingPrefix(visible.slice(matchedTo));
    let masked = "", held = "", at = 0;
    parts.forEach((part, index) => {
      if (index % 2 === 1) {
        if (at > heldFrom) held += part;
        else masked += part;
        return;
      }
      const kept = Math.max(0, Math.min(part.length, heldFrom - at));
      masked += shown.slice(at, at + kept).join("");
      held += part.slice(kept);
      at += part.length;
    });
    return { masked, held };
  }

  /** The length of the longest ending of the text that begins a secret. */
  #trailingPrefix(text: string): number {
    const longest = Math.min(text.length, (this.#secrets[0]?.length ?? 1) - 1);
    for (let length = longest; length > 0; length--) {
      const ending = text.slice(-length);
      if (this.#secrets.some((secret) => secret.startsWith(ending))) return length;
    }
    return 0;
  }
}
