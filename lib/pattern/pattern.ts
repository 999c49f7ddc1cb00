import { Dfa } from "./dfa.ts";
import { Filter } from "./filter.ts";
import { findLineStart, findNewline } from "./find_newline.ts";
import { requiredNeedles } from "./needles.ts";
import { parseCommon } from "./parse_common.ts";
import { parseRe2 } from "./parse_re2.ts";
import { PatternError } from "./pattern_error.ts";
import type { Syntax } from "./syntax.ts";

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
/** A filter that skips fewer bytes than this has cost more than it saved. */
const WORTHWHILE_SKIP = 32;
const MAX_UNFILTERED_BYTES = 64 * 1024;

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
  return new FilteredPattern(source, syntax);
}

/** The filter skips the lines that can't match, and the automaton decides the rest. */
class FilteredPattern implements Pattern {
  readonly source: string;
  readonly #syntax: Syntax;
  readonly #dfa: Dfa;
  #filter?: Filter;

  constructor(source: string, syntax: Syntax) {
    this.source = source;
    this.#syntax = syntax;
    this.#dfa = new Dfa(syntax);
  }

  scan(block: Uint8Array, onLine: (start: number, end: number) => boolean | void): void {
    const filter = this.#filter ??= new Filter(requiredNeedles(this.#syntax));
    const last = block.length - 1;
    // While the filter skips little, the automaton takes ever longer stretches without it.
    let stretch = 0;
    for (let from = 0; from <= last;) {
      const hit = filter.find(block, from);
      if (hit < 0) return;
      const candidate = findLineStart(block, hit);
      const wasted = candidate - from < WORTHWHILE_SKIP;
      stretch = wasted ? Math.min(2 * stretch + 8, MAX_UNFILTERED_BYTES) : 0;
      const to = findNewline(block, Math.min(hit + stretch, last)) + 1;
      for (from = candidate; from < to;) {
        const match = this.#dfa.find(block, { from, to, earliest: from });
        if (match < 0) break;
        const end = match >= hit + stretch ? to - 1 : findNewline(block, match);
        if (onLine(findLineStart(block, match), end) === false) return;
        from = end + 1;
      }
      from = to;
    }
  }

  test(line: string, after = -1): boolean {
    const bytes = encoder.encode(`${line}\n`);
    const earliest = after < 0 ? 0 : encoder.encode(line.slice(0, after)).length + 1;
    return this.#dfa.find(bytes, { from: 0, to: bytes.length, earliest }) >= 0;
  }
}
