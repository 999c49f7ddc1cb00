import type { RecorderSpec } from "../protocol/messages.ts";
import type { TerminalState } from "../protocol/state.ts";
import { END_OF_INPUT } from "../shell/marks.ts";
import { attempt, makeFolder, remove, writePrivate } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { signalProcess } from "../system/processes.ts";
import { abortable, sleep, within } from "../system/time.ts";
import { Commands } from "./commands.ts";
import { Addressees } from "./delivery/addressees.ts";
import { Backlog } from "./delivery/backlog.ts";
import { CommandSlot } from "./delivery/command_slot.ts";
import { Dispatcher } from "./delivery/dispatcher.ts";
import { NestedShell } from "./delivery/nested_shell.ts";
import { OwnShell } from "./delivery/own_shell.ts";
import { Rehook } from "./delivery/rehook.ts";
import { Sender } from "./delivery/sender.ts";
import { Turns } from "./delivery/turns.ts";
import { Follower, type PaneMark } from "./follower.ts";
import { handlersFor } from "./handlers.ts";
import { Camera } from "./menus/camera.ts";
import { Chooser } from "./menus/chooser.ts";
import { QuestionReader } from "./menus/question_reader.ts";
import { memoryTrimmer } from "./memory_trim.ts";
import { Cast } from "./output/cast.ts";
import { Redactor } from "./output/redactor.ts";
import { Pane } from "./pane.ts";
import { QuestionWatch } from "./questions/question_watch.ts";
import { Resync, writtenExitCode } from "./resync.ts";
import { Screens } from "./screens.ts";
import { Server } from "./server.ts";
import { alerter } from "./alert.ts";
import { Store } from "./store.ts";

const READ_BYTES = 256 * KIB;
/** While output pours in, a short pause lets it gather: fewer reads leave tmux more of the CPU. */
const FLOOD = { bytes: 64 * KIB, withinMs: 20, pauseMs: 2 };
const SAVE_MS = 1000;
const GOODBYE_MS = 500;

/** One terminal's recorder: it reads the pane until the pane ends. */
export class Recorder {
  readonly #store: Store;
  readonly #pane: Pane;
  readonly #cast: Cast | undefined;
  readonly #follower: Follower;
  readonly #questions: QuestionWatch;
  readonly #slot: CommandSlot;
  readonly #backlog: Backlog;
  readonly #nested: NestedShell;
  readonly #turns = new Turns();
  readonly #server: Server;
  #exit: { code?: number } | undefined;
  #resync: Resync | undefined;
  #savedAt = Date.now();

