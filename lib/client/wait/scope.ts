import type { Command } from "../../journal/command_index.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Match, ReplyStatus } from "../reply/reply.ts";
import { type Cursor, cursorAt } from "../read/cursor.ts";
import type { Link } from "../connect/link.ts";
import { View, withView } from "../read/view.ts";

/** How a wait ended. */
export interface Outcome {
  status: ReplyStatus;
  /** The state in which it held. */
  state?: TerminalState;
  /** The command whose result this is. */
  command?: Command;
  matched?: Match;
  /** The matching line or screen. */
  text?: string;
  /** Where the next wait should go on from, if that is short of the end. */
  cursor?: Cursor;
  /** Takes what only one waiter can have. False if another was quicker. */
  claim?(): Promise<boolean>;
  /** What `claim` took. */
  notes?: string[];
}

/** Looks at a terminal's state each time it changes, and says whether its condition holds. */
export type Check = (
  state: TerminalState,
  signal: AbortSignal,
) => Outcome | undefined | Promise<Outcome | undefined>;

export type Origin = "run" | "send" | "wait";

/** One terminal's part in a wait. */
export class Scope {
  /** The state when the wait began. */
  readonly initial: TerminalState;
  /** When the checks should run again even if nothing changes. */
  wakeAt = Infinity;
  /** The latest state in which no condition held. A later one may have a line that nobody tested. */
  checked: TerminalState | undefined;
  /** Where a reply's cursor must stop, while text that follows it may yet be found to match. */
  undecidedFrom: Cursor | undefined;
  #view: View | undefined;

  /**
   * @param start Only what follows this counts.
   * @param options `watched` is the command whose failure ends the wait. With a `batch`, it is
   * known only once that has closed.
   */
  constructor(
    readonly link: Link,
    readonly start: Cursor,
    readonly options: { origin: Origin; watched?: number; batch?: string },
  ) {
    this.initial = link.state;
  }

  /** For a command that `run` has just started. */
  static ofCommand(link: Link, id: number): Scope {
    const { state } = link;
    const command = [...state.running, state.last].find((one) => one?.id === id) ??
      withView(link, (view) => view.command(id));
    const start = cursorAt(state, { offset: command?.start.offset, pending: "", command: id });
    return new Scope(link, start, { origin: "run", watched: id });
  }

  view(state = this.link.state): View {
    this.#view?.update(state);
    return this.#view ??= new View(this.link.folder, state);
  }

  /** A command, as long as it has ended by itself and not with its terminal. */
  ended(state: TerminalState, id: number | undefined): Command | undefined {
    if (id === undefined || id > state.lastCommand || this.isRunning(state, id)) return undefined;
    if (state.phase === "dead" && id === state.diedDuring) return undefined;
    const known = state.last?.id === id ? state.last : this.view(state).command(id);
    return known?.end ? known : undefined;
  }

  isRunning(state: TerminalState, id: number | undefined): boolean {
    return state.running.some((command) => command.id === id);
  }

  /** Says whether a moment has come, and if not, has the checks run again then. */
  reached(moment: number): boolean {
    if (Date.now() >= moment) return true;
    this.wakeAt = Math.min(this.wakeAt, moment);
    return false;
  }

  close(): void {
    this.#view?.close();
  }
}
