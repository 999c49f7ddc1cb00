import { decode, encode } from "../../system/text.ts";

const BACKSLASH = 0x5c;
const LONGEST_ESCAPE = 6;

const escapes: Uint8Array[] = [];
let buffer = new Uint8Array();

/**
 * Text as it stands between the quotes of a JSON string. `JSON.stringify` and the encoding after it
 * take five times as long. The result is valid until the next call.
 */
export function jsonText(given: Uint8Array): Uint8Array {
  // A damaged journal may hold bytes that are no UTF-8.
  const text = decode(given);
  const bytes = text.includes("\ufffd") ? encode(text) : given;
  const room = LONGEST_ESCAPE * bytes.length;
  if (buffer.length < room) buffer = new Uint8Array(room);
  return buffer.subarray(0, escapeInto(buffer, bytes));
}

function escapeInto(out: Uint8Array, bytes: Uint8Array): number {
  const from = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const to = new DataView(out.buffer);
  const { length } = bytes;
  let written = 0;
  for (let at = 0; at < length;) {
    // Each word is copied before it is judged, and an escape then overwrites what was not plain.
    for (; at + 8 <= length; at += 8, written += 8) {
      const first = from.getInt32(at, true), second = from.getInt32(at + 4, true);
      to.setInt32(written, first, true);
      to.setInt32(written + 4, second, true);
      const early = specialBytes(first), late = specialBytes(second);
      if ((early | late) === 0) continue;
      const plain = early === 0 ? 4 + firstByteOf(late) : firstByteOf(early);
      at += plain;
      written += plain;
      break;
    }
    if (at === length) break;
    const byte = bytes[at++]!;
    if (byte > BACKSLASH) out[written++] = byte;
    else {
      const escape = escapes[byte] ??= escapeOf(byte);
      for (let index = 0; index < escape.length; index++) out[written++] = escape[index]!;
    }
  }
  return written;
}

function firstByteOf(bits: number): number {
  return 31 - Math.clz32(bits & -bits) >> 3;
}

/** Its lowest set bit is in the first byte that is a control, a quote or a backslash. */
function specialBytes(word: number): number {
  // With bit 1 flipped, the quote comes right after the controls, so one subtraction finds them all.
  const below = (word ^ 0x02020202) - 0x21212121;
  return (below | (word ^ 0x5c5c5c5c) - 0x01010101) & ~word & 0x80808080;
}

function escapeOf(byte: number): Uint8Array {
  return encode(JSON.stringify(String.fromCharCode(byte)).slice(1, -1));
}
