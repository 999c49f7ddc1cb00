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
import { Fence } from "./fence.ts";
import { handlersFor } from "./handlers.ts";
import { Pane } from "./pane.ts";
import type { InputParts } from "./parts.ts";
import { PromptWatch } from "./questions/prompt_watch.ts";
import { Redactor } from "./redactor.ts";
import { Rehook } from "./rehook.ts";
import { Resync, writtenExitCode } from "./resync.ts";
import { Server } from "./server.ts";
import { ShellWatch } from "./shell_watch.ts";
import { Store } from "./store.ts";
import { Transcript } from "./transcript.ts";
import { Turns } from "./turns.ts";

const READ_BYTES = 256 * KIB;
/** While output pours in, a short pause lets it gather: fewer reads leave tmux more of the CPU. */
const FLOOD = { bytes: 64 * KIB, withinMs: 20, pauseMs: 2 };
const BEL = 0x07;
const SAVE_MS = 1000;
const GOODBYE_MS = 500;
/** What a shell prints at its prompt as it leaves. */
const FAREWELL = /^\s*(exit|logout)?\s*$/;

/** One terminal's recorder: it reads the pane until the pane ends. */
export class Recorder {
  readonly #parts: InputParts;
  readonly #server: Server;
  readonly #cast: Cast | undefined;
  #exit: { code?: number } | undefined;
  #resync: Resync | undefined;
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
      secretSent: () => store.resume.secretSentTo === (state.running[0]?.id ?? 0),
      onVeiledText: (text) => this.#cast?.writeText(text),
      holdMs: () => shell.typing.holdMs(),
      onHeldTooLong: () => shell.typing.onHeldTooLong(),
    });
    const commands = new Commands(store, { transcript, pane, redactor });
    const base = { store, transcript, pane, fence: new Fence(pane), commands, redactor };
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
    const { columns, rows } = state.recording ?? state.size;
    if (columns !== state.size.columns || rows !== state.size.rows) this.#cast?.resize(state.size);
    this.#server = new Server(`${spec.runDir}/socket`, {
      handlers: handlersFor(this.#parts, this.#cast),
      snapshot: () => this.#snapshot(),
      onSubscribe: () => prompts.resume(),
    });
    store.onPublish = (reach) => this.#server.publish(reach);
  }

  async run(): Promise<void> {
    const { store, prompts, commands, redactor, slot, turns, fence } = this.#parts;
    const { program } = this.spec;
    if (program !== undefined && commands.depth === 0) commands.begin(redactor.mask(program));
    if (store.restarted) {
      const caughtUp = (this.#resync = new Resync(this.#parts)).run();
      turns.take(() => caughtUp);
    } else slot.wipe();
    this.#server.listen();
    attempt(() => writePrivate(this.spec.announceAt, ""));
    prompts.resume();

    const buffer = new Uint8Array(READ_BYTES);
    const burst = { since: 0, bytes: 0 };
    while (!this.#exit) {
      const count = await Deno.stdin.read(buffer).catch(() => null);
      if (count === null) break;
      const chunk = buffer.subarray(0, count);
      if (fence.take(chunk)) continue;
      this.#take(chunk);
      prompts.onOutput();
      this.#server.publish("output");

      const now = store.state.lastActivity;
      if (now - this.#savedAt > SAVE_MS) this.#saveSoon(now);
      if (now - burst.since > FLOOD.withinMs) Object.assign(burst, { since: now, bytes: 0 });
      burst.bytes += count;
      if (burst.bytes > FLOOD.bytes && count < FLOOD.bytes) await sleep(FLOOD.pauseMs);
    }
    // No more is coming, which ends any holding back.
    this.#take(buffer.subarray(0, 0));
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

  #take(read: Uint8Array): void {
    const chunk = this.#resync?.admit(read) ?? read;
    const { transcript, redactor } = this.#parts;
    // The veil comes and goes at marks, so the recording must not get ahead of one.
    const byMarks = this.#cast && redactor.active;
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, byMarks && chunk.indexOf(BEL, at) + 1 || chunk.length);
      this.#cast?.write(part, transcript.isVeiled);
      transcript.shaper.write(part);
      at += part.length;
    }
  }

  #onMark(payload: string): void {
    const mark = parseMark(payload, this.spec.nonce);
    if (!mark) return;
    if (mark.kind === "exit") this.#exit = mark;
    // That script holds the caller's environment.
    else if (mark.kind === "launched") remove(`${this.spec.runDir}/launch`);
    else if (mark.kind === "sync") this.#resync?.onFence(mark.serial);
    else this.#parts.shell.onMark(mark);
  }

  #snapshot(): TerminalState {
    const { store, transcript, prompts, shell } = this.#parts;
    const state = store.current();
    let { pending } = transcript;
    // At the prompt it is someone's typing, unless a job could have printed it.
    if (pending && state.phase === "idle" && (store.resume.typed || !shell.sharesPrompt)) {
      pending = "";
    }
    // A batch's next line is about to answer any prompt.
    const mayAsk = state.phase !== "idle" && state.phase !== "dead" && !shell.batch?.open;
    return {
      ...state,
      prompt: mayAsk ? prompts.current : undefined,
      batch: shell.batch && { ...shell.batch },
      continuing: state.phase === "idle" && shell.ready && shell.continuing || undefined,
      pending: pending || undefined,
      echoes: transcript.echoes.spans(pending, state.end.offset),
    };
  }

  async #die(): Promise<void> {
    const { store, transcript, commands, shell } = this.#parts;
    const { state } = store;
    const code = this.#exit ? this.#exit.code : writtenExitCode(this.spec.runDir);
    if (state.phase === "idle") {
      shell.keepLastWords();
      transcript.shaper.discardPending();
      transcript.append(
        transcript.takeHeld().filter((line) =>
          !FAREWELL.test(line) && !transcript.ownText.some((own) => line.includes(own))
        ),
      );
    } else transcript.release();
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
