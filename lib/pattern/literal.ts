import { NEWLINE } from "../system/text.ts";
import type { CharSet } from "./char_set.ts";
import { type Advance, type Automaton, MAX_PARTS, type Step } from "./nfa.ts";
import type { Syntax } from "./syntax.ts";

/** A letter and its other cases. */
const MAX_VARIANTS = 4;

/**
 * The automaton of a plain text, by Knuth, Morris and Pratt. A thread is the length of a prefix
 * that has been seen. The longest stands for all the others, so where the NFA of a text that
 * overlaps itself would follow thousands of threads, this follows one.
 */
export class Literal implements Automaton {
  readonly start = 0;
  readonly sets: CharSet[] = [];
  /** The index of each character's set. */
  readonly #symbolOf = new Map<number, number>();
  readonly #text: number[] = [];
  /** For each length of prefix, the longest shorter prefix that it ends with. */
  readonly #border = [0, 0];

  /** Gives nothing unless the pattern is a run of characters, each in one case or in all. */
  static of(syntax: Syntax): Literal | undefined {
    const literal = new Literal();
    return literal.#append(syntax) && literal.#text.length > 0 ? literal : undefined;
  }

  get size(): number {
    return this.#text.length + 1;
  }

  advance(threads: number[], { codePoint }: Step): Advance {
    const seen = Math.max(0, ...threads);
    const next = this.#extend(seen, this.#symbolOf.get(codePoint));
    return { moved: next > 0 ? [next] : [], matched: seen === this.#text.length, work: 1 };
  }

  #extend(seen: number, symbol: number | undefined): number {
    if (symbol === undefined) return 0;
    while (seen > 0 && this.#text[seen] !== symbol) seen = this.#border[seen]!;
    return this.#text[seen] === symbol ? seen + 1 : 0;
  }

  #append(node: Syntax): boolean {
    if (node.kind === "sequence") return node.parts.every((part) => this.#append(part));
    if (this.#text.length === MAX_PARTS) return false;
    const symbol = node.kind === "char" ? this.#symbolFor(node.set) : undefined;
    if (symbol === undefined) return false;
    const length = this.#text.push(symbol);
    if (length > 1) this.#border[length] = this.#extend(this.#border[length - 1]!, symbol);
    return true;
  }

  /** Sets must be the same or share nothing, so that each character is one symbol. */
  #symbolFor(set: CharSet): number | undefined {
    const members: number[] = [];
    for (const [low, high] of set) {
      for (let member = low; member <= high; member++) {
        if (member === NEWLINE || members.push(member) > MAX_VARIANTS) return undefined;
      }
    }
    const known = members.map((member) => this.#symbolOf.get(member)).find((one) =>
      one !== undefined
    );
    if (known !== undefined) return this.sets[known]!.join() === set.join() ? known : undefined;
    for (const member of members) this.#symbolOf.set(member, this.sets.length);
    return this.sets.push(set) - 1;
  }
}
