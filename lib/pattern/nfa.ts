import { NEWLINE } from "../system/text.ts";
import { type CharSet, contains, WORD } from "./char_set.ts";
import { PatternError } from "./pattern_error.ts";
import type { Assertion, Syntax } from "./syntax.ts";

/** What lies on one side of a position: all that an assertion can ask about. */
export const EDGE = 0, WORD_CHAR = 1, OTHER_CHAR = 2;

export function sideOf(codePoint: number): number {
  if (codePoint === NEWLINE) return EDGE;
  return contains(WORD, codePoint) ? WORD_CHAR : OTHER_CHAR;
}

const HOLDS: Record<Assertion, (before: number, after: number) => boolean> = {
  "line-start": (before) => before === EDGE,
  "line-end": (_, after) => after === EDGE,
  "word-edge": (before, after) => (before === WORD_CHAR) !== (after === WORD_CHAR),
  "no-word-edge": (before, after) => (before === WORD_CHAR) === (after === WORD_CHAR),
};

/** Bounds memory, and the work that one character can cost. A 64 KiB literal fits. */
export const MAX_PARTS = 100_000;

/** The thread that has reached the end of the pattern. */
const ACCEPT = 0;

interface Instruction {
  kind: "accept" | "char" | "fork" | Assertion;
  next: number;
  /** A fork's other target, or the index of a character's set. */
  operand: number;
}

export interface Step {
  before: number;
  codePoint: number;
}

export interface Advance {
  /** It may hold repeats. */
  moved: number[];
  /** A match ends just before the character. */
  matched: boolean;
  /** How many threads were looked at. */
  work: number;
}

/** Follows a pattern's threads, which are numbers below `size`, over code points. */
export interface Automaton {
  readonly start: number;
  readonly size: number;
  /** The distinct sets of the pattern. */
  readonly sets: CharSet[];
  /** Moves `threads`, which it may empty, over one character. */
  advance(threads: number[], step: Step): Advance;
}

/** A Thompson automaton. A thread is the index of an instruction. */
export class Nfa implements Automaton {
  readonly start: number;
  readonly sets: CharSet[] = [];
  readonly #program: Instruction[] = [{ kind: "accept", next: 0, operand: 0 }];
  readonly #setByIdentity = new Map<CharSet, number>();
  readonly #setByContent = new Map<string, number>();
  readonly #visitedIn: Float64Array;
  #round = 0;
  #parts = 0;

  constructor(syntax: Syntax) {
    this.start = this.#compile(syntax, ACCEPT);
    this.#visitedIn = new Float64Array(this.size);
  }

  get size(): number {
    return this.#program.length;
  }

  advance(threads: number[], { before, codePoint }: Step): Advance {
    const after = sideOf(codePoint);
    const round = ++this.#round;
    const moved: number[] = [];
    let work = 0;
    for (; threads.length > 0; work++) {
      const thread = threads.pop()!;
      if (this.#visitedIn[thread] === round) continue;
      this.#visitedIn[thread] = round;
      const { kind, next, operand } = this.#program[thread]!;
      if (kind === "char") {
        if (after !== EDGE && contains(this.sets[operand]!, codePoint)) moved.push(next);
      } else if (kind === "fork") threads.push(next, operand);
      else if (kind !== "accept" && HOLDS[kind](before, after)) threads.push(next);
    }
    return { moved, matched: this.#visitedIn[ACCEPT] === round, work };
  }

  /** Compiles back to front: returns the entry of code that matches `node` and goes to `next`. */
  #compile(node: Syntax, next: number): number {
    if (++this.#parts > MAX_PARTS) {
      throw new PatternError("the pattern is too large once its repeats are written out");
    }
    switch (node.kind) {
      case "char":
        return this.#emit({ kind: "char", next, operand: this.#indexOf(node.set) });
      case "sequence":
        for (let at = node.parts.length; at-- > 0;) next = this.#compile(node.parts[at]!, next);
        return next;
      case "choice":
        return node.parts.map((part) => this.#compile(part, next)).reduce((a, b) =>
          this.#fork(a, b)
        );
      case "repeat": {
        let entry = next;
        let copies = node.min;
        if (node.max === Infinity) {
          const loop = this.#fork(next, next);
          const body = this.#program[loop]!.operand = this.#compile(node.part, loop);
          entry = copies-- > 0 ? body : loop;
        } else {
          for (let optional = node.max - node.min; optional > 0; optional--) {
            entry = this.#fork(next, this.#compile(node.part, entry));
          }
        }
        while (copies-- > 0) entry = this.#compile(node.part, entry);
        return entry;
      }
      default:
        return this.#emit({ kind: node.kind, next, operand: 0 });
    }
  }

  #fork(next: number, operand: number): number {
    return this.#emit({ kind: "fork", next, operand });
  }

  #emit(instruction: Instruction): number {
    return this.#program.push(instruction) - 1;
  }

  #indexOf(set: CharSet): number {
    let index = this.#setByIdentity.get(set);
    if (index === undefined) {
      const content = set.join();
      index = this.#setByContent.get(content) ?? this.sets.push(set) - 1;
      this.#setByContent.set(content, index);
      this.#setByIdentity.set(set, index);
    }
    return index;
  }
}
