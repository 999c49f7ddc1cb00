import type { Command } from "../../../journal/command_index.ts";
import { JournalReader } from "../../../journal/reader.ts";
import type { TerminalState } from "../../../protocol/state.ts";
import type { Draft } from "../../../client/reply/reply.ts";
import { promptParts } from "../../../client/reply/status.ts";
import { attempt } from "../../../system/files.ts";
import type { Home } from "../../../client/connect/home.ts";

export const EVENT_KINDS = [
  ...["snapshot", "created", "started", "finished", "awaiting-input", "note", "died"] as const,
];

export interface EventDraft extends Omit<Draft, "status"> {
  event: (typeof EVENT_KINDS)[number];
  at: number;
  /** The command's text. */
  command?: string;
  parent?: string;
  /** The root of the terminal's project, under `--everywhere`. */
  project?: string;
}

type Told = Command & { text?: string };

/**
 * Turns one name's successive states into events. A recorder skips states for a slow listener, so
 * commands come from the journal's index, which has them all.
 */
export class EventTracker {
  #state: TerminalState | undefined;
  /** Commands whose start has been told and whose end has not, outermost first. */
  #open: Told[];
  #toldQuestion: number | undefined;

  /** @param known The state up to which nothing is news. */
  constructor(readonly home: Home, known?: TerminalState) {
    this.#state = known;
    this.#open = [...known?.running ?? []];
    this.#toldQuestion = known?.prompt && known.question?.id;
  }

  advance(state: TerminalState): EventDraft[] {
    // A journal whose state file is gone, as in the midst of a prune, has no news.
    if (state.id === "") return [];
    const before = this.#state;
    this.#state = state;
    const journal = new JournalReader(`${this.home.terminalFolder(state.name)}/journal`);
    try {
      return [...this.#between(before, { state, journal })]
        .map((event) => ({ terminal: state.name, ...event }));
    } finally {
      journal.close();
    }
  }

  *#between(
    before: TerminalState | undefined,
    { state, journal }: { state: TerminalState; journal: JournalReader },
  ): Generator<EventDraft> {
    const at = Date.now();
    const sameOpening = before?.id === state.id ? before : undefined;
    if (!sameOpening) {
      this.#toldQuestion = undefined;
      yield { event: "created", at, mode: state.mode, parent: state.parent };
    }
    const latest = (command: Told): Told => ({
      ...command,
      ...state.last?.id === command.id ? state.last : attempt(() => journal.command(command.id)),
    });
    const stillRuns = ({ id }: Told): boolean => state.running.some((one) => one.id === id);

    const sameJournal = before?.journalId === state.journalId ? before : undefined;
    for (const command of startedSince(sameJournal, { state, journal })) {
      // One that runs in a nested shell starts before the command around it ends.
      yield* this.#finish(latest, (open) => !stillRuns(open) && endsBefore(open, command));
      this.#open.push(command);
      yield { event: "started", at: command.startedAt, cmd: command.id, command: command.text };
    }
    const toldNote = sameOpening?.notes.at(-1)?.id ?? 0;
    for (const { id, text } of state.notes) {
      if (id > toldNote) yield { event: "note", at, notes: [text] };
    }
    yield* this.#finish(latest, (open) => !stillRuns(open));

    // A prompt comes and goes as a person edits the answer, and is one question throughout.
    if (state.prompt && state.question?.id !== this.#toldQuestion) {
      this.#toldQuestion = state.question?.id;
      const { prompt, for_human } = promptParts(this.home, state);
      yield { event: "awaiting-input", at, cmd: state.running.at(-1)?.id, prompt, for_human };
    }
    if (state.phase === "dead" && sameOpening?.phase !== "dead") {
      yield { event: "died", at, exit_code: state.exitCode };
    }
  }

  /** Ends open commands, innermost first, for as long as they are over. */
  *#finish(latest: (open: Told) => Told, isOver: (open: Told) => boolean): Generator<EventDraft> {
    while (this.#open.length > 0) {
      const command = latest(this.#open.at(-1)!);
      if (!isOver(command)) return;
      this.#open.pop();
      const { id, text, exitCode, startedAt, durationMs } = command;
      yield {
        event: "finished",
        at: durationMs === undefined ? Date.now() : startedAt + durationMs,
        exit_code: exitCode,
        duration_ms: durationMs,
        cmd: id,
        command: text,
      };
    }
  }
}

function endsBefore({ end }: Command, next: Command): boolean {
  return !end || end.offset <= Math.ceil(next.header);
}

function startedSince(
  before: TerminalState | undefined,
  { state, journal }: { state: TerminalState; journal: JournalReader },
): Told[] {
  const isNew = ({ id }: Command): boolean =>
    id > (before?.lastCommand ?? 0) && id <= state.lastCommand;
  if (state.lastCommand === before?.lastCommand) return [];
  const indexed = attempt(() => [...journal.commands((before?.end.offset ?? 0) - 1)]) ?? [];
  // A full disk or a prune can leave the index without what the state still knows.
  const known: Told[] = [...state.last ? [state.last] : [], ...state.running, ...indexed];
  const byId = new Map(known.filter(isNew).map((command) => [command.id, command]));
  return [...byId.values()].sort((a, b) => a.id - b.id);
}
