import type { ReadyBefore } from "../protocol/state.ts";
import { clip, firstLine } from "../system/text.ts";
import type { Offered, Store } from "./store.ts";

const SUMMARY_BYTES = 200;
const STORED_OFFER_BYTES = 1000;

/** Starts and ends commands, keeping the journal and the stored state in step. */
export class Commands {
  /** The whole text of the offered command. The state file keeps only its start. */
  #offeredText: string | undefined;

  constructor(readonly store: Store) {
    // The journal's index is the truth about what was running: it is written first.
    const { state, journal, resume } = store;
    const known = state.running;
    state.running = journal.open.map(({ command, text }) => ({
      ...known.find(({ id }) => id === command.id),
      ...command,
      text: summary(text.text),
    }));
    if (resume.typed && journal.lastCommand > state.lastCommand) {
      this.#claim(resume.typed, journal.lastCommand);
    }
    if (state.phase !== "starting") state.phase = state.running.length > 0 ? "running" : "idle";
  }

  /** Puts a command on record as about to be typed, under a new serial. The caller saves. */
  offer({ text, ...rest }: Omit<Offered, "serial">): Offered {
    const { resume } = this.store;
    this.#offeredText = text;
    return resume.typed = {
      ...rest,
      serial: ++resume.serial,
      text: clip(text, STORED_OFFER_BYTES),
    };
  }

  /** Starts a command that a person typed, or the terminal's program. */
  begin(text: string): void {
    this.#begin(text);
    this.store.resume.runningSerial = undefined;
  }

  /** Starts the offered command, and returns its text. */
  beginOffered(): string {
    const offered = this.store.resume.typed!;
    const text = this.#offeredText ?? offered.text;
    this.#offeredText = undefined;
    this.#claim(offered, this.#begin(text, offered.held));
    return text;
  }

  /** Ends commands, innermost first, until `depth` are left. */
  finish(exitCode: number | undefined, depth: number): void {
    const { state, journal } = this.store;
    while (state.running.length > depth) {
      const { isShell, text } = state.running.pop()!;
      if (isShell) state.endedShell = text;
      state.last = journal.finish(exitCode);
    }
    if (depth === 0) state.phase = "idle";
  }

  #begin(text: string, held?: ReadyBefore): number {
    const { state, journal } = this.store;
    const command = journal.begin({ text, cwd: state.cwd });
    state.running.push({ ...command, text: summary(text), held });
    state.phase = "running";
    state.endedShell = undefined;
    return command.id;
  }

  #claim(offered: Offered, id: number): void {
    const { resume } = this.store;
    this.store.noteDelivery(offered.token, id);
    if (!offered.nested) resume.runningSerial = offered.serial;
    resume.typed = undefined;
  }
}

function summary(text: string): string {
  return clip(firstLine(text), SUMMARY_BYTES);
}
