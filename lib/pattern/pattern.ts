import { MAX_PATTERN_BYTES } from "../system/limits.ts";
import { encode } from "../system/text.ts";
import type { Pacer } from "../system/time.ts";
import { escape } from "../vendor/regexp.js";
import { Dfa, PAUSED } from "./dfa.ts";
import { parseCommon } from "./parse_common.ts";
import { parseRe2 } from "./parse_re2.ts";
import { PatternError } from "./pattern_error.ts";
import { type OnLine, Scanner } from "./scanner.ts";

export { PatternError };

/**
 * A compiled RE2 pattern, matched a line at a time, in time linear in the text. Some patterns make
 * that slow all the same, so given a pacer a search gives way, and ends if the pacer's signal aborts.
 */
export interface Pattern {
  readonly source: string;
  /**
   * Calls `onLine` for each matching line of the block, in order, until it returns `false`. `end`
   * is the index of the line's `\n`. The block is whole lines of valid UTF-8, each ending in `\n`.
   * With no pacer it never gives way, and has finished when it returns.
   */
  scan(block: Uint8Array, onLine: OnLine, pacer?: Pacer): Promise<void>;
  /**
   * Whether one line, without its `\n`, has a match. With `after`, the match must end beyond that
   * UTF-16 index; it may start before it, and anchors and `\b` see the whole line.
   */
  test(line: string, options?: { after?: number; pacer?: Pacer }): Promise<boolean>;
}

/**
 * Compiles an RE2 pattern, or with `fixed` a literal text.
 *
 * @throws {PatternError} If the pattern is faulty or too large.
 */
export async function compilePattern(
  source: string,
  { fixed = false, ignoreCase = false }: { fixed?: boolean; ignoreCase?: boolean } = {},
): Promise<Pattern> {
  if (source.length > MAX_PATTERN_BYTES || encode(source).length > MAX_PATTERN_BYTES) {
    throw new PatternError("the pattern is longer than 64 KiB");
  }
  const regex = fixed ? escape(source) : source;
  const syntax = parseCommon(regex, ignoreCase) ?? await parseRe2(regex, ignoreCase);
  const dfa = new Dfa(syntax);
  let scanner: Scanner | undefined;
  return {
    source,
    scan(block, onLine, pacer) {
      scanner ??= new Scanner(syntax, dfa);
      return scanner.scan(block, onLine, pacer);
    },
    async test(line, { after = -1, pacer } = {}) {
      const bytes = encode(`${line}\n`);
      const earliest = after < 0 ? 0 : encode(line.slice(0, after)).length + 1;
      const search = { from: 0, to: bytes.length, earliest, state: undefined };
      let match: number;
      while ((match = dfa.find(bytes, search)) === PAUSED) if (pacer?.isDue) await pacer.pause();
      return match >= 0;
    },
  };
}
