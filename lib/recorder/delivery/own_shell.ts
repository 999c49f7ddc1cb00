import type { Shaper } from "../../shape/shaper.ts";
import { messageOf } from "../../system/errors.ts";
import { signalProcess } from "../../system/processes.ts";
import { clip, escapeControls } from "../../system/text.ts";
import { poll, within } from "../../system/time.ts";
import { stty, ttyModes } from "../../system/tty_modes.ts";
import type { Commands } from "../commands.ts";
import type { Redactor } from "../output/redactor.ts";
import type { Pane } from "../pane.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import type { Shell } from "../shell_state/shell.ts";
import { MARK_PATIENCE_MS } from "../shell_state/transition.ts";
import type { Offered, Store } from "../store.ts";
import type { CommandSlot } from "./command_slot.ts";
import { AFTER_INPUT_MS, type RunRequest } from "./dispatcher.ts";
import { mayHaveStarted, notDelivered, requireIdle } from "./refusals.ts";

const CATCH_UP_MS = 1000;
const MOST_TYPINGS = 3;
/** With its marks this fits one write, so that no job's output can land inside it. */
const CAPTION_BYTES = 700;
/** Output this recent, beside a job, is the job's and has more to come. */
const FLOWING_MS = 100;

export interface OwnShellParts {
  shell: Shell;
  shaper: Pick<Shaper, "pending">;
  pane: Pane;
  slot: CommandSlot;
  commands: Commands;
  questions: QuestionWatch;
  redactor: Redactor;
}

/** Starts commands in the terminal's own shell, by way of the command file. */
export class OwnShell {
  constructor(readonly store: Store, readonly parts: OwnShellParts) {}

  async run(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { state, resume, changes } = this.store;
    const { shell, pane, slot, questions } = this.parts;
    const grace = Math.min(questions.lastInput + AFTER_INPUT_MS, request.startBy) - Date.now();
    await changes.until(() => state.phase !== "running" || !!questions.current, grace, signal);
    await this.#clearPrompt(request, signal);

    const offered = this.#offer(request);
    const isSettled = (): boolean => resume.typed !== offered || state.phase === "dead";
    for (let typings = 0; typings < MOST_TYPINGS && !isSettled(); typings++) {
      if (typings > 0 && !await this.#startAfresh(request)) break;
      shell.take({
        type: "input",
        input: { kind: "offer", serial: offered.serial, nested: false },
      });
      await pane.type(shell.dialect.keys);
      if (!await this.#promptedInstead(isSettled, request)) break;
    }
    // A withdrawn file must stay empty, for a slow shell that has yet to look at it.
    if (resume.typed === offered) await this.#withdraw(offered);
    slot.wipe();
  }

  #offer({ token, command, held }: RunRequest): Offered {
    const { shell, slot, commands, redactor } = this.parts;
    const offered = commands.offer({ token, held, text: redactor.mask(command) });
    try {
      slot.put(shell.dialect.file({
        serial: offered.serial,
        command,
        caption: captionOf(offered.text),
        previousCode: shell.state.lastCode,
      }));
    } catch (error) {
      this.store.resume.typed = undefined;
      throw notDelivered("E_STATE", `cannot write the command's file: ${messageOf(error)}`);
    }
    this.store.save();
    return offered;
  }

  /** Gets the shell to a prompt with nothing typed at it. */
  async #clearPrompt(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { shell, shaper, pane } = this.parts;
    await this.#reachPrompt(request, signal);
    const isFlowing = (): boolean =>
      Date.now() - pane.lastOutput < FLOWING_MS && (shell.state.sharesTty || pane.hasJobs);
    const mayHoldInput = (): boolean =>
      shell.place.name === "prompt" && shell.place.line !== "clean" ||
      shaper.pending.trim() !== "" && !isFlowing();
    // tmux may still hold the lines of a job that has gone, which would pass for cancelled typing.
    if (mayHoldInput()) {
      await pane.barrier.drain(Math.min(CATCH_UP_MS, request.startBy - Date.now()));
      await this.#reachPrompt(request, signal);
    }
    if (mayHoldInput()) {
      await this.#untilShellHasRead(request, signal);
      await this.#interrupt();
      await this.#reachPrompt(request, signal);
    }
    signal.throwIfAborted();
  }

