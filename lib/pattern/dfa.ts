import { NEWLINE } from "../system/text.ts";
import { contains, MAX_CODE_POINT } from "./char_set.ts";
import { findNewline } from "./line_edges.ts";
import { Literal } from "./literal.ts";
import { type Advance, type Automaton, EDGE, Nfa, sideOf } from "./nfa.ts";
import { isAnchored, type Syntax } from "./syntax.ts";

// When either fills, the cache is emptied and built again from the state in hand.
const MAX_CELLS = 1 << 21;
const MAX_THREADS = 1 << 21;
const FIRST_CELLS = 1 << 12;
const FIRST_CODE_POINTS = 0x100;

// A cell holds the offset of the next state's row, negated if a match ends before the character.
const UNKNOWN = 0;
/** Nothing more on this line can match. */
const HOPELESS = -1;

/** A search has used its share of work, and is to be asked for again. */
export const PAUSED = -2;
/** A millisecond or two, counted in threads. Making a cell costs some whatever its threads. */
const WORK = { share: 50_000, cell: 20 };

interface State {
  threads: number[];
  before: number;
}

/**
 * A deterministic automaton, built as the text asks for it, in bounded memory. A row is a state and
 * a column is a class of characters that the pattern can't tell apart. A character costs one
 * look-up when its cell is known, and one step of the NFA when it isn't.
 */
export class Dfa {
  readonly #nfa: Automaton;
  readonly #anchored: boolean;
  /** This and the next start small, as most searches are, and would spend longer making them. */
  #cells = new Int32Array(FIRST_CELLS);
  /** Column 0, for characters not met yet, stays unknown in every row. */
  #columnOf = new Uint16Array(FIRST_CODE_POINTS);
  readonly #columnBySignature = new Map<string, number>();
  /** Steps from the pattern's start, which every state takes and a long alternation makes dear. */
  readonly #openings = new Map<number, Advance>();
  readonly #rowByHash = new Map<number, number>();
  readonly #seenIn: Float64Array;
  #round = 0;
  #work = 0;
  #states: State[] = [];
  #threadCount = 0;
  /** The length of a row. Row 0 is unused, so this is also the row in which a line starts. */
  #width = 16;

  constructor(syntax: Syntax) {
    this.#nfa = Literal.of(syntax) ?? new Nfa(syntax);
    this.#anchored = isAnchored(syntax);
    this.#seenIn = new Float64Array(this.#nfa.size);
    this.#forget();
  }

  /**
   * The first offset, `earliest` or later, at which a match ends, or -1. `from` is taken for the
   * start of a line and `to` is just past a `\n`. After `PAUSED`, `search` says where to go on, and
   * other searches may run meanwhile.
   */
  find(bytes: Uint8Array, search: Search): number {
    const { from, to, earliest, state } = search;
    let row = state ? this.#reenter(state) : this.#width;
    // The loop is far faster while these are constant, so it pauses for either to grow.
    const cells = this.#cells;
    const columnOf = this.#columnOf;
    for (let at = from; at < to;) {
      const start = at;
      let codePoint = bytes[at++]!;
      if (codePoint >= 0xc0) {
        const lead = codePoint;
        codePoint = (lead & 0x1f) << 6 | bytes[at++]! & 0x3f;
        if (lead >= 0xe0) codePoint = codePoint << 6 & 0xffff | bytes[at++]! & 0x3f;
        if (lead >= 0xf0) codePoint = codePoint << 6 | bytes[at++]! & 0x3f;
        if (columnOf.length === FIRST_CODE_POINTS) {
          this.#columnOf = grown(columnOf, new Uint16Array(MAX_CODE_POINT + 1));
          return this.#pause(search, { row, at: start });
        }
      }
      let cell = cells[row + columnOf[codePoint]! | 0]!;
      if (cell <= UNKNOWN) {
        if (cell === UNKNOWN) {
          if (this.#work > WORK.share || this.#makeRoom()) {
            return this.#pause(search, { row, at: start });
          }
          cell = this.#learn(row, codePoint);
        }
        if (cell === HOPELESS) {
          at = findNewline(bytes, at) + 1;
          cell = this.#width;
        } else if (cell < 0) {
          if (start >= earliest) return start;
          cell = -cell;
        }
      }
      row = cell;
    }
    return -1;
  }

