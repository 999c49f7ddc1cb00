import { RE2JS } from "re2js";
import type { Pattern } from "../../lib/pattern/pattern.ts";

/** What re2js makes of a pattern, or `undefined` if it refuses it. */
export function reference(source: string, { fixed = false, ignoreCase = false } = {}) {
  try {
    const flags = ignoreCase ? RE2JS.CASE_INSENSITIVE : 0;
    return RE2JS.compile(fixed ? RE2JS.quote(source) : source, flags);
  } catch {
    return undefined;
  }
}

/** The lines as a block that starts `offset` bytes into a buffer, with other text around it. */
export function blockOf(lines: string[], offset = 0) {
  const text = "a".repeat(offset) + lines.map((line) => `${line}\n`).join("") + "ab\n";
  return new TextEncoder().encode(text).subarray(offset, -3);
}

/** The lines that `scan` reports. */
export function scanned(pattern: Pattern, block: Uint8Array) {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const lines: string[] = [];
  pattern.scan(block, (start, end) => void lines.push(decoder.decode(block.subarray(start, end))));
  return lines;
}