  async #reachPrompt({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { state, changes } = this.store;
    const { shell, pane, questions } = this.parts;
    // A person's command may have the tty, and have yet to be noticed.
    const isThere = (): boolean =>
      shell.place.name === "prompt" &&
      (shell.dialect.marksTyping || shell.state.held.length === 0 || !pane.jobInForeground);
    await changes.until(() => isThere() || state.phase !== "idle", startBy - Date.now(), signal);
    requireIdle(state, questions.current);
    if (shell.place.name !== "prompt" || Date.now() >= startBy) {
      throw notDelivered("E_BUSY", "the shell did not reach its prompt in time");
    }
  }

  /** An interrupt cancels only what the shell has read. The rest could run along with our line. */
  async #untilShellHasRead({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { pane } = this.parts;
    // A shell that sleeps on something else for this long may need the interrupt to go on.
    const doubtUntil = Date.now() + CATCH_UP_MS;
    const hasRead = (): boolean =>
      !pane.shellAwaitsTurn && (pane.shellReads || Date.now() > doubtUntil);
    if (!await within(startBy - Date.now(), (signal) => poll(hasRead, { signal }), signal)) {
      throw notDelivered("E_BUSY", "the shell has yet to read what was typed at its prompt");
    }
    // A prompt that it repainted as it read would pass for its answer to the interrupt.
    await pane.barrier.drain(Math.min(CATCH_UP_MS, startBy - Date.now()));
  }

  async #interrupt(): Promise<void> {
    const { shell, pane } = this.parts;
    const isBusybox = pane.shellIsBusybox;
    if (shell.dialect.trustsTty && !isBusybox) {
      await stty(pane.tty, "icanon", "isig", "icrnl", "opost", "onlcr", "echo");
    }
    // An editor that has turned signals off wants the key. To any other, the key would make the tty
    // discard background jobs' output.
    const wantsKey = isBusybox || (await ttyModes(pane.tty))?.signals === false;
    if (shell.place.name !== "prompt") return;
    shell.take({ type: "input", input: { kind: "interrupt" } });
    if (wantsKey) await pane.type("\x03");
    else signalProcess(this.store.state.processes.shell!, "SIGINT");
  }

  /** Whatever kept our line from running may still be there. Says whether a new prompt came. */
  async #startAfresh({ startBy }: RunRequest): Promise<boolean> {
    const { shell } = this.parts;
    await this.#interrupt();
    await this.store.changes.until(() => !shell.owesMark, startBy - Date.now());
    return shell.place.name === "prompt" && this.store.resume.typed !== undefined;
  }

  /** Waits for the typed line to start. True if the shell prompted again without running it. */
  async #promptedInstead(isSettled: () => boolean, { startBy }: RunRequest): Promise<boolean> {
    const { changes } = this.store;
    while (!await changes.until(isSettled, Math.min(MARK_PATIENCE_MS, startBy - Date.now()))) {
      const { place } = this.parts.shell;
      // A person's line got in ahead of ours.
      if (Date.now() >= startBy || place.name === "running") break;
      if (place.name === "prompt") return true;
    }
    return false;
  }

  async #withdraw(offered: Offered): Promise<void> {
    const { state, resume, changes } = this.store;
    const { shell, slot, questions } = this.parts;
    if (!slot.withdraw(offered.serial)) {
      // The shell has said "started", and will now either run it or find it withdrawn.
      const hasStarted = (): boolean => resume.typed !== offered;
      const { prompts } = shell.state;
      await changes.until(() => hasStarted() || shell.state.prompts > prompts, MARK_PATIENCE_MS);
      if (hasStarted()) return;
      if (shell.state.prompts === prompts) {
        throw mayHaveStarted("the shell took it, but tmux has passed on nothing since");
      }
    }
    resume.typed = undefined;
    shell.take({ type: "input", input: { kind: "withdrawal" } });
    this.store.save();
    requireIdle(state, questions.current);
    throw notDelivered("E_BUSY", "the shell did not take the command in time");
  }
}

/** The real command, drawn over our line. ESC E is a newline that flushes no shell's buffer. */
function captionOf(command: string): string {
  const text = clip(escapeControls(clip(command, CAPTION_BYTES)), CAPTION_BYTES);
  return `\x1b[A\r\x1b[K$ ${text}\n`.replaceAll("\n", "\x1bE");
}
