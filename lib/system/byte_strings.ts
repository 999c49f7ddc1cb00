/** Bytes that may not be UTF-8, as strings: a stray byte is the lone surrogate U+DC00 + that byte. */
import { concat, decode, encode } from "./text.ts";

const STRAY_BYTE = /([\udc80-\udcff])/u;
const STRAY_BASE = 0xdc00;

export function fromBytes(bytes: Uint8Array): string {
  const whole = decode(bytes);
  if (!whole.includes("\ufffd")) return whole;
  let text = "";
  for (let at = 0; at < bytes.length;) {
    const lead = bytes[at]!;
    const length = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    const character = decode(bytes.subarray(at, at + length));
    const isReplacement = lead === 0xef && bytes[at + 1] === 0xbf && bytes[at + 2] === 0xbd;
    const isValid = isReplacement || !character.includes("\ufffd");
    text += isValid ? character : String.fromCharCode(STRAY_BASE + lead);
    at += isValid ? length : 1;
  }
  return text;
}

/** As text that `printf %b` turns into those bytes. */
export function escapeBytes(text: string): string {
  return text.replace(
    /[\\\udc80-\udcff]/gu,
    (one) => `\\0${(one.charCodeAt(0) % 0x100).toString(8)}`,
  );
}

export function toBytes(text: string): Uint8Array {
  return concat(
    text.split(STRAY_BYTE).map((part, index) =>
      index % 2 === 0 ? encode(part) : Uint8Array.of(part.charCodeAt(0) - STRAY_BASE)
    ),
  );
}
