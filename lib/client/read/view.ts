import type { Command } from "../../journal/command_index.ts";
import { type Block, JournalReader } from "../../journal/reader.ts";
import type { Position } from "../../journal/segment.ts";
import { countLines } from "../../pattern/count_lines.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { concat, encode, NEWLINE } from "../../system/text.ts";

/** A stretch of a terminal's text. */
export interface Span {
  from: Position;
  to: Position;
}

const NOTHING = new Uint8Array();

/** A terminal's text at one moment: its journal, and then whatever has yet to settle. */
export class View {
  readonly journal: JournalReader;
  state!: TerminalState;
  /** Where the journal ends and the pending text begins. */
  settled!: Position;
  /** Where the pending text ends. It counts as lines. */
  end!: Position;
  #pending: Uint8Array = NOTHING;

  constructor(folder: string, state: TerminalState) {
    this.journal = new JournalReader(`${folder}/journal`, isPlain(state));
    this.#take(state);
  }

  /** Moves on to a later state. */
  update(state: TerminalState): void {
    if (state === this.state) return;
    this.journal.refresh(state.phase === "dead" ? NaN : state.newestSegment, isPlain(state));
    this.#take(state);
  }

  close(): void {
    this.journal.close();
  }

  get all(): Span {
    return { from: { offset: 0, lines: 0 }, to: this.end };
  }

  /** The last line boundary within both bounds. */
  locate({ offset = Infinity, lines = Infinity }: Partial<Position>): Position {
    const { settled, end } = this;
    if (offset >= end.offset && lines >= end.lines) return end;
    if (offset < settled.offset || lines < settled.lines) {
      return this.journal.locate({ offset: Math.min(offset, settled.offset), lines });
    }
    let found = settled;
    while (found.lines < lines) {
      const next = settled.offset + this.#pending.indexOf(NEWLINE, found.offset - settled.offset) +
        1;
      if (next > offset) break;
      found = { offset: next, lines: found.lines + 1 };
    }
    return found;
  }

  /** Where a line ends. For one that rotation took, the offset is a guess that keeps the order. */
  lineEnd(lines: number): Position {
    const { start } = this.journal;
    return lines < start.lines
      ? { offset: start.offset - (start.lines - lines), lines }
      : this.locate({ lines });
  }

  read(from: number, to: number): Uint8Array {
    const settled = this.settled.offset;
    const stored = from < settled ? this.journal.read(from, Math.min(to, settled)) : NOTHING;
    if (to <= settled) return stored;
    return concat([stored, this.#pending.subarray(Math.max(0, from - settled), to - settled)]);
  }

  *blocks(from: number, to: number): Generator<Block> {
    const { offset, lines } = this.settled;
    yield* this.journal.blocks(from, Math.min(to, offset));
    const start = Math.max(from, offset);
    const bytes = this.#pending.subarray(start - offset, Math.max(0, to - offset));
    if (bytes.length > 0) {
      yield { bytes, offset: start, lines: start === offset ? lines : undefined };
    }
  }

  /** The command with this id, or with `Infinity` the latest to start. */
  command(id: number): Command | undefined {
    const { running, last, lastCommand, phase } = this.state;
    if (id === Infinity && phase !== "dead") id = lastCommand;
    const known = running.find((command) => command.id === id) ??
      (last?.id === id && last.end ? last : undefined);
    return known ?? this.journal.command(id);
  }

  /** A command's output. One that a crash left open runs to the end. */
  outputOf({ start, end }: Command): Span {
    return { from: start, to: end ?? this.end };
  }

  #take(state: TerminalState): void {
    this.state = state;
    // A state from the file may be behind the journal, and a crash may have cut a dead terminal's
    // journal short. In both cases `state.end` would be wrong, so the journal is measured.
    this.settled = state.fromFile || state.phase === "dead" ? this.journal.end() : state.end;
    this.#pending = state.pending ? encode(state.pending + "\n") : NOTHING;
    this.end = {
      offset: this.settled.offset + this.#pending.length,
      lines: this.settled.lines + countLines(this.#pending, 0, this.#pending.length),
    };
  }
}

/** A recorder that has crashed may have written more than it told. */
function isPlain({ plainJournal, phase }: TerminalState): boolean {
  return !!plainJournal && phase !== "dead";
}

/** Opens a view for the length of some work. */
export function withView<T>(
  { folder, state }: { folder: string; state: TerminalState },
  work: (view: View) => T,
): T {
  const view = new View(folder, state);
  try {
    return work(view);
  } finally {
    view.close();
  }
}
