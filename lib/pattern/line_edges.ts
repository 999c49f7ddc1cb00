import { NEWLINE } from "../system/text.ts";

/** The offset of the first `\n` at or after `from`, or the length of `bytes` if there is none. */
export function findNewline(bytes: Uint8Array, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at < 0 ? bytes.length : at;
}

/** The offset at which the line that holds `at` starts. */
export function findLineStart(bytes: Uint8Array, at: number): number {
  // A native call is faster on a long way, and slower on a short one.
  for (const near = Math.max(at - 16, 0); at > near; at--) if (bytes[at - 1] === NEWLINE) return at;
  return at === 0 ? 0 : bytes.lastIndexOf(NEWLINE, at - 1) + 1;
}
