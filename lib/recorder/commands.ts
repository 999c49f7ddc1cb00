import type { ReadyBefore } from "../protocol/state.ts";
import { clip, firstLine } from "../system/text.ts";
import type { Parts } from "./parts.ts";
import type { Store, Typed } from "./store.ts";

const SUMMARY_BYTES = 200;

/** Starts and ends commands, keeping the journal and the state in step. */
export class Commands {
  /** The whole text of the typed command. The state file keeps only its start. */
  typedText: string | undefined;

  constructor(readonly store: Store, readonly io: Pick<Parts, "transcript" | "pane" | "redactor">) {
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

  get depth(): number {
    return this.store.state.running.length;
  }

  /** Starts a command that a person typed, or the terminal's program. */
  begin(text: string): void {
    this.#begin(text);
    this.store.resume.runningSerial = undefined;
    this.store.commit();
  }

  /** Starts the command that `run` typed. */
  beginTyped(typed: Typed): void {
    this.#claim(typed, this.#begin(this.typedText ?? typed.text, typed.held));
    this.typedText = undefined;
    this.store.commit();
  }

  /** Ends commands, innermost first, until `depth` are left. The caller commits. */
  finish(exitCode: number | undefined, depth = 0): void {
    const { state, journal, resume } = this.store;
    const { transcript, pane, redactor } = this.io;
    transcript.shaper.muted = false;
    transcript.shaper.leaveAlternateScreen();
    transcript.shaper.flush();
    transcript.echoes.forget();
    while (state.running.length > depth) {
      state.running.pop();
      state.last = journal.finish(exitCode);
    }
    resume.levels.length = Math.min(resume.levels.length, Math.max(0, depth - 1));
    if (depth > 0) return;
    state.phase = "idle";
    const { cwd } = pane;
    if (cwd !== undefined) state.cwd = redactor.mask(cwd);
    transcript.zone = "between";
    transcript.append(transcript.notices.onCommandEnd());
  }

  #begin(text: string, held?: ReadyBefore): number {
    const { state, journal } = this.store;
    const { transcript } = this.io;
    transcript.release();
    transcript.notices.onCommand(text);
    Object.assign(transcript.shaper, { hidden: false, muted: false, flat: false, editing: false });
    transcript.beginOutput(text);
    const command = journal.begin({ text, cwd: state.cwd });
    state.running.push({ ...command, text: summary(text), held });
    state.phase = "running";
    return command.id;
  }

  #claim(typed: Typed, id: number): void {
    const { resume } = this.store;
    this.store.noteDelivery(typed.token, id);
    if (!typed.nested) resume.runningSerial = typed.serial;
    resume.typed = undefined;
  }
}

function summary(text: string): string {
  return clip(firstLine(text), SUMMARY_BYTES);
}
