import { NEWLINE } from "../system/text.ts";
import { type CharSet, clip, type Range } from "./char_set.ts";
import type { Syntax } from "./syntax.ts";

/** A run of bytes, given as the bytes allowed at each position. */
export type Needle = (readonly number[])[];

interface Analysis {
  /** Every match is one of these, from end to end. */
  whole?: Needle[];
  /** Every match contains one of these. */
  within: Needle[];
}

/** The empty needle, which is found everywhere. */
const ANYTHING: Needle[] = [[]];
const LINE_EDGE: Needle[] = [[[NEWLINE]]];

// Beyond these the analysis settles for weaker needles, so it is quick for any pattern.
const MAX_NODES = 500;
const MAX_NEEDLES = 32;
const MAX_LENGTH = 32;

/** The code points that UTF-8 writes in one to four bytes, and the fixed bits of the first byte. */
const ENCODINGS: { span: Range; lead: number }[] = [
  { span: [0, 0x7f], lead: 0 },
  { span: [0x80, 0x7ff], lead: 0xc0 },
  { span: [0x800, 0xffff], lead: 0xe0 },
  { span: [0x10000, 0x10ffff], lead: 0xf0 },
];

/** Needles, as rare as can be found, one of which is in `\n` + line + `\n` if the line matches. */
export function requiredNeedles(syntax: Syntax): Needle[] {
  let budget = MAX_NODES;

  // `first` and `last`: nothing in the pattern comes before, or after, this node. Only there
  // does an anchor stand for a newline, so that no newline is ever asked for twice.
  function analyse(node: Syntax, place: { first: boolean; last: boolean }): Analysis {
    if (budget-- <= 0) return { within: ANYTHING };
    switch (node.kind) {
      case "char":
        return exactly(encode(node.set));
      case "line-start":
        return exactly(place.first ? LINE_EDGE : ANYTHING);
      case "line-end":
        return exactly(place.last ? LINE_EDGE : ANYTHING);
      case "choice": {
        const parts = node.parts.map((part) => analyse(part, place));
        const within = parts.flatMap((part) => part.within);
        if (within.length > MAX_NEEDLES) return { within: ANYTHING };
        const complete = parts.every((part) => part.whole);
        return { within, whole: complete ? parts.flatMap((part) => part.whole!) : undefined };
      }
      case "sequence":
      case "repeat": {
        const parts = flatten(node);
        const chain = new Chain();
        for (const [index, part] of parts.entries()) {
          const first = place.first && index === 0;
          const last = place.last && index === parts.length - 1;
          if (part.kind !== "repeat") chain.append(analyse(part, { first, last }));
          else chain.appendRepeat(analyse(part.part, { first: false, last: false }), part);
        }
        return chain.finish();
      }
      default:
        return exactly(ANYTHING);
    }
  }

  return analyse(syntax, { first: true, last: true }).within;
}

/** Joins neighbouring parts into runs, and keeps the rarest needles that it sees. */
class Chain {
  #run = ANYTHING;
  #rarest = ANYTHING;
  #unbroken = true;

  append({ whole, within }: Analysis): void {
    if (!whole) {
      this.#consider(within);
      return this.#restart(ANYTHING);
    }
    const tooMany = this.#run.length * whole.length > MAX_NEEDLES;
    if (tooMany || this.#run.some((needle) => needle.length >= MAX_LENGTH)) this.#restart(whole);
    else this.#run = this.#run.flatMap((head) => whole.map((tail) => head.concat(tail)));
  }

  appendRepeat(part: Analysis, { min, max }: { min: number; max: number }): void {
    if (min === 0 && max === 1 && part.whole) return this.append(exactly([[], ...part.whole]));
    const copies = Math.min(min, MAX_LENGTH);
    for (let copy = 0; copy < copies; copy++) this.append(part);
    if (copies === max) return;
    // The first copies touch what comes before the repeat, and the last ones what comes after.
    this.#restart(ANYTHING);
    for (let copy = 0; copy < copies; copy++) this.append(part);
  }

  finish(): Analysis {
    this.#consider(this.#run);
    return { whole: this.#unbroken ? this.#run : undefined, within: this.#rarest };
  }

  #restart(run: Needle[]): void {
    this.#consider(this.#run);
    this.#run = run;
    this.#unbroken = false;
  }

  #consider(needles: Needle[]): void {
    if (likelihood(needles) < likelihood(this.#rarest)) this.#rarest = needles;
  }
}

function exactly(needles: Needle[]): Analysis {
  return { whole: needles, within: needles };
}

function flatten(node: Syntax): Syntax[] {
  return node.kind === "sequence" ? node.parts.flatMap(flatten) : [node];
}

/** One needle for each length that the set's members have in UTF-8. They may admit more. */
function encode(set: CharSet): Needle[] {
  return ENCODINGS.flatMap(({ span, lead }, trailing) => {
    const ranges = clip(set, span);
    if (ranges.length === 0) return [];
    const needle: Needle = [];
    for (let left = trailing; left >= 0; left--) {
      const bytes = new Set<number>();
      for (const [low, high] of ranges) {
        const from = low >> 6 * left;
        const to = Math.min(high >> 6 * left, from + 0x7f);
        for (let bits = from; bits <= to; bits++) {
          bytes.add(left === trailing ? lead | bits : 0x80 | bits & 0x3f);
        }
      }
      bytes.delete(NEWLINE);
      needle.push([...bytes]);
    }
    return [needle];
  });
}

/** A guess at the chance that one of the needles starts at a given byte of terminal output. */
export function likelihood(needles: Needle[]): number {
  let sum = 0;
  for (const needle of needles) {
    let product = 1;
    for (const bytes of needle) {
      let share = 0;
      for (const byte of bytes) share += shareOf(byte);
      product *= Math.min(share, 1);
    }
    sum += product;
  }
  return sum;
}

function shareOf(byte: number): number {
  if (byte === 0x20) return 0.15;
  if (byte === NEWLINE) return 0.1; // an anchor alone rules out no line
  if (byte >= 0x61 && byte <= 0x7a || byte >= 0x2d && byte <= 0x3a) return 0.03;
  if (byte >= 0xe3 && byte <= 0xe9) return 0.03; // these lead kana and most Han characters
  return 0.005;
}
