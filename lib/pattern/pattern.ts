import { Dfa } from "./dfa.ts";
import { parseCommon } from "./parse_common.ts";
import { parseRe2 } from "./parse_re2.ts";
import { PatternError } from "./pattern_error.ts";
import { Scanner } from "./scanner.ts";

export { PatternError };

/** A compiled RE2 pattern, matched a line at a time, in time linear in the text. */
export interface Pattern {
  readonly source: string;
  /**
   * Calls `onLine` for each matching line of the block, in order, until it returns `false`. `end`
   * is the index of the line's `\n`. The block is whole lines of valid UTF-8, each ending in `\n`.
   */
  scan(block: Uint8Array, onLine: (start: number, end: number) => boolean | void): void;
  /**
   * Whether one line, without its `\n`, has a match. With `after`, the match must end beyond that
   * UTF-16 index; it may start before it, and anchors and `\b` see the whole line.
   */
  test(line: string, after?: number): boolean;
}

const MAX_SOURCE_BYTES = 64 * 1024;

const encoder = new TextEncoder();

/**
 * Compiles an RE2 pattern, or with `fixed` a literal text.
 *
 * @throws {PatternError} If the pattern is faulty or too large.
 */
export async function compilePattern(
  source: string,
  { fixed = false, ignoreCase = false }: { fixed?: boolean; ignoreCase?: boolean } = {},
): Promise<Pattern> {
  if (source.length > MAX_SOURCE_BYTES || encoder.encode(source).length > MAX_SOURCE_BYTES) {
    throw new PatternError("the pattern is longer than 64 KiB");
  }
  const regex = fixed ? source.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : source;
  const syntax = parseCommon(regex, ignoreCase) ?? await parseRe2(regex, ignoreCase);
  const dfa = new Dfa(syntax);
  let scanner: Scanner | undefined;
  return {
    source,
    scan(block, onLine) {
      scanner ??= new Scanner(syntax, dfa);
      scanner.scan(block, onLine);
    },
    test(line, after = -1) {
      const bytes = encoder.encode(`${line}\n`);
      const earliest = after < 0 ? 0 : encoder.encode(line.slice(0, after)).length + 1;
      return dfa.find(bytes, { from: 0, to: bytes.length, earliest }) >= 0;
    },
  };
}
