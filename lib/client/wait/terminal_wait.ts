import type { Command } from "../../journal/command_index.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Link } from "../connect/link.ts";
import { type Cursor, cursorAt } from "../read/cursor.ts";
import { firstUnread } from "../read/unread.ts";
import { View, withView } from "../read/view.ts";
import type { Match } from "../reply/reply.ts";
import type { Check, Outcome } from "./check.ts";
import type { Wait } from "./wait.ts";

/** One terminal's part in a wait. */
export class TerminalWait {
  readonly link: Link;
  /** The operation that is waiting. */
  readonly origin: "run" | "send" | "wait";
  /** Only what follows this counts. */
  readonly start: Cursor;
  /** The caller gave `start` with `--since`, and so wants nothing from before it. */
  readonly since?: boolean;
  /** Where the text that is new to the caller starts. */
  readonly unread: Cursor;
  /** The command whose failure ends the wait. With a `batch`, it is known once that has closed. */
  watched?: number;
  /** The command that `--done` means, where that is not the watched one. */
  readonly doneId?: number;
  /** The token of a `send` whose later lines have yet to be typed. */
  readonly batch?: string;
  /** The state when the wait began. */
  readonly initial: TerminalState;

  /** What the race found here, if anything. */
  outcome?: Outcome;
  /** When the checks should run again even if nothing changes. */
  wakeAt = Infinity;
  /** The latest state that was checked in vain. A later one may have a line that nobody tested. */
  checked?: TerminalState;
  /** Where a reply's cursor must stop, while text that follows it may yet be found to match. */
  undecidedFrom?: Cursor;
  /** Set by `--pattern`. Finds a match from before `start`, for a timeout's reply to point out. */
  findEarlierMatch?: (signal?: AbortSignal) => Promise<Match | undefined>;
  #checks: Check[] | undefined;
  #view: View | undefined;

  constructor(
    readonly wait: Wait,
    place: Pick<
      TerminalWait,
      "link" | "origin" | "start" | "since" | "watched" | "doneId" | "batch"
    >,
  ) {
    this.link = place.link;
    this.origin = place.origin;
    this.start = place.start;
    this.since = place.since;
    this.unread = place.origin === "wait" && !place.since
      ? firstUnread(place.link.state)
      : place.start;
    this.watched = place.watched;
    this.doneId = place.doneId;
    this.batch = place.batch;
    this.initial = place.link.state;
  }

  /** For a command that `run` has just started. */
  static ofCommand(wait: Wait, { link, id }: { link: Link; id: number }): TerminalWait {
    const { state } = link;
    const command = [...state.running, state.last].find((one) => one?.id === id) ??
      withView(link, (view) => view.command(id));
    const start = cursorAt(state, { offset: command?.start.offset, pending: "", command: id });
    return new TerminalWait(wait, { link, origin: "run", start, watched: id });
  }

  /** Runs the checks on the latest state. They all see that one state, so their order decides. */
  async check(signal: AbortSignal): Promise<Outcome | undefined> {
    const { state } = this.link;
    this.wakeAt = Infinity;
    for (const check of this.#checks ??= this.wait.checksFor(this)) {
      const pending = check(state, signal);
      const result = pending instanceof Promise ? await pending : pending;
      if (!result) continue;
      const isCutShort = result.status === "done" && diedEarlier(result.command, state);
      return { ...result, state, ...isCutShort && { status: "dead" } };
    }
    this.checked = state;
    return undefined;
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

  /** A prompt that rests on wording may be none, so it ends only the first wait that meets it. */
  isAsked({ prompt, question }: TerminalState): boolean {
    if (!prompt) return false;
    return prompt.certain || this.origin !== "wait" || question!.id > this.initial.reported.prompt;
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

/** Whether a command ended with an earlier opening of its terminal, and so has no result. */
function diedEarlier(command: Command | undefined, { commandsBefore }: TerminalState): boolean {
  return !!command && command.exitCode === undefined && command.id <= (commandsBefore ?? Infinity);
}