  #pause(search: Search, { row, at }: { row: number; at: number }): number {
    this.#work = 0;
    search.from = at;
    search.state = this.#states[row / this.#width];
    return PAUSED;
  }

  #reenter(state: State): number {
    this.#makeRoom();
    if (this.#isFull) this.#forget();
    return this.#add(state);
  }

  /** Says whether it had to. One step adds at most two rows, and may double their width. */
  #makeRoom(): boolean {
    const needed = 2 * this.#width * (this.#states.length + 2);
    if (this.#cells.length === MAX_CELLS || needed <= this.#cells.length) return false;
    this.#cells = grown(this.#cells, new Int32Array(MAX_CELLS));
    return true;
  }

  get #isFull(): boolean {
    return (this.#states.length + 1) * this.#width > MAX_CELLS || this.#threadCount > MAX_THREADS;
  }

  /** Works out a cell. Every other row offset is stale afterwards. */
  #learn(row: number, codePoint: number): number {
    const state = this.#states[row / this.#width]!;
    const column = this.#columnOf[codePoint] ||= this.#classify(codePoint);
    if (this.#isFull || column >= this.#width) {
      this.#forget();
      if (column >= this.#width) this.#width *= 2;
      row = this.#add(state);
    }
    return this.#cells[row + column] ||= this.#step(state, codePoint);
  }

  /** Characters share a column when they are in the same sets and alike to assertions. */
  #classify(codePoint: number): number {
    let signature = `${sideOf(codePoint)}`;
    this.#nfa.sets.forEach((set, index) => {
      if (contains(set, codePoint)) signature += ` ${index}`;
    });
    this.#work += this.#nfa.sets.length;
    const columns = this.#columnBySignature;
    if (!columns.has(signature)) columns.set(signature, columns.size + 1);
    return columns.get(signature)!;
  }

  #step({ threads, before }: State, codePoint: number): number {
    const key = this.#columnOf[codePoint]! * 3 + before;
    let opening = this.#openings.get(key);
    if (!opening) {
      opening = this.#nfa.advance([this.#nfa.start], { before, codePoint });
      this.#openings.set(key, opening);
      this.#threadCount += opening.moved.length;
      this.#work += opening.work;
    }
    const ongoing = this.#nfa.advance(threads.slice(), { before, codePoint });
    const moved = ongoing.moved.concat(opening.moved);
    this.#work += WORK.cell + ongoing.work + opening.moved.length;
    const row = codePoint === NEWLINE ? this.#width : this.#rowOf(moved, sideOf(codePoint));
    if (opening.matched || ongoing.matched) return -row;
    return this.#anchored && moved.length === 0 && codePoint !== NEWLINE ? HOPELESS : row;
  }

  #rowOf(moved: number[], before: number): number {
    const round = ++this.#round;
    const seenIn = this.#seenIn;
    const threads: number[] = [];
    let hash = before;
    for (const thread of moved) {
      if (seenIn[thread] === round) continue;
      seenIn[thread] = round;
      threads.push(thread);
      // A sum ignores order, so threads need no sorting.
      const mixed = Math.imul(thread + 1, 0x9e3779b1);
      hash = hash + Math.imul(mixed ^ mixed >>> 15, 0x85ebca6b) & 0x3fffffff;
    }
    const known = this.#rowByHash.get(hash) ?? 0;
    const state = this.#states[known / this.#width]!;
    const same = state.before === before && state.threads.length === threads.length &&
      state.threads.every((thread) => seenIn[thread] === round);
    if (same) return known;
    const row = this.#add({ threads, before });
    this.#rowByHash.set(hash, row);
    return row;
  }

  #add(state: State): number {
    this.#threadCount += state.threads.length;
    return (this.#states.push(state) - 1) * this.#width;
  }

  #forget(): void {
    this.#cells.fill(UNKNOWN, 0, this.#states.length * this.#width);
    const lineStart = { threads: [], before: EDGE };
    this.#states = [lineStart, lineStart];
    this.#rowByHash.clear();
    this.#openings.clear();
    this.#threadCount = 0;
  }
}

function grown<Table extends Int32Array | Uint16Array>(table: Table, larger: Table): Table {
  larger.set(table);
  return larger;
}

interface Search {
  from: number;
  to: number;
  earliest: number;
  /** Where a paused search had got to. */
  state?: State;
}
