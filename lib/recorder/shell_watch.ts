import type { Batch } from "../protocol/state.ts";
import { INPUT_FENCE } from "../shell/command_file.ts";
import { shellKind } from "../shell/kinds.ts";
import type { ShellMark } from "../shell/marks.ts";
import { remove } from "../system/files.ts";
import { argumentsOf, identify, processInfo } from "../system/processes.ts";
import { after } from "../system/time.ts";
import type { Parts } from "./parts.ts";
import { PromptTyping } from "./prompt_typing.ts";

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
  /** Its prompt asks for another line of the same command. */
  continuing = false;
  batch: Batch | undefined;
  readonly typing: PromptTyping;
  #nextPromptIsNew = false;
  #drawingNewPrompt = false;
  /** A job was running as this prompt came up. */
  #hadJobs = false;

  constructor(readonly parts: Parts) {
    this.typing = new PromptTyping(parts, this);
  }

  onMark(mark: ShellMark): void {
    const { store, transcript, commands, pane } = this.parts;
    switch (mark.kind) {
      case "hello":
        return this.#hello(mark.shell, mark.pid);
      case "start":
        return this.#started(mark.serial);
      case "typed":
        return this.typing.onPersonStarted(mark.text);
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
      case "caption":
        transcript.shaper.muted = true;
        return;
      case "break":
        transcript.shaper.hidden = false;
        transcript.promptBreak = true;
        return;
      case "ready":
        transcript.shaper.hidden = false;
        // After a prompt that fills its row, fish starts another.
        transcript.promptBreak = store.resume.shell === "fish";
        if (this.#drawingNewPrompt) this.atPrompt();
        return;
      case "drain":
        remove(`${store.spec.runDir}/unread`);
        return void pane.type(INPUT_FENCE);
      case "far-start": {
        const { typed, levels } = store.resume;
        if (typed?.serial !== mark.serial || commands.depth === 0) return;
        levels[commands.depth - 1] = mark.level;
        transcript.shaper.discardPending();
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
    this.parts.transcript.shaper.editing = this.parts.store.resume.shell === "fish";
    this.parts.store.changes.notify();
    // Not now: the reply to the command that has just ended may have yet to go out.
    this.#hadJobs = false;
    after(0, () => this.#hadJobs = this.ready && this.parts.pane.shellHasChildren);
  }

  /** Text at this prompt may be a job's, though the job may have gone since. */
  get sharesPrompt(): boolean {
    return this.#hadJobs || this.parts.pane.shellHasChildren;
  }

  /** Before anything is typed over it, journals the unfinished line of a job that has gone. */
  keepLastWords(): void {
    const { transcript, pane } = this.parts;
    if (!this.#hadJobs || pane.shellHasChildren) return;
    this.#hadJobs = false;
    if (transcript.shaper.pending.trim() === "") return;
    transcript.shaper.flush();
    transcript.release();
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
    const { store, transcript, commands } = this.parts;
    const { typed } = store.resume;
    transcript.shaper.muted = false;
    if (typed?.serial !== serial || commands.depth > 0) return;
    this.typing.onOwnStarted();
    this.ready = false;
    commands.beginTyped(typed);
  }

  #ended(code: number): void {
    const { store, commands, transcript } = this.parts;
    this.#nextPromptIsNew = true;
    this.lastCode = this.awaited === "interrupt" ? this.lastCode : code;
    // Now, before the user's hooks print anything that could be taken for typing.
    if (store.state.phase === "idle") return this.typing.onPromptLeft(code);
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
      this.typing.onPromptLeft(code);
      if (shaper.pending.trim() !== "") shaper.flush();
      shaper.discardPending();
      this.#nextPromptIsNew = false;
      this.continuing = false;
      this.#drawingNewPrompt = true;
      this.typing.onNewPrompt();
    } else if (this.ready && store.resume.shell === "fish") {
      // When a job ends, fish paints its prompt over whatever is on the row.
      this.keepLastWords();
    }
    if (commands.depth === 0) shaper.hidden = true;
  }

  #continuation(): void {
    const { transcript, commands } = this.parts;
    if (commands.depth === 0) this.typing.onContinued();
    transcript.shaper.hidden = commands.depth === 0;
    this.dirty = true;
    this.continuing = commands.depth === 0;
    this.#drawingNewPrompt = commands.depth === 0;
  }
}
