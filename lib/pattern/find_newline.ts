import { NEWLINE } from "./char_set.ts";

/** The offset of the first `\n` at or after `from`, or the length of `bytes` if there is none. */
export function findNewline(bytes: Uint8Array, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at < 0 ? bytes.length : at;
}

/** The offset at which the line that holds `at` starts. */
export function findLineStart(bytes: Uint8Array, at: number): number {
  while (at > 0 && bytes[at - 1] !== NEWLINE) at--;
  return at;
}
