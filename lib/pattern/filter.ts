import { NEWLINE } from "../system/text.ts";
import { likelihood, type Needle } from "./needles.ts";
import { wordsOf } from "./words.ts";

const MAX_LANES = 4;
/** A hit must stay in the state until the word's other three bytes have been shifted in. */
const SLACK = 3;

/**
 * Finds needles by shift-or, four bytes a step. The state has one bit for each position of each
 * lane, clear while the text so far agrees with the lane up to there. Needles are cut to fit a
 * lane and may share one, so a hit can be false, but none is missed.
 */
export class Filter {
  readonly #lanes: number;
  /** For each byte, the bits of the positions that don't allow it. */
  readonly #byByte: Int32Array;
  /** The same for two bytes, read as a little-endian number. */
  readonly #byPair = new Int32Array(1 << 16);
  /** The bit of each lane's last position. */
  readonly #ends: number = 0;

  constructor(needles: Needle[]) {
    let lanes = share(needles, 1);
    for (let count = 2; count <= Math.min(needles.length, MAX_LANES); count++) {
      const other = share(needles, count);
      if (likelihood(other) < likelihood(lanes)) lanes = other;
    }
    // The empty needle is in every line. It leaves no lanes, and `find` then rules nothing out.
    if (lanes.some((needle) => needle.length === 0)) lanes = [];
    this.#lanes = lanes.length;

    let used = 0;
    const allowed = new Int32Array(256);
    for (const [lane, needle] of lanes.entries()) {
      for (const [position, bytes] of needle.entries()) {
        const bit = 1 << position * lanes.length + lane;
        used |= bit;
        for (const byte of bytes) allowed[byte]! |= bit;
        if (position === needle.length - 1) this.#ends |= bit;
      }
    }
    this.#byByte = allowed.map((bits) => used & ~bits);

    // Most bytes are alike to the needles, and copying a row is far cheaper than computing it.
    const rows = new Map<number, Int32Array>();
    this.#byByte.forEach((second, byte) => {
      if (!rows.has(second)) {
        rows.set(second, this.#byByte.map((first) => first << lanes.length | second));
      }
      this.#byPair.set(rows.get(second)!, byte << 8);
    });
  }

  /**
   * The offset of the last byte of the first hit, or -1. `from` is the start of a line, and counts
   * as a hit if the `\n` before it is one.
   */
  find(bytes: Uint8Array, from: number): number {
    const words = wordsOf(bytes), base = bytes.byteOffset;
    const byByte = this.#byByte, byPair = this.#byPair, lanes = this.#lanes, ends = this.#ends;
    const recentEnds = ends | ends << lanes | ends << 2 * lanes | ends << 3 * lanes;
    const pairShift = 2 * lanes, wordShift = 4 * lanes;

    let state = -1 << lanes | byByte[NEWLINE]!;
    if (ends === 0 || ~state & ends) return from;
    for (let at = from; at < bytes.length; at++) {
      if ((base + at & 3) === 0) {
        // Skip whole words, up to the one with a hit, which is then read a byte at a time.
        let index = base + at >> 2;
        for (const stop = base + bytes.length >> 2; index < stop; index++) {
          const word = words[index]!;
          const next = state << wordShift |
            (byPair[word & 0xffff]! << pairShift | byPair[word >>> 16]!);
          if (~next & recentEnds) break;
          state = next;
        }
        at = index * 4 - base;
        if (at === bytes.length) break;
      }
      state = state << lanes | byByte[bytes[at]!]!;
      if (~state & ends) return at;
    }
    return -1;
  }
}

/** Spreads needles over lanes, each where it adds the fewest false hits. */
function share(needles: Needle[], count: number): Needle[] {
  const width = Math.floor(32 / count) - SLACK;
  const cut = needles.map((needle) => rarestWindow(needle, width));
  cut.sort((a, b) => likelihood([b]) - likelihood([a]));
  const lanes = cut.slice(0, count);
  for (const needle of cut.slice(count)) {
    const merged = lanes.map((lane) => overlay(lane, needle));
    const costs = lanes.map((lane, at) => likelihood([merged[at]!]) - likelihood([lane]));
    const best = costs.indexOf(Math.min(...costs));
    lanes[best] = merged[best]!;
  }
  return lanes;
}

function rarestWindow(needle: Needle, width: number): Needle {
  let best = needle.slice(0, width);
  for (let at = 1; at + width <= needle.length; at++) {
    const window = needle.slice(at, at + width);
    if (likelihood([window]) < likelihood([best])) best = window;
  }
  return best;
}

/** A needle that is found wherever either is. */
function overlay(a: Needle, b: Needle): Needle {
  return a.slice(0, b.length).map((bytes, at) => [...new Set(bytes.concat(b[at]!))]);
}
