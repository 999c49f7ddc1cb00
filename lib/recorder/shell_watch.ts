import { INPUT_FENCE, RUN_LINE } from "../shell/command_file.ts";
import { shellKind } from "../shell/kinds.ts";
import type { ShellMark } from "../shell/marks.ts";
import { remove } from "../system/files.ts";
import { argumentsOf, identify, processInfo } from "../system/processes.ts";
import type { Commands } from "./commands.ts";
import type { Pane } from "./pane.ts";
import type { Redactor } from "./redactor.ts";
import type { Store } from "./store.ts";
import type { Transcript } from "./transcript.ts";

export interface Parts {
  store: Store;
  transcript: Transcript;
  pane: Pane;
  commands: Commands;
  redactor: Redactor;
}

/** How long a line at the prompt may wait for the mark that would make it an echo. */
const HOLD_MS = { expected: 1500, alone: 150, besideJobs: 30 };

export function imageOf(pid: number): string {
  return `${processInfo(pid)?.stackStart}:${argumentsOf(pid).length}`;
}

/** Follows the shell by its marks: where it is, and which commands start and end. */
export class ShellWatch {
  /** The shell has drawn a prompt, and nothing has been submitted to it since. */
  ready = false;
  /** Its line editor may hold something that the clearing key won't clear. */
  dirty = false;
  /** Counts new prompts, as against redrawn ones. */
  prompts = 0;
  /** A line was submitted or the shell interrupted, so the next prompt is a new one. */
  awaited: "line" | "interrupt" | undefined;
  /** A person's line got in ahead of ours. */
  overtakenBy: string | undefined;
  /** The terminal's count of queries when the shell's input was last known to be clean. */
  queries = 0;
  lastCode = 0;
  #nextPromptIsNew = false;
  #drawingNewPrompt = false;
  /** Earlier lines of a command that a person is still typing. */
  #continued: string[] = [];

  constructor(readonly parts: Parts) {}

  onMark(mark: ShellMark): void {
    const { store, transcript, commands, pane } = this.parts;
    switch (mark.kind) {
      case "hello":
        return this.#hello(mark.shell, mark.pid);
      case "start":
        return this.#started(mark.serial);
      case "typed":
        return this.#personStarted(mark.text);
      case "end":
        return this.#ended(mark.code);
      case "prompt":
        return this.#prompt(mark.code);
      case "more":
        return this.#continuation();
      case "aside":
      case "shown":
        transcript.shaper.hidden = mark.kind === "aside";
        return;
      case "ready":
        transcript.shaper.hidden = false;
        if (this.#drawingNewPrompt) this.atPrompt();
        return;
      case "drain":
        remove(`${store.spec.runDir}/unread`);
        return void pane.type(INPUT_FENCE);
      case "far-start": {
        const { typed, levels } = store.resume;
        if (typed?.serial !== mark.serial || commands.depth === 0) return;
        levels[commands.depth - 1] = mark.level;
        return commands.beginTyped(typed);
      }
      case "far-end": {
        const depth = store.resume.levels.indexOf(mark.level) + 1;
        if (depth === 0) return;
        commands.finish(mark.code, depth);
        return store.commit();
      }
    }
  }

  atPrompt(): void {
    this.#drawingNewPrompt = false;
    this.ready = true;
    this.awaited = undefined;
    this.prompts++;
    this.parts.transcript.zone = "prompt";
    this.parts.store.changes.notify();
  }

  holdMs(): number {
    const { store, pane } = this.parts;
    if (this.awaited && store.state.mode === "hooks" || store.resume.typed) return HOLD_MS.expected;
    return this.awaited || pane.shellHasChildren ? HOLD_MS.besideJobs : HOLD_MS.alone;
  }

  /** With no hooks, a person's command shows only as a line that no prompt follows. */
  onHeldTooLong(): void {
    const { store, transcript, pane } = this.parts;
    const unhooked = store.state.mode === "sentinel" && !store.resume.typed;
    if (unhooked && (this.awaited === "line" || pane.hasForegroundJob) && this.#beginFromHeld()) {
      return;
    }
    // It may have been a builtin that is now reading the tty.
    if (unhooked && !pane.shellHasChildren) this.dirty = true;
    transcript.release();
    store.onPublish("output");
  }

  #hello(shell: string, pid: number): void {
    const { store } = this.parts;
    const kind = shellKind(shell);
    store.resume.shell = kind;
    store.resume.image = imageOf(pid);
    store.state.processes.shell = identify(pid);
    store.state.mode = kind === "sh" ? "sentinel" : "hooks";
    store.save();
  }

