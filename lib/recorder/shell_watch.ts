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
import { withoutPieces, withoutTypedEcho } from "./typed_echo.ts";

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
    const unhooked = store.state.mode === "sentinel" && !store.resume.typed &&
      transcript.held.length > 0;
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
    const { store, transcript, commands } = this.parts;
    const { typed } = store.resume;
    transcript.shaper.muted = false;
    if (typed?.serial !== serial || commands.depth > 0) return;
    this.#dropEcho(this.#ownLine, (lines) => lines);
    this.ready = false;
    commands.beginTyped(typed);
  }

  get #ownLine(): string {
    return RUN_LINE[this.parts.store.resume.shell ?? "sh"].line;
  }

  #personStarted(reported: string | undefined): void {
    const { store, transcript, commands, redactor } = this.parts;
    if (commands.depth > 0) return;
    const own = this.#ownLine;
    if (reported?.includes(own) ?? transcript.held.some((held) => held.includes(own))) return;
    const told = reported && redactor.mask(reported).trim();
    if (store.resume.typed) {
      this.overtakenBy = told ?? transcript.held.join("\n").trim();
      return;
    }
    // bash's history joins a command's lines, where the screen has them as they were typed.
    const byScreen = !told || this.#continued.length > 0 && store.resume.shell === "bash";
    const text = byScreen ? [...this.#continued, ...this.#takeTypedLine()].join("\n") : told;
    const last = text.split("\n").slice(this.#continued.length).join("\n");
    if (!byScreen) this.#dropEcho(text, (lines) => withoutTypedEcho(lines, last));
    this.ready = false;
    commands.begin(text.trim() || transcript.lastLine);
  }

  /** Journals what was printed at the prompt, less the echo of `text`. */
  #dropEcho(text: string, sift: (lines: string[]) => string[]): void {
    const { transcript, pane } = this.parts;
    // The echo has ended its line, so what is unfinished may be a job's.
    if (transcript.shaper.pending.trim() !== "") transcript.shaper.flush();
    else transcript.shaper.discardPending();
    transcript.release((held) => {
      const lines = sift(held);
      return lines.length === 0 || pane.shellHasChildren ? lines : withoutPieces(lines, text);
    });
  }

  #ended(code: number): void {
    const { store, commands, transcript } = this.parts;
    this.#nextPromptIsNew = true;
    this.lastCode = this.awaited === "interrupt" ? this.lastCode : code;
    // Now, before the user's hooks print anything that could be taken for typing.
    if (store.state.phase === "idle") return this.#leavePrompt(code);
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
      this.#leavePrompt(code);
      if (shaper.pending.trim() !== "") shaper.flush();
      shaper.discardPending();
      this.#nextPromptIsNew = false;
      this.#drawingNewPrompt = true;
      this.#continued = [];
    }
    if (commands.depth === 0) shaper.hidden = true;
  }

  /** The shell left its prompt with no command marked: the line was empty, cancelled or unmarked. */
  #leavePrompt(code: number | undefined): void {
    const { store, transcript, commands, pane } = this.parts;
    if (transcript.zone !== "prompt") return;
    const silentlyRan = (store.resume.shell === "sh" || store.resume.shell === "bash") &&
      !store.resume.typed && this.awaited !== "interrupt" &&
      (this.awaited === "line" || !pane.shellHasChildren);
    if (silentlyRan && !transcript.held.at(-1)?.endsWith("^C") && this.#beginFromHeld()) {
      commands.finish(code);
      this.lastCode = code ?? 0;
      return store.commit();
    }
    const shared = pane.shellHasChildren;
    if (shared) transcript.shaper.flush();
    else transcript.shaper.discardPending();
    const abandoned = shared ? undefined : transcript.held.at(-1);
    transcript.release((lines) =>
      lines.filter((line) => line !== abandoned && !line.endsWith("^C"))
    );
    transcript.zone = "between";
  }

  #continuation(): void {
    const { transcript, commands } = this.parts;
    if (commands.depth === 0) this.#continued.push(...this.#takeTypedLine());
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

  /** Takes the last held line as typing, and journals any before it. */
  #takeTypedLine(): string[] {
    const typed = this.parts.transcript.held.findLast((line) => line.trim() !== "");
    this.#dropEcho(typed ?? "", (lines) => typed ? withoutTypedEcho(lines, typed) : lines);
    return typed ? [typed] : [];
  }
}
