import { isRelay } from "../prompt/classify.ts";
import { stty } from "../prompt/tty_modes.ts";
import { wording } from "../prompt/wording.ts";
import type { Operations } from "../protocol/messages.ts";
import { commandFile, RUN_LINE } from "../shell/command_file.ts";
import { interactiveShellKind } from "../shell/kinds.ts";
import { nestedLines } from "../shell/nested_lines.ts";
import { messageOf, PairmuxError } from "../system/errors.ts";
import { argumentsOf, signalProcess } from "../system/processes.ts";
import { clip } from "../system/text.ts";
import type { CommandSlot } from "./command_slot.ts";
import type { PromptWatch } from "./prompt_watch.ts";
import type { Parts, ShellWatch } from "./shell_watch.ts";
import type { Typed } from "./store.ts";
import type { Turns } from "./turns.ts";

type RunRequest = Operations["run"][0];

export interface InputParts extends Parts {
  shell: ShellWatch;
  prompts: PromptWatch;
  slot: CommandSlot;
  turns: Turns;
}

/** Input such as Ctrl-C gets this long to end a command before `run` calls the terminal busy. */
const AFTER_INPUT_MS = 1000;
/** How long to wait for a mark before looking at the shell itself. */
const MARK_PATIENCE_MS = 300;
/** The same, once the shell has been seen to prompt without our marks. */
const UNMARKED_PATIENCE_MS = 20;
const FLOWING_MS = 100;
const MOST_TYPINGS = 3;

/** Gets each `run` into the shell whole and once, or not at all. */
export class Dispatcher {
  /** The number of the last prompt that came without marks, as under `exec 2>file`. */
  #unmarkedPrompt = -1;

  constructor(readonly parts: InputParts) {}

  /** Resolves to the command's id once the shell has started it. */
  async run(request: RunRequest, signal: AbortSignal): Promise<number> {
    const { store, turns, prompts } = this.parts;
    // Outside the turn, so that `send` can still answer an rc file's question.
    await this.#until(() => store.state.phase !== "starting" || !!prompts.current, request, signal);
    return turns.take(async () => {
      const earlier = store.delivered(request.token);
      if (typeof earlier === "number") return earlier;
      if (earlier === null) throw mayHaveStarted("the recorder was restarted while typing it");
      if (request.nested && store.state.phase === "running") await this.#runNested(request, signal);
      else await this.#runInShell(request, signal);
      return store.delivered(request.token) as number;
    });
  }

  /** Waits for the shell's prompt, for a limited time. Says whether it is there. */
  async untilPrompt(until: number, signal?: AbortSignal): Promise<boolean> {
    const { store: { state, changes }, shell, pane } = this.parts;
    const settled = (): boolean => shell.ready || state.phase !== "idle";
    const patience = shell.prompts === this.#unmarkedPrompt
      ? UNMARKED_PATIENCE_MS
      : MARK_PATIENCE_MS;
    while (!await changes.until(settled, Math.min(patience, until - Date.now()), signal)) {
      if (Date.now() >= until) return false;
      if (Date.now() - state.lastActivity < patience || !pane.shellIsReading) continue;
      // Its prompt has lost our marks, or it is in the middle of a line that we didn't see.
      shell.dirty ||= shell.awaited === "line";
      shell.atPrompt();
      this.#unmarkedPrompt = shell.prompts;
    }
    return shell.ready && state.phase === "idle";
  }

  async #runInShell(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, shell, slot, pane, transcript, prompts } = this.parts;
    const { state, resume } = store;
    const grace = Math.min(prompts.lastInput + AFTER_INPUT_MS, request.startBy) - Date.now();
    await store.changes.until(() => state.phase !== "running" || !!prompts.current, grace, signal);
    await this.#cleanPrompt(request, signal);