  #started(serial: number): void {
    const { store, transcript, commands, pane } = this.parts;
    const { typed } = store.resume;
    if (typed?.serial !== serial || commands.depth > 0) return;
    const own = (line: string): boolean => transcript.ownText.some((text) => line.includes(text));
    const { held } = transcript;
    if (held.length === 1 && held[0]!.trim() === transcript.ownText[0]) transcript.takeHeld();
    // An echo that wrapped or was redrawn past knowing is still the last thing that was printed.
    else if (!held.some(own)) this.#takeTypedLines(1);
    else transcript.release(pane.shellHasChildren);
    this.ready = false;
    commands.beginTyped(typed);
  }

  #personStarted(reported: string | undefined): void {
    const { store, transcript, commands, redactor } = this.parts;
    if (commands.depth > 0) return;
    const { line } = RUN_LINE[store.resume.shell ?? "sh"];
    const isOurs = reported?.includes(line) ?? transcript.held.some((held) => held.includes(line));
    if (isOurs) return;
    if (store.resume.typed) {
      this.overtakenBy = redactor.mask(reported ?? transcript.held.join("\n").trim());
      return;
    }
    const echoed = this.#takeTypedLines(reported?.split("\n").length ?? 1);
    const text = reported ?? [...this.#continued, ...echoed].join("\n");
    this.ready = false;
    transcript.shaper.discardPending();
    commands.begin(redactor.mask(text).trim() || transcript.lastLine);
  }

  #ended(code: number): void {
    const { store, commands, transcript } = this.parts;
    this.#nextPromptIsNew = true;
    this.lastCode = this.awaited === "interrupt" ? this.lastCode : code;
    if (store.state.phase === "idle") return;
    // A program that a signal stopped or killed may have left the tty in any mode.
    if (code > 128 && store.state.mode === "sentinel") this.dirty = true;
    if (store.state.phase === "starting") transcript.shaper.flush();
    commands.finish(code);
    store.commit();
  }

  #prompt(code: number | undefined): void {
    const { store, transcript, commands } = this.parts;
    const { shaper } = transcript;
    const unhooked = store.state.mode === "sentinel";
    // fish also draws its prompt to repaint a line that it is about to run.
    if (code !== undefined && store.state.phase !== "idle") this.#ended(code);
    if (this.#nextPromptIsNew || unhooked || this.awaited === "interrupt") {
      if (transcript.zone === "prompt") this.#settleTypedLine(code);
      else if (shaper.pending.trim() !== "") shaper.flush();
      shaper.discardPending();
      this.#nextPromptIsNew = false;
      this.#drawingNewPrompt = true;
      this.#continued = [];
    }
    if (commands.depth === 0) shaper.hidden = true;
  }

  /** A new prompt followed a line that started no command: it was empty, cancelled or unmarked. */
  #settleTypedLine(code: number | undefined): void {
    const { store, transcript, commands, pane } = this.parts;
    const silentlyRan = (store.resume.shell === "sh" || store.resume.shell === "bash") &&
      !store.resume.typed && this.awaited !== "interrupt" &&
      (this.awaited === "line" || !pane.shellHasChildren);
    if (silentlyRan && !transcript.held.at(-1)?.endsWith("^C") && this.#beginFromHeld()) {
      commands.finish(code);
      this.lastCode = code ?? 0;
      return store.commit();
    }
    const lines = transcript.takeHeld();
    const shared = pane.shellHasChildren;
    transcript.append(
      lines.filter((line, index) =>
        line.trim() !== "" && !line.endsWith("^C") && (shared || index < lines.length - 1) &&
        !transcript.ownText.some((text) => line.includes(text))
      ),
    );
  }

  #continuation(): void {
    const { transcript, commands } = this.parts;
    if (commands.depth === 0) this.#continued.push(...this.#takeTypedLines(1));
    transcript.shaper.hidden = commands.depth === 0;
    this.dirty = true;
    this.#drawingNewPrompt = commands.depth === 0;
  }

  /** Starts a command whose text is the first held line and whose output is the rest. */
  #beginFromHeld(): boolean {
    const { transcript, commands } = this.parts;
    const first = transcript.held.findIndex((line) => line.trim() !== "");
    if (first < 0 || transcript.ownText.some((text) => transcript.held[first]!.includes(text))) {
      return false;
    }
    const [text, ...output] = transcript.takeHeld().slice(first);
    this.ready = false;
    commands.begin([...this.#continued, text].join("\n").trim());
    transcript.append(output);
    return true;
  }

  /** Takes the last held lines as typing, and journals any before them. */
  #takeTypedLines(count: number): string[] {
    const { transcript } = this.parts;
    const lines = transcript.takeHeld();
    while (lines.at(-1)?.trim() === "") lines.pop();
    const typed = lines.splice(-count);
    transcript.append(lines);
    return typed;
  }
}
