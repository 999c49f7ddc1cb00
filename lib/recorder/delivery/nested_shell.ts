import type { Prompt } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";
import type { Foreground } from "../questions/foreground.ts";
import type { Addressees } from "./addressees.ts";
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
import { askTmux } from "../screens.ts";
import type { Shell } from "../shell_state/shell.ts";
import type { Store } from "../store.ts";
import { AFTER_INPUT_MS, type RunRequest } from "./dispatcher.ts";
import { busy, mayHaveStarted, notDelivered } from "./refusals.ts";

/** How long a prompt may take to come: after a shell's start, and after a nested command's output. */
const LOGIN_MS = 5000;
const AFTER_OUTPUT_MS = 500;

export interface NestedShellParts {
  shell: Shell;
  shaper: Pick<Shaper, "midLine">;
  pane: Pane;
  commands: Commands;
  questions: QuestionWatch;
  redactor: Redactor;
  addressees: Addressees;
}

/** Types commands into a shell that the running command started, perhaps on another machine. */
export class NestedShell {
  #prompt: Prompt | undefined;
  /** Whose shell was last given a command, and when. `writes` counts all that was typed by then. */
  #lastGiven: { command: number; at: number; writes: number } | undefined;
  /** The last outermost command in which a job's output has hidden a prompt. */
  #jobPrintsIn: number | undefined;

  constructor(readonly store: Store, readonly parts: NestedShellParts) {}

  /** The open prompt is a nested shell's. */
  get isAtPrompt(): boolean {
    return this.#prompt !== undefined && this.#prompt === this.parts.questions.current;
  }

  onPrompt(prompt: Prompt, foreground: Foreground): void {
    const running = this.store.state.running.at(-1);
    this.#prompt = running && this.#isShellPrompt(prompt, foreground) ? prompt : undefined;
    if (this.#prompt) running!.isShell = true;
  }

  async run(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { store, parts: { shell, pane, commands, questions, redactor, addressees } } = this;
    const { state, resume, spec } = store;
    if (state.phase === "running") await this.#untilPrompt(request, signal);
    if (state.phase === "running" && !this.isAtPrompt) await questions.refresh();
    const isFree = this.isAtPrompt || await this.#isBehindJobsOutput();
    addressees.requireWaiting();
    if (!isFree) throw this.#refusal();
    if (Date.now() >= request.startBy) throw notDelivered("E_BUSY", "its deadline had passed");
    const [host, at] = [state.running.at(-1)!.id, Date.now()];
    addressees.add(host);
    // Noted now: should it end, our own shell reads the lines, and each is a later command.
    const outermost = state.running[0]!.id;
    const { token, command, held } = request;
    const offered = commands.offer({ token, held, text: redactor.mask(command), nested: true });
    const { serial } = offered;
    store.noteDelivery(token, null);
    store.save();
    const text = nestedLines(command, {
      nonce: spec.nonce,
      serial,
      outerLevels: shell.state.levels,
    });
    if (!this.isAtPrompt) this.#jobPrintsIn = outermost;
    const besideJob = this.#jobPrintsIn === outermost ? text : undefined;
    shell.take({ type: "input", input: { kind: "offer", serial, nested: true, besideJob } });
    questions.onInput();
    await pane.type(text);
    const isSettled = (): boolean => resume.typed !== offered || state.phase !== "running";
    await store.changes.until(isSettled, request.startBy - Date.now());
    if (resume.typed !== offered) {
      this.#lastGiven = { command: host, at, writes: pane.writes };
      return;
    }
    shell.take({ type: "input", input: { kind: "withdrawal" } });
    if (state.phase !== "idle") throw mayHaveStarted("the nested shell has not answered");
    throw new PairmuxError("E_ENDED", "before it had answered, the nested shell ended")
      .with({ delivery: "maybe-running", result: { cmd: outermost } });
  }

  /** Waits for the far shell's prompt, which may still be on its way, or for that shell's end. */
  async #untilPrompt({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { state, changes } = this.store;
    const { lastActivity, running } = state;
    const patience = running.length > 1 || this.#hasOnlyRunOurs
      ? lastActivity + AFTER_OUTPUT_MS
      : Math.max(lastActivity + AFTER_INPUT_MS, running[0]!.startedAt + LOGIN_MS);
    const isSettled = (): boolean => state.phase !== "running" || !!this.parts.questions.current;
    await changes.until(isSettled, Math.min(startBy, patience) - Date.now(), signal);
  }

  /** A mark has ended the last command that we gave the shell in front, and we have typed no more. */
  get #hasOnlyRunOurs(): boolean {
    const { command, writes } = this.#lastGiven ?? {};
    return writes === this.parts.pane.writes && command === this.store.state.running.at(-1)?.id;
  }

  /** A job's output hides the prompt, but a shell at which nobody has typed is still there. */
  async #isBehindJobsOutput(): Promise<boolean> {
    if (!this.#hasOnlyRunOurs || await this.#personIsStillSince() > this.#lastGiven!.at) {
      return false;
    }
    // The shell may have been ended from elsewhere, and what started it gone on.
    const { interest, program, pid } = this.parts.pane.foreground();
    const isThere = program === undefined || isRelay(program)
      ? !this.parts.questions.current
      : this.#isNestedShell(pid!);
    return isThere && interest !== "none" && this.#hasOnlyRunOurs;
  }

  /** tmux has the second in which a person last attached or pressed a key. */
  #personIsStillSince(): Promise<number> {
    return askTmux(this.store, ["display", "-p", "#{?session_last_attached,#{session_activity},0}"])
      .then((second) => (Number(second) + 1) * 1000, () => Infinity);
  }

  #refusal(): PairmuxError {
    const { state } = this.store;
    const prompt = this.parts.questions.current;
    if (state.phase === "idle") {
      const cause = state.endedShell
        ? `its nested shell (${state.endedShell}) has ended`
        : "it has no nested shell";
      return notDelivered("E_ENDED", `terminal "${state.name}" is at its own prompt: ${cause}`);
    }
    if (!prompt || state.phase !== "running") return busy(state, prompt);
    const asked = prompt.kind === "secret" ? "a secret" : JSON.stringify(prompt.text);
    const { text } = state.running.at(-1)!;
    return notDelivered(
      "E_BUSY",
      `"${text}" is asking for ${asked}, which is not a POSIX shell's prompt`,
    );
  }

  #isShellPrompt({ kind, text }: Prompt, { program, pid }: Foreground): boolean {
    if (kind !== "line" || !this.parts.shaper.midLine) return false;
    if (program === undefined || isRelay(program)) return wording.isShellPrompt(text);
    // A shell's line may be a `read`, if it is a question.
    return this.#isNestedShell(pid!) && (wording.isShellPrompt(text) || !/[:?]\s*$/.test(text));
  }

  #isNestedShell(pid: number): boolean {
    if (pid === this.parts.pane.shellPid && !this.store.state.program) return false;
    return (interactiveShellKind(argumentsOf(pid)) ?? "fish") !== "fish";
  }
}