    const kind = resume.shell!;
    const typed = this.#announce(request);
    try {
      slot.put(commandFile(kind, {
        serial: typed.serial,
        command: request.command,
        shown: typed.text,
        previousCode: shell.lastCode,
      }));
    } catch (error) {
      resume.typed = undefined;
      throw notDelivered("E_STATE", `cannot write the command's file: ${messageOf(error)}`);
    }
    store.save();
    transcript.ownText = [RUN_LINE[kind].line, `${store.spec.runDir}/command`];
    const started = (): boolean => resume.typed !== typed || state.phase === "dead";
    transcript.shaper.flat = true;
    for (let typings = 0; typings < MOST_TYPINGS && !started(); typings++) {
      Object.assign(shell, { ready: false, awaited: "line", overtakenBy: undefined });
      await pane.type(RUN_LINE[kind].keys);
      if (!await this.#promptedInstead(started, request)) break;
    }
    transcript.shaper.flat = false;
    // A withdrawn file must stay empty, for a slow shell that has yet to look at it.
    if (resume.typed === typed) await this.#withdraw(typed);
    slot.wipe();
  }

  /** Waits for the typed line to start. True if the shell prompted again without running it. */
  async #promptedInstead(started: () => boolean, { startBy }: RunRequest): Promise<boolean> {
    const { store: { changes }, shell, pane } = this.parts;
    while (!await changes.until(started, Math.min(MARK_PATIENCE_MS, startBy - Date.now()))) {
      if (Date.now() >= startBy || shell.overtakenBy !== undefined && pane.hasForegroundJob) break;
      if (shell.ready) return true;
    }
    return false;
  }

  async #withdraw(typed: Typed): Promise<void> {
    const { store, shell, slot, commands, transcript } = this.parts;
    if (!slot.withdraw(typed.serial)) {
      // The shell has said "started", and will now either run it or find it withdrawn.
      const started = (): boolean => store.resume.typed !== typed;
      const { prompts } = shell;
      await store.changes.until(() => started() || shell.prompts > prompts, MARK_PATIENCE_MS);
      if (started()) return;
      if (shell.prompts === prompts) {
        throw mayHaveStarted("the shell took it, but tmux has passed on nothing since");
      }
    }
    store.resume.typed = undefined;
    shell.dirty = true;
    store.save();
    if (shell.overtakenBy !== undefined && !shell.ready && store.state.phase === "idle") {
      transcript.takeHeld();
      commands.begin(shell.overtakenBy);
    }
    this.#requireIdle();
    throw notDelivered("E_BUSY", "the shell did not take the command in time");
  }

  /** Gets the shell to a prompt with nothing typed at it. */
  async #cleanPrompt({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { store: { state, resume }, shell, pane, transcript } = this.parts;
    const { shaper } = transcript;
    const reachPrompt = async (): Promise<void> => {
      // A command that was running at the last look may have ended while that was being told.
      do await this.untilPrompt(startBy, signal); while (
        !shell.ready && state.phase === "idle" && Date.now() < startBy
      );
      const reached = shell.ready && Date.now() < startBy;
      if (state.mode === "sentinel" && state.phase === "idle" && pane.hasForegroundJob) {
        shell.onHeldTooLong();
        if (state.phase === "idle") this.parts.commands.begin(transcript.lastLine);
      }
      this.#requireIdle();
      if (!reached) throw notDelivered("E_BUSY", "the shell did not reach its prompt in time");
    };
    await reachPrompt();
    const unfinished = shaper.pending.trim() !== "";
    const shared = unfinished && pane.shellHasChildren;
    // The rest of a job's line may be in the next read.
    const halfTyped = unfinished && !(shared && Date.now() - state.lastActivity < FLOWING_MS);
    // busybox asks where the cursor is at every prompt, and reads the answers itself.
    const answered = shaper.queries !== shell.queries && !pane.shellIsBusybox;
    if (unfinished && !shared) shaper.discardPending();
    transcript.release();
    // fish's key replaces the whole line, and needs no help.
    if ((shell.dirty || halfTyped || answered) && resume.shell !== "fish") {
      await this.#abandonLine();
      await reachPrompt();
    }
    shell.dirty = false;
    shell.queries = shaper.queries;
    signal.throwIfAborted();
  }

  async #abandonLine(): Promise<void> {
    const { store: { state, resume }, shell, pane } = this.parts;
    const busybox = pane.shellIsBusybox;
    if (resume.shell === "sh" && !busybox) {
      await stty(pane.tty, "icanon", "isig", "icrnl", "opost", "onlcr", "echo");
    }
    Object.assign(shell, { ready: false, awaited: "interrupt" });
    // After a signal, busybox would leave the tty raw.
    if (busybox) await pane.type("\x03");
    // A typed Ctrl-C would make the tty discard background jobs' output.
    else signalProcess(state.processes.shell!, "SIGINT");
  }

  async #runNested(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, pane, transcript, prompts } = this.parts;
    const { state, resume, spec } = store;
    // The far shell's prompt may still be on its way.
    const patience = Math.max(
      state.lastActivity + AFTER_INPUT_MS,
      state.running[0]!.startedAt + 5000,
    );
    await store.changes.until(
      () => state.phase !== "running" || this.#atNestedShell() || !!prompts.current,
      Math.min(request.startBy, state.running.length > 1 ? state.lastActivity + 500 : patience) -
        Date.now(),
      signal,
    );
    if (state.phase !== "running") return this.#runInShell(request, signal);
    if (!this.#atNestedShell()) {
      const prompt = await prompts.refresh();
      if (!prompt) this.#requireIdle();
      const asked = prompt?.kind === "secret" ? "a secret" : JSON.stringify(prompt?.text);
      throw notDelivered(
        "E_BUSY",
        `"${
          state.running.at(-1)!.text
        }" is asking for ${asked}, which is not a POSIX shell's prompt`,
      );
    }
    if (Date.now() >= request.startBy) throw notDelivered("E_BUSY", "its deadline had passed");
    const typed = this.#announce(request);
    typed.nested = true;
    store.noteDelivery(request.token, null);
    store.save();
    transcript.shaper.discardPending();
    transcript.zone = "plumbing";
    prompts.onInput();
    await pane.type(nestedLines(request.command, { nonce: spec.nonce, serial: typed.serial }));
    const started = (): boolean => resume.typed !== typed || state.phase !== "running";
    await store.changes.until(started, request.startBy - Date.now());
    if (resume.typed !== typed) return;
    if (transcript.zone === "plumbing") transcript.zone = "output";
    throw mayHaveStarted("the nested shell has not answered");
  }

  #atNestedShell(): boolean {
    const { store, pane, prompts, transcript } = this.parts;
    const prompt = prompts.current;
    if (prompt?.kind !== "line" || !transcript.shaper.midLine) return false;
    const { program, pid } = pane.foreground();
    if (program === undefined || isRelay(program)) return wording.isShellPrompt(prompt.text);
    // Our own shell asks only for `read`. Another's line may be a `read` too, if it is a question.
    const kind = pid === pane.shellPid && !store.state.program
      ? undefined
      : interactiveShellKind(argumentsOf(pid!));
    return kind !== undefined && kind !== "fish" &&
      (wording.isShellPrompt(prompt.text) || !/[:?]\s*$/.test(prompt.text));
  }

  #announce({ token, command, held }: RunRequest): Typed {
    const { store: { resume }, commands, redactor } = this.parts;
    commands.typedText = redactor.mask(command);
    return resume.typed = {
      token,
      serial: ++resume.serial,
      text: clip(commands.typedText, 1000),
      held,
    };
  }

  async #until(holds: () => boolean, { startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    if (!holds()) await this.parts.store.changes.until(holds, startBy - Date.now(), signal);
  }

  #requireIdle(): void {
    const { state } = this.parts.store;
    const running = state.running.at(-1);
    if (state.phase === "idle") return;
    if (state.phase === "dead") throw notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
    const asking = this.parts.prompts.current;
    const doing = running
      ? `running command ${running.id}: ${running.text}`
      : `still starting${asking ? `, and its rc file asks: ${asking.text}` : ""}`;
    throw notDelivered("E_BUSY", `terminal "${state.name}" is ${doing}`);
  }
}

export function notDelivered(code: PairmuxError["code"], cause: string): PairmuxError {
  return new PairmuxError(code, `${cause} (the input was not delivered)`);
}

function mayHaveStarted(cause: string): PairmuxError {
  return new PairmuxError("E_INTERNAL", `${cause} (the input was delivered, and may be running)`);
}
