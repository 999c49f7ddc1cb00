import type { Command } from "../journal/command_index.ts";
import { JournalReader } from "../journal/reader.ts";
import { JournalWriter } from "../journal/writer.ts";
import {
  type InputPosition,
  PROTOCOL,
  type RecorderSpec,
  type Subscription,
} from "../protocol/messages.ts";
import type { Gap, ReadyBefore, TerminalState } from "../protocol/state.ts";
import { readState, STATE_FORMAT, StateFile, type Stored } from "../protocol/state_file.ts";
import type { DialectName } from "../shell/dialects.ts";
import { attempt } from "../system/files.ts";
import { identify } from "../system/processes.ts";
import { randomId } from "../system/text.ts";
import { Changes } from "../system/time.ts";
import { dirname } from "../vendor/path.js";
import { Redactor } from "./output/redactor.ts";

/** A command that has been offered to the shell, which has yet to say that it started. */
export interface Offered {
  token: string;
  serial: number;
  text: string;
  nested?: boolean;
  held?: ReadyBefore;
}

/** What a restarted recorder needs and clients don't. */
export interface Resume {
  shell?: DialectName;
  /** Tells the hooked shell from whatever it execs. */
  image?: string;
  serial: number;
  typed?: Offered;
  /** The serial of the running command, unless a person started it. */
  runningSerial?: number;
  /** The last outermost command that was sent a secret, which its line editor may draw in any way. */
  secretSentTo?: number;
  /** For each nested command that is running, which far shell runs it. */
  levels: string[];
  /** Recent deliveries, so that a client that asks again after a restart isn't served twice. */
  deliveries: [token: string, result: number | InputPosition | null][];
}

const KEPT_GAPS = 24;
const KEPT_DELIVERIES = 16;

/** The terminal's state: its one copy in memory, its file, and who hears when it changes. */
export class Store {
  readonly state: TerminalState;
  readonly resume: Resume;
  readonly journal: JournalWriter;
  /** An earlier recorder served this same pane. */
  readonly restarted: boolean;
  /** Fires on every change of state, for the recorder's own waits. */
  readonly changes = new Changes();
  onPublish: (reach: Subscription) => void = () => {};
  readonly #file: StateFile;

  constructor(readonly spec: RecorderSpec, pane: number) {
    const earlier = readState<Resume>(spec.folder);
    this.restarted = earlier?.id === spec.id;
    this.journal = new JournalWriter(`${spec.folder}/journal`, {
      maxBytes: spec.maxJournal,
      reached: earlier,
      onRefused: (bytes) => this.addGap("disk-full", { bytes }),
    });
    const { resume, opens: _opens, closes: _closes, ...kept } = earlier as
      & Stored<Resume>
      & Record<string, unknown> ?? {};
    this.state = this.restarted ? kept : freshState(spec, pane, earlier);
    this.resume = this.restarted && resume ||
      { shell: spec.shell, serial: 0, levels: [], deliveries: [] };
    this.state.processes.recorder = identify(Deno.pid);
    this.#file = new StateFile(spec.folder);
    if (this.restarted) {
      // The journal is written first, so it may know of an end that the state file doesn't.
      const ended = this.state.running.find(({ id }) =>
        !this.journal.open.some(({ command }) => command.id === id)
      );
      if (ended) this.state.last = storedCommand(this.journal.folder, ended.id) ?? this.state.last;
    } else {
      if (earlier?.phase === "running") this.addGap("crash", { since: earlier.lastActivity });
      while (this.journal.open.length > 0) this.journal.finish(undefined, earlier?.lastActivity);
      this.state.commandsBefore = this.journal.lastCommand;
      this.#file.write(this.#stored());
    }
  }

  /** The state, with the journal's position brought up to date. */
  current(): TerminalState {
    const { state, journal } = this;
    state.end = journal.end;
    state.lastCommand = journal.lastCommand;
    state.newestSegment = journal.newestSegment;
    return state;
  }

  save(): void {
    try {
      this.#file.write(this.#stored());
    } catch {
      // A full disk won't let the file grow, and it is the gaps of a full disk that grow it.
      this.#mergeGaps(2);
      attempt(() => this.#file.write(this.#stored()));
    }
  }

  /** Saves first, so that nobody is told what a restart would forget. */
  commit(): void {
    this.save();
    this.onPublish("state");
    this.changes.notify();
  }

  addGap(reason: Gap["reason"], { bytes, since = Date.now() }: Partial<Gap> = {}): void {
    const { gaps } = this.state;
    const { end } = this.journal;
    const last = gaps.at(-1);
    if (last?.reason === reason && last.to.offset === end.offset) {
      if (bytes) last.bytes = (last.bytes ?? 0) + bytes;
      return;
    }
    gaps.push({ reason, from: end, to: end, since, bytes });
    this.#mergeGaps(KEPT_GAPS);
    this.save();
  }

  /** What came of an earlier delivery with this token: `null` if it was cut short. */
  delivered(token: string): number | InputPosition | null | undefined {
    return this.resume.deliveries.findLast(([known]) => known === token)?.[1];
  }

  noteDelivery(token: string, result: number | InputPosition | null): void {
    const others = this.resume.deliveries.filter(([known]) => known !== token);
    this.resume.deliveries = [...others.slice(1 - KEPT_DELIVERIES), [token, result]];
  }

  /** Old gaps merge into one wider stretch, rather than being forgotten. */
  #mergeGaps(most: number): void {
    const { gaps } = this.state;
    while (gaps.length > most) {
      const oldest = gaps.shift()!;
      gaps[0] = { ...oldest, to: gaps[0]!.to, bytes: undefined };
    }
  }

  #stored(): Stored<Resume> {
    return { ...this.current(), resume: this.resume };
  }
}

function storedCommand(folder: string, id: number): Command | undefined {
  const reader = new JournalReader(folder);
  try {
    return reader.command(id);
  } finally {
    reader.close();
  }
}

/** A dead one is an earlier opening, which a terminal that is only starting has yet to replace. */
function liveOpening(folder: string): string | undefined {
  const state = attempt(() => readState(folder));
  return state?.phase === "dead" ? undefined : state?.id;
}

function freshState(spec: RecorderSpec, pane: number, earlier?: TerminalState): TerminalState {
  const { name, id, runDir, parent, cwd, size } = spec;
  const now = Date.now();
  return {
    format: STATE_FORMAT,
    protocol: PROTOCOL,
    name,
    id,
    journalId: earlier?.journalId ?? randomId(5),
    runDir,
    mode: spec.shell && spec.shell !== "sh" ? "hooks" : "sentinel",
    program: spec.shell ? undefined : true,
    origin: spec.origin,
    parent,
    parentId: parent && liveOpening(`${dirname(spec.folder)}/${parent}`),
    openedIn: cwd,
    cwd: new Redactor(spec.secrets).mask(cwd),
    size,
    recording: earlier?.recording ?? (spec.record ? { since: now, ...size } : undefined),
    processes: {
      supervisor: identify(Deno.ppid),
      recorder: identify(Deno.pid),
      pane: identify(pane),
    },
    phase: "starting",
    running: [],
    lastCommand: 0,
    end: { offset: 0, lines: 0 },
    newestSegment: 0,
    lastActivity: now,
    gaps: earlier?.gaps ?? [],
    notes: [],
    reported: { command: 0, prompt: 0, note: 0, answer: 0 },
  };
}
