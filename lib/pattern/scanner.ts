import type { Pacer } from "../system/time.ts";
import { type Dfa, PAUSED } from "./dfa.ts";
import { Filter } from "./filter.ts";
import { findLineStart, findNewline } from "./line_edges.ts";
import { requiredNeedles } from "./needles.ts";
import { longestMatch, type Syntax } from "./syntax.ts";

/** A filter that skips fewer bytes than this has cost more than it saved. */
const WORTHWHILE_SKIP = 32;
const MAX_UNFILTERED_BYTES = 64 * 1024;

export type OnLine = (start: number, end: number) => boolean | void;

/** Finds the matching lines of a block: the filter skips text, and the automaton decides. */
export class Scanner {
  readonly #dfa: Dfa;
  readonly #filter: Filter;
  /**
   * How far before the filter's hit the automaton must start. It may start in the middle of a line
   * or of a character: whatever it wrongly matches there ends before the hit, as no real match does.
   */
  readonly #reach: number;

  constructor(syntax: Syntax, dfa: Dfa) {
    this.#dfa = dfa;
    this.#filter = new Filter(requiredNeedles(syntax));
    this.#reach = Math.min(longestMatch(syntax) + 4, 1 << 29);
  }

  async scan(block: Uint8Array, onLine: OnLine, pacer?: Pacer): Promise<void> {
    const last = block.length - 1;
    // While the filter skips little, the automaton takes ever longer stretches without it.
    let stretch = 0;
    for (let next = 0; next <= last;) {
      const hit = this.#filter.find(block, next);
      if (hit < 0) return;
      const lineStart = findLineStart(block, hit);
      let from = Math.max(lineStart, hit - this.#reach);
      const wasted = from - next < WORTHWHILE_SKIP;
      stretch = wasted ? Math.min(2 * stretch + 8, MAX_UNFILTERED_BYTES) : 0;
      const lineEnd = findNewline(block, hit);
      next = findNewline(block, Math.min(lineEnd + stretch, last)) + 1;
      while (from < next) {
        const search = { from, to: next, earliest: hit, state: undefined };
        let match: number;
        while ((match = this.#dfa.find(block, search)) === PAUSED) {
          if (pacer?.isDue) await pacer.pause();
        }
        if (match < 0) break;
        const start = match <= lineEnd ? lineStart : findLineStart(block, match);
        const end = match <= lineEnd ? lineEnd : findNewline(block, match);
        if (onLine(start, end) === false) return;
        from = end + 1;
      }
    }
  }
}
