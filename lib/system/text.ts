const encoder = new TextEncoder();
// A BOM inside a journal is data, and dropping it would shift byte offsets.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const NEWLINE = 10;

export function encode(text: string): Uint8Array {
  return encoder.encode(text);
}

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function byteLength(text: string): number {
  return text === "" ? 0 : encode(text).length;
}

export function concat(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0]!;
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Moves `index` by `step` until it is not inside a UTF-8 character. */
export function characterBoundary(bytes: Uint8Array, index: number, step: 1 | -1 = -1): number {
  while (index > 0 && index < bytes.length && (bytes[index]! & 0xc0) === 0x80) index += step;
  return index;
}

/** Cuts text to whole characters within `maxBytes`, ending it with an ellipsis if any went. */
export function clip(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  const bytes = encode(text.slice(0, maxBytes + 1));
  if (bytes.length <= maxBytes) return text;
  return decode(bytes.subarray(0, characterBoundary(bytes, maxBytes - 3))) + "…";
}

export function firstLine(text: string): string {
  return /[^\r\n]*/.exec(text.trimStart())![0];
}

/** Spells out control characters, tab and newline apart, so that stored text stays text. */
export function escapeControls(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g,
    (control) => "\\x" + control.charCodeAt(0).toString(16).padStart(2, "0"),
  );
}

/** FNV-1a. It finds damage and change, and is no defence against an adversary. */
export function checksum(bytes: Uint8Array, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i]!, 0x01000193);
  return hash >>> 0;
}

/** An id that need only be unique. Loading `crypto` would cost every call a millisecond. */
export function randomId(length: number): string {
  let id = "";
  while (id.length < length) id += Math.floor(Math.random() * 36).toString(36);
  return id;
}

/** 52 bits that stand for a text. */
export function fingerprint(text: string): number {
  const bytes = encode(text);
  return (checksum(bytes) >>> 12) * 2 ** 32 + checksum(bytes.reverse(), 0x9e3779b9);
}
