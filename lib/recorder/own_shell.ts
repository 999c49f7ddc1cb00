import { commandFile, RUN_LINE } from "../shell/command_file.ts";
import { messageOf } from "../system/errors.ts";
import {
  AFTER_INPUT_MS,
  announce,
  mayHaveStarted,
  notDelivered,
  requireIdle,
  type RunRequest,
} from "./delivery.ts";
import type { InputParts } from "./parts.ts";
import { MARK_PATIENCE_MS, type ShellPrompt } from "./shell_prompt.ts";
import type { Typed } from "./store.ts";

const MOST_TYPINGS = 3;

/** Starts commands in the terminal's own shell, by way of the command file. */
export class OwnShell {
  constructor(readonly parts: InputParts, readonly prompt: ShellPrompt) {}

  async run(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, shell, slot, pane, transcript, prompts } = this.parts;
    const { state, resume } = store;
    const grace = Math.min(prompts.lastInput + AFTER_INPUT_MS, request.startBy) - Date.now();
    await store.changes.until(() => state.phase !== "running" || !!prompts.current, grace, signal);
    await this.prompt.clear(request, signal);

    const kind = resume.shell!;
    const typed = announce(this.parts, request);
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
    requireIdle(this.parts);
    throw notDelivered("E_BUSY", "the shell did not take the command in time");
  }
}