  constructor(readonly spec: RecorderSpec, { pid, tty }: { pid: number; tty: string }) {
    const store = this.#store = new Store(spec, pid);
    const { state, journal } = store;
    const redactor = new Redactor(spec.secrets);
    const pane = this.#pane = new Pane(tty, store);
    const cast = this.#cast = spec.record
      ? new Cast(journal, { ...state.recording!, redactor })
      : undefined;
    const { columns, rows } = state.recording ?? state.size;
    if (columns !== state.size.columns || rows !== state.size.rows) cast?.resize(state.size);
    const commands = new Commands(store);
    if (spec.program !== undefined && state.running.length === 0) {
      commands.begin(redactor.mask(spec.program));
      store.commit();
    }

    const follower = this.#follower = new Follower(store, {
      pane,
      commands,
      redactor,
      cast,
      onPaneMark: (mark) => this.#onPaneMark(mark),
      onOutput: () => {
        questions.onOutput();
        this.#server.publish("output");
      },
    });
    const { shell, shaper } = follower;
    const rehook = new Rehook(store, { shell, shaper, pane });
    const camera = new Camera(store, { follower, redactor });
    const reader = new QuestionReader(store, { follower, camera });
    const questions = this.#questions = new QuestionWatch({ store, pane, follower, reader }, {
      isWatched: () => this.#server.hasSubscribers || state.phase === "starting",
      onPrompt: (prompt, foreground) => {
        this.#nested.onPrompt(prompt, foreground);
        const { lineMode = true, echo = true } = this.#questions.tty ?? {};
        if (prompt.kind === "secret" && (echo || !lineMode)) follower.onSecretPrompt(lineMode);
      },
      rehook: (foreground, modes) => rehook.attempt(foreground, modes),
    });

    makeFolder(spec.runDir);
    const slot = this.#slot = new CommandSlot(spec.runDir);
    const backlog = this.#backlog = new Backlog(store, { shell, pane, questions });
    const turns = this.#turns;
    const own = new OwnShell(store, { shell, shaper, pane, slot, commands, questions, redactor });
    const addressees = new Addressees(state);
    const nested = this.#nested = new NestedShell(store, {
      shell,
      shaper,
      pane,
      commands,
      questions,
      redactor,
      addressees,
    });
    const dispatcher = new Dispatcher(store, { own, nested, questions, backlog, turns });
    const screens = new Screens(store, redactor);
    const sender = new Sender(store, {
      screens,
      follower,
      pane,
      questions,
      backlog,
      turns,
      redactor,
      addressees,
      slot,
    });
    this.#server = new Server(`${spec.runDir}/socket`, {
      handlers: handlersFor(store, {
        dispatcher,
        sender,
        chooser: new Chooser(store, { pane, follower, questions, reader, camera, addressees }),
        addressees,
        questions,
        redactor,
        shaper,
        screens,
        cast,
        pane,
      }),
      snapshot: () => this.#snapshot(),
      onSubscribe: () => questions.resume(),
    });
    const alert = alerter(spec.folder);
    store.onPublish = (reach) => {
      // First, so that a waiter's reply finds the alert, and takes it back.
      if (reach === "state") alert({ ...store.state, prompt: this.#questions.current });
      this.#server.publish(reach);
    };
  }

  async run(): Promise<void> {
    const [store, pane, slot] = [this.#store, this.#pane, this.#slot];
    if (store.restarted) {
      this.#resync = new Resync(store, { shell: this.#follower.shell, pane, slot });
      const caughtUp = this.#resync.run();
      this.#turns.take(() => caughtUp);
      this.#questions.holdUntil(caughtUp);
    } else slot.wipe();
    this.#server.listen();
    attempt(() => writePrivate(this.spec.announceAt, ""));
    this.#questions.resume();

    const buffer = new Uint8Array(READ_BYTES);
    const burst = { since: 0, bytes: 0 };
    const trimLater = memoryTrimmer(() => pane.lastOutput);
    while (!this.#exit) {
      const count = await Deno.stdin.read(buffer).catch(() => null);
      if (count === null) break;
      const chunk = buffer.subarray(0, count);
      if (pane.barrier.take(chunk)) continue;
      const now = pane.lastOutput = Date.now();
      this.#take(chunk);
      trimLater();

      if (now - this.#savedAt > SAVE_MS) this.#saveSoon(now);
      if (now - burst.since > FLOOD.withinMs) Object.assign(burst, { since: now, bytes: 0 });
      burst.bytes += count;
      if (burst.bytes > FLOOD.bytes && count < FLOOD.bytes) await sleep(FLOOD.pauseMs);
    }
    // No more is coming, which ends any holding back.
    this.#take(buffer.subarray(0, 0));
    this.#follower.flush();
    await this.#die();
  }

  /** Makes the socket again, for a client that found it deleted. */
  repair(): void {
    makeFolder(this.spec.runDir);
    this.#slot.reopen();
    this.#server.listen();
  }

  /** Keeps the file's `lastActivity` and `end` near the truth while output flows. */
  #saveSoon(now: number): void {
    this.#savedAt = now;
    sleep(SAVE_MS).then(() => this.#store.save());
  }

  #take(chunk: Uint8Array): void {
    this.#follower.write(this.#resync?.admit(chunk) ?? chunk);
  }

  #onPaneMark(mark: PaneMark): void {
    if (mark.kind === "exit") this.#exit = mark;
    else if (mark.kind === "sync") this.#resync?.onSync(mark.serial);
    else {
      remove(`${this.spec.runDir}/unread`);
      this.#pane.type(END_OF_INPUT);
    }
  }

  #snapshot(): TerminalState {
    const state = this.#store.current();
    const { pending, shell: { place }, shaper, transcript } = this.#follower;
    const { batch } = this.#backlog;
    // A batch's next line is about to answer any prompt.
    const mayAsk = state.phase !== "idle" && state.phase !== "dead" && !batch?.open;
    const prompt = mayAsk ? this.#questions.current : undefined;
    return {
      ...state,
      plainJournal: this.#store.journal.isPlain || undefined,
      prompt,
      fullScreen: mayAsk && shaper.modes.alternateScreen ||
        prompt?.kind === "fullscreen" && !this.#questions.asker?.drawsElsewhere || undefined,
      atNestedPrompt: this.#nested.isAtPrompt || undefined,
      batch: batch && { ...batch },
      continuing: place.name === "prompt" && place.line === "continuing" || undefined,
      pending: pending || undefined,
      echoes: transcript.echoes.spans(pending, state.end.offset),
    };
  }

  async #die(): Promise<void> {
    const { state } = this.#store;
    const code = this.#exit ? this.#exit.code : writtenExitCode(this.spec.runDir);
    const diedDuring = state.running[0]?.id;
    this.#follower.shell.take({ type: "death", code });
    this.#cast?.flush();
    Object.assign(state, { phase: "dead", exitCode: code, diedDuring });
    if (this.#exit) signalProcess(state.processes.pane, "SIGKILL");
    this.#store.commit();
    await within(GOODBYE_MS, async (signal) => {
      // Requests that were waiting on the shell answer first.
      await sleep(0, signal);
      await abortable(this.#server.flush(), signal);
    });
    attempt(() => remove(this.spec.runDir));
  }
}
