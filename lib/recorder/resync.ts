/**
 * A recorder that is killed takes its last read with it, and that may have held marks. The next one
 * makes them good from the shell's status file. The shell writes that file after the mark that ends
 * a command, so once a fence printed after reading it has come through the pipe, a mark that hasn't
 * arrived never will.
 */
import { markText } from "../shell/marks.ts";
import { attempt, remove, sizeOf } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { concat, decode } from "../system/text.ts";
import type { InputParts } from "./parts.ts";
import type { Typed } from "./store.ts";

const FENCE_PATIENCE_MS = 2000;
const VERDICT_PATIENCE_MS = 2000;
/** A start mark comes before its command's output, so it is not further in than this. */
const MOST_BACKLOG = 256 * KIB;
const NOTHING = new Uint8Array();

/** The exit code that the pane's wrapper has written down, if it has. */
export function writtenExitCode(runDir: string): number | undefined {
  const code = attempt(() => parseInt(Deno.readTextFileSync(`${runDir}/exit`)));
  return Number.isInteger(code) ? code : undefined;
}

/** Brings a restarted recorder up to date with its shell. */
export class Resync {
  readonly #fence: string;
  #fenced = false;
  /** The shell has started this command, and its start mark may or may not be in the pipe. */
  #unmarked: Typed | undefined;
  #backlog: Uint8Array = NOTHING;

  constructor(readonly parts: InputParts) {
    this.#fence = markText(parts.store.spec.nonce, `sync;${Deno.pid}`);
  }

  /** Must start before the first read, and hold the turn to type until it ends. */
  async run(): Promise<void> {
    const { store, slot, commands, shell, pane, transcript } = this.parts;
    const { state, resume, spec } = store;
    if (state.phase === "idle") transcript.zone = "prompt";
    shell.lastCode = state.last?.exitCode ?? 0;
    const contested = this.#takeUpTyped();
    if (!this.#unmarked) store.addGap("recorder-restart");
    const status = slot.status();
    const exitCode = writtenExitCode(spec.runDir);
    do pane.print(this.#fence).catch(() => {}); while (
      !await store.changes.until(() => this.#fenced, FENCE_PATIENCE_MS)
    );

    if (contested) await this.#settle(contested);
    if (state.phase === "running" && !state.program) {
      if (status?.code !== undefined && status.serial === resume.runningSerial) {
        commands.finish(shell.lastCode = status.code);
      } else if (resume.runningSerial === undefined && pane.shellIsReading) {
        commands.finish(undefined);
      }
    } else if (state.phase === "starting" && resume.image !== undefined) commands.finish(undefined);
    if (state.phase === "idle" && !shell.ready) shell.dirty = true;
    if (pane.shellPid !== undefined) remove(`${spec.runDir}/launch`);
    store.commit();
    if (exitCode !== undefined) {
      pane.print(markText(spec.nonce, `exit;${exitCode}`)).catch(() => {});
    }
  }

  /** Holds output back until it is known whether a command has to be begun ahead of it. */
  admit(chunk: Uint8Array): Uint8Array {
    const typed = this.#unmarked;
    if (!typed) return chunk;
    const { store, commands, slot } = this.parts;
    const backlog = this.#backlog = concat([this.#backlog, chunk]);
    const text = decode(backlog);
    const marked = new RegExp(`${store.spec.nonce};start;${typed.serial}\\D`).test(text);
    const more = chunk.length > 0 && backlog.length < MOST_BACKLOG && !text.includes(this.#fence);
    if (!marked && more) return NOTHING;
    this.#unmarked = undefined;
    this.#backlog = NOTHING;
    if (!marked) commands.beginTyped(typed);
    store.addGap("recorder-restart");
    slot.wipe();
    return backlog;
  }

  onFence(serial: number): void {
    this.#fenced ||= serial === Deno.pid;
    this.parts.store.changes.notify();
  }

  /** Deals with a command that was being typed. Returns it if the shell may yet take it or not. */
  #takeUpTyped(): Typed | undefined {
    const { store: { resume, spec }, slot } = this.parts;
    const { typed } = resume;
    const status = slot.status();
    const offered = sizeOf(`${spec.runDir}/command`) > 0;
    if (!typed || typed.nested) {
      // An empty file must stay so: a slow shell may have yet to see that it was withdrawn.
      if (offered) slot.wipe();
    } else if (status?.serial === typed.serial && (offered || status.code !== undefined)) {
      this.#unmarked = typed;
    } else if (slot.withdraw(typed.serial)) {
      // Its client will ask again, and get a serial of its own.
      resume.typed = undefined;
    } else return typed;
    return undefined;
  }

  /** The shell reached for the command as it was withdrawn. Its next mark says who won. */
  async #settle(typed: Typed): Promise<void> {
    const { store, shell, slot } = this.parts;
    const { resume } = store;
    await store.changes.until(() => resume.typed !== typed || shell.ready, VERDICT_PATIENCE_MS);
    if (resume.typed !== typed) return;
    resume.typed = undefined;
    if (!shell.ready || slot.status()?.code !== undefined) store.noteDelivery(typed.token, null);
  }
}
