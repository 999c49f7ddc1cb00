import { isRelay } from "./questions/classify.ts";
import { wording } from "./questions/wording.ts";
import { interactiveShellKind } from "../shell/kinds.ts";
import { nestedLines } from "../shell/nested_lines.ts";
import { argumentsOf } from "../system/processes.ts";
import {
  AFTER_INPUT_MS,
  announce,
  mayHaveStarted,
  notDelivered,
  requireIdle,
  type RunRequest,
} from "./delivery.ts";
import type { InputParts } from "./parts.ts";

/** Types commands into a shell that the running command started, perhaps on another machine. */
export class NestedShell {
  constructor(readonly parts: InputParts) {}

  /** Waits for the far shell's prompt, which may still be on its way, or for that shell's end. */
  async settle(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, prompts } = this.parts;
    const { state } = store;
    const patience = Math.max(
      state.lastActivity + AFTER_INPUT_MS,
      state.running[0]!.startedAt + 5000,
    );
    await store.changes.until(
      () => state.phase !== "running" || this.#atPrompt() || !!prompts.current,
      Math.min(request.startBy, state.running.length > 1 ? state.lastActivity + 500 : patience) -
        Date.now(),
      signal,
    );
  }

  async run(request: RunRequest): Promise<void> {
    const { store, pane, transcript, prompts } = this.parts;
    const { state, resume, spec } = store;
    if (!this.#atPrompt()) {
      const prompt = await prompts.refresh();
      if (!prompt) requireIdle(this.parts);
      const asked = prompt?.kind === "secret" ? "a secret" : JSON.stringify(prompt?.text);
      throw notDelivered(
        "E_BUSY",
        `"${
          state.running.at(-1)!.text
        }" is asking for ${asked}, which is not a POSIX shell's prompt`,
      );
    }
    if (Date.now() >= request.startBy) throw notDelivered("E_BUSY", "its deadline had passed");
    const typed = announce(this.parts, request);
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

  #atPrompt(): boolean {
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
}
