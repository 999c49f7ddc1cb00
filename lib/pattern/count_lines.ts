import { decode, NEWLINE } from "../system/text.ts";
import { wordsOf } from "./words.ts";

/** Below this many bytes, reading by words saves nothing. */
const MIN_WORDWISE = 32;
/** Reading by words is fast only once V8 has optimised it, which a short call never lives to see. */
const WARM_AFTER_BYTES = 256 * 1024;
/** A batch is summed in the four bytes of one number, so it must stay under 256 words. */
const BATCH = 252;

let counted = 0;

/** The number of `\n` bytes in `bytes` from `start` up to, but not including, `end`. */
export function countLines(bytes: Uint8Array, start: number, end: number): number {
  if (end - start < MIN_WORDWISE) return countBytewise(bytes, start, end);
  if (counted < WARM_AFTER_BYTES) return countNatively(bytes.subarray(start, end));
  const from = start + (-(bytes.byteOffset + start) & 3);
  const to = end - (end - from) % 16;
  const middle = countWordwise(bytes, from, to);
  return countBytewise(bytes, start, from) + middle + countBytewise(bytes, to, end);
}

/** A loop over a thousand lines would start V8's compiler, whose first use costs a call 3 ms. */
function countNatively(bytes: Uint8Array): number {
  counted += bytes.length;
  const text = decode(bytes);
  return text.length - text.replaceAll("\n", "").length;
}

function countBytewise(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

/** `start` is on a word boundary, and the length is a multiple of four words. */
function countWordwise(bytes: Uint8Array, start: number, end: number): number {
  const words = wordsOf(bytes);
  const last = bytes.byteOffset + end >> 2;
  let others = 0;
  for (let at = bytes.byteOffset + start >> 2; at < last;) {
    let sums = 0;
    for (const stop = Math.min(at + BATCH, last); at < stop; at += 4) {
      sums = sums + otherBytes(words[at]!) + otherBytes(words[at + 1]!) +
          otherBytes(words[at + 2]!) + otherBytes(words[at + 3]!) | 0;
    }
    others += (sums & 0xff) + (sums >> 8 & 0xff) + (sums >> 16 & 0xff) + (sums >>> 24);
  }
  return end - start - others;
}

/** A word with 1 in each byte where `word` has anything but `\n`, and 0 in the rest. */
function otherBytes(word: number): number {
  const differing = word ^ 0x0a0a0a0a;
  return ((differing & 0x7f7f7f7f) + 0x7f7f7f7f | differing) >>> 7 & 0x01010101;
}
