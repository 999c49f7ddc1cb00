import type { Shaper } from "../../shape/shaper.ts";
import { interactiveShellKind } from "../../shell/kinds.ts";
import { nestedLines } from "../../shell/nested_lines.ts";
import { argumentsOf } from "../../system/processes.ts";
import type { Commands } from "../commands.ts";
import type { Redactor } from "../output/redactor.ts";
import type { Pane } from "../pane.ts";
import { isRelay } from "../questions/classify.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import { wording } from "../questions/wording.ts";
import type { Shell } from "../shell_state/shell.ts";
import type { Store } from "../store.ts";
import { AFTER_INPUT_MS, type RunRequest } from "./dispatcher.ts";
import { mayHaveStarted, notDelivered, requireIdle } from "./refusals.ts";

export interface NestedShellParts {
  shell: Shell;
  shaper: Pick<Shaper, "midLine">;
  pane: Pane;
  commands: Commands;
  questions: QuestionWatch;
  redactor: Redactor;
}

/** Types commands into a shell that the running command started, perhaps on another machine. */
export class NestedShell {
  constructor(readonly store: Store, readonly parts: NestedShellParts) {}

  /** Waits for the far shell's prompt, which may still be on its way, or for that shell's end. */
  async settle(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, parts: { questions } } = this;
    const { state } = store;
    const patience = Math.max(
      state.lastActivity + AFTER_INPUT_MS,
      state.running[0]!.startedAt + 5000,
    );
    await store.changes.until(
      () => state.phase !== "running" || this.#atPrompt() || !!questions.current,
      Math.min(request.startBy, state.running.length > 1 ? state.lastActivity + 500 : patience) -
        Date.now(),
      signal,
    );
  }

  async run(request: RunRequest): Promise<void> {
    const { store, parts: { shell, pane, commands, questions, redactor } } = this;
    const { state, resume, spec } = store;
    if (!this.#atPrompt()) {
      const prompt = await questions.refresh();
      if (!prompt) requireIdle(state, undefined);
      const asked = prompt?.kind === "secret" ? "a secret" : JSON.stringify(prompt?.text);
      throw notDelivered(
        "E_BUSY",
        `"${
          state.running.at(-1)!.text
        }" is asking for ${asked}, which is not a POSIX shell's prompt`,
      );
    }
    if (Date.now() >= request.startBy) throw notDelivered("E_BUSY", "its deadline had passed");
    const { token, command, held } = request;
    const offered = commands.offer({ token, held, text: redactor.mask(command), nested: true });
    const { serial } = offered;
    store.noteDelivery(token, null);
    store.save();
    shell.take({ type: "input", input: { kind: "offer", serial, nested: true } });
    questions.onInput();
    await pane.type(nestedLines(command, { nonce: spec.nonce, serial }));
    const isSettled = (): boolean => resume.typed !== offered || state.phase !== "running";
    await store.changes.until(isSettled, request.startBy - Date.now());
    if (resume.typed !== offered) return;
    shell.take({ type: "input", input: { kind: "withdrawal" } });
    throw mayHaveStarted("the nested shell has not answered");
  }

  #atPrompt(): boolean {
    const { store, parts: { pane, questions, shaper } } = this;
    const prompt = questions.current;
    if (prompt?.kind !== "line" || !shaper.midLine) return false;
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
