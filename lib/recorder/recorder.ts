import type { RecorderSpec } from "../protocol/messages.ts";
import type { TerminalState } from "../protocol/state.ts";
import { parseMark } from "../shell/marks.ts";
import { attempt, makeFolder, remove, writePrivate } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { signalProcess } from "../system/processes.ts";
import { abortable, sleep, within } from "../system/time.ts";
import { Cast } from "./cast.ts";
import { CommandSlot } from "./command_slot.ts";
import { Commands } from "./commands.ts";
import type { InputParts } from "./dispatcher.ts";
import { handlersFor } from "./handlers.ts";
import { Pane } from "./pane.ts";
import { PromptWatch } from "./prompt_watch.ts";
import { Redactor } from "./redactor.ts";
import { Rehook } from "./rehook.ts";
import { resync } from "./resync.ts";
import { Server } from "./server.ts";
import { ShellWatch } from "./shell_watch.ts";
import { Store } from "./store.ts";
import { Transcript } from "./transcript.ts";
import { Turns } from "./turns.ts";

const READ_BYTES = 256 * KIB;
/** While output pours in, a short pause lets it gather: fewer reads leave tmux more of the CPU. */
const FLOOD = { bytes: 64 * KIB, withinMs: 20, pauseMs: 2 };
const SAVE_MS = 1000;
const GOODBYE_MS = 500;

/** One terminal's recorder: it reads the pane until the pane ends. */
export class Recorder {
  readonly #parts: InputParts;
  readonly #server: Server;
  readonly #cast: Cast | undefined;
  #exit: { code?: number } | undefined;
  #synced = 0;
  #savedAt = Date.now();

  constructor(readonly spec: RecorderSpec, { pid, tty }: { pid: number; tty: string }) {
    const store = new Store(spec, pid);
    const { state, journal } = store;
    const redactor = new Redactor(spec.secrets);
    const pane = new Pane(tty, { spec, state });
    const transcript = new Transcript(journal, {
      size: state.size,
      redactor,
      onMark: (payload) => this.#onMark(payload),
      holdMs: () => shell.holdMs(),
      onHeldTooLong: () => shell.onHeldTooLong(),
    });
    const commands = new Commands(store, { transcript, pane });
    const base = { store, transcript, pane, commands, redactor };
    const shell: ShellWatch = new ShellWatch(base);
    const rehook = new Rehook(base);
    const prompts = new PromptWatch(base, {
      isWatched: () => this.#server.hasSubscribers || state.phase === "starting",
      rehook: (foreground, modes) => rehook.attempt(foreground, modes),
    });
    makeFolder(spec.runDir);
    this.#parts = {
      ...base,
      shell,
      prompts,
      slot: new CommandSlot(spec.runDir),
      turns: new Turns(),
    };
    this.#cast = spec.record ? new Cast(journal, { ...state.recording!, redactor }) : undefined;
    this.#server = new Server(`${spec.runDir}/socket`, {
      handlers: handlersFor(this.#parts, this.#cast),
      snapshot: () => this.#snapshot(),
      onSubscribe: () => prompts.resume(),
    });
    store.onPublish = (reach) => this.#server.publish(reach);
  }

  async run(): Promise<void> {
    const { store, transcript, prompts, commands, redactor, slot } = this.#parts;
    if (store.restarted) this.#catchUp();
    else if (this.spec.program !== undefined) commands.begin(redactor.mask(this.spec.program));
    else slot.wipe();
    this.#server.listen();
    attempt(() => writePrivate(this.spec.announceAt, ""));
    prompts.resume();

    const buffer = new Uint8Array(READ_BYTES);
    const burst = { since: 0, bytes: 0 };
    while (!this.#exit) {
      const count = await Deno.stdin.read(buffer).catch(() => null);
      if (count === null) break;
      const chunk = buffer.subarray(0, count);
      this.#cast?.write(chunk);
      transcript.shaper.write(chunk);
      prompts.onOutput();
      this.#server.publish("output");

      const now = store.state.lastActivity;
      if (now - this.#savedAt > SAVE_MS) this.#saveSoon(now);
      if (now - burst.since > FLOOD.withinMs) Object.assign(burst, { since: now, bytes: 0 });
      burst.bytes += count;
      if (burst.bytes > FLOOD.bytes && count < FLOOD.bytes) await sleep(FLOOD.pauseMs);
    }
    await this.#die();
  }

  /** Makes the socket again, for a client that found it deleted. */
  repair(): void {
    makeFolder(this.spec.runDir);
    this.#parts.slot.reopen();
    this.#server.listen();
  }

  /** Keeps the file's `lastActivity` and `end` near the truth while output flows. */
  #saveSoon(now: number): void {
    this.#savedAt = now;
    sleep(SAVE_MS).then(() => this.#parts.store.save());
  }

  #catchUp(): void {
    const { store, transcript, turns } = this.#parts;
    store.addGap("recorder-restart");
    if (store.state.phase === "idle") transcript.zone = "prompt";
    turns.take(() =>
      resync(this.#parts, async (serial, signal) => {
        await store.changes.until(() => this.#synced === serial, Infinity, signal);
      })
    );
  }

  #onMark(payload: string): void {
    const mark = parseMark(payload, this.spec.nonce);
    if (!mark) return;
    if (mark.kind === "exit") this.#exit = mark;
    // That script holds the caller's environment.
    else if (mark.kind === "launched") remove(`${this.spec.runDir}/launch`);
    else if (mark.kind === "sync") {
      this.#synced = mark.serial;
      this.#parts.store.changes.notify();
    } else this.#parts.shell.onMark(mark);
  }

  #snapshot(): TerminalState {
    const { store, transcript, prompts, pane } = this.#parts;
    const state = store.current();
    let { pending } = transcript;
    // At the prompt it is someone's typing, unless a job could have printed it.
    if (pending && state.phase === "idle" && (store.resume.typed || !pane.shellHasChildren)) {
      pending = "";
    }
    return {
      ...state,
      prompt: state.phase === "idle" || state.phase === "dead" ? undefined : prompts.current,
      pending: pending || undefined,
      echoes: transcript.echoes.spans(pending, state.end.offset),
    };
  }

  async #die(): Promise<void> {
    const { store, transcript, commands } = this.#parts;
    const { state } = store;
    const written = attempt(() => parseInt(Deno.readTextFileSync(`${this.spec.runDir}/exit`)));
    const code = this.#exit ? this.#exit.code : Number.isInteger(written) ? written : undefined;
    if (state.phase === "idle") transcript.shaper.discardPending();
    transcript.release();
    this.#cast?.flush();
    const diedDuring = state.running[0]?.id;
    commands.finish(code);
    Object.assign(state, { phase: "dead", exitCode: code, diedDuring });
    if (this.#exit) signalProcess(state.processes.pane, "SIGKILL");
    store.commit();
    await within(GOODBYE_MS, async (signal) => {
      // Requests that were waiting on the shell answer first.
      await sleep(0, signal);
      await abortable(this.#server.flush(), signal);
    });
    attempt(() => remove(this.spec.runDir));
  }
}
