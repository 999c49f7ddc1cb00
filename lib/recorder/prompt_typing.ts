import { RUN_LINE } from "../shell/command_file.ts";
import { poll, within } from "../system/time.ts";
import type { Parts } from "./parts.ts";
import type { ShellWatch } from "./shell_watch.ts";
import { withoutPieces, withoutTypedEcho } from "./typed_echo.ts";

/** How long a line at the prompt may wait for the mark that would make it an echo. */
const HOLD_MS = { expected: 1500, alone: 150, besideJobs: 30 };

/** Decides what the lines at the shell's prompt were: a command, its echo, or a job's output. */
export class PromptTyping {
  /** Earlier lines of a command that a person is still typing. */
  #continued: string[] = [];

  constructor(readonly parts: Parts, readonly shell: ShellWatch) {}

  holdMs(): number {
    const { store, pane } = this.parts;
    if (this.shell.awaited && store.state.mode === "hooks" || store.resume.typed) {
      return HOLD_MS.expected;
    }
    return this.shell.awaited || pane.shellHasChildren ? HOLD_MS.besideJobs : HOLD_MS.alone;
  }

  /** With no hooks, a person's command shows only as a line that no prompt follows. */
  onHeldTooLong(): void {
    const { store, transcript, pane } = this.parts;
    const unhooked = store.state.mode === "sentinel" && !store.resume.typed &&
      transcript.held.length > 0;
    if (
      unhooked && (this.shell.awaited === "line" || pane.hasForegroundJob) && this.#beginFromHeld()
    ) {
      return;
    }
    // It may have been a builtin that is now reading the tty.
    if (unhooked && !pane.shellHasChildren) this.shell.dirty = true;
    const mayBeEcho = store.state.mode === "hooks" && transcript.zone === "prompt" &&
      !this.shell.awaited;
    if (mayBeEcho) this.#releaseUnlessMarked();
    else this.#release();
  }

  /** On a busy machine the mark may be late: the shell has yet to print it, or tmux to pass it on. */
  async #releaseUnlessMarked(): Promise<void> {
    const { transcript, pane, fence } = this.parts;
    const { releases } = transcript;
    const isDecided = (): boolean => transcript.releases !== releases;
    await within(
      HOLD_MS.expected,
      (signal) => poll(() => isDecided() || pane.shellIsReading, { signal, min: 20 }),
    );
    if (!isDecided()) await fence.pass();
    if (!isDecided()) this.#release();
  }

  #release(): void {
    this.parts.transcript.release();
    this.parts.store.onPublish("output");
  }

  get #ownLine(): string {
    return RUN_LINE[this.parts.store.resume.shell ?? "sh"].line;
  }

  onPersonStarted(reported: string | undefined): void {
    const { store, transcript, commands, redactor } = this.parts;
    if (commands.depth > 0) return;
    const own = this.#ownLine;
    if (reported?.includes(own) ?? transcript.held.some((held) => held.includes(own))) return;
    const told = reported && redactor.mask(reported).trim();
    if (store.resume.typed) {
      this.shell.overtakenBy = told ?? transcript.held.join("\n").trim();
      return;
    }
    // bash's history joins a command's lines, where the screen has them as they were typed.
    const byScreen = !told || this.#continued.length > 0 && store.resume.shell === "bash";
    const text = byScreen ? [...this.#continued, ...this.#takeTypedLine()].join("\n") : told;
    const last = text.split("\n").slice(this.#continued.length).join("\n");
    if (!byScreen) this.#dropEcho(text, (lines) => withoutTypedEcho(lines, last));
    this.shell.ready = false;
    commands.begin((byScreen ? redactor.maskPieces(text) : text).trim() || transcript.lastLine);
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

  /** The shell left its prompt with no command marked: the line was empty, cancelled or unmarked. */
  onPromptLeft(code: number | undefined): void {
    const { store, transcript, commands, pane } = this.parts;
    if (transcript.zone !== "prompt") return;
    const silentlyRan = (store.resume.shell === "sh" || store.resume.shell === "bash") &&
      !store.resume.typed && this.shell.awaited !== "interrupt" &&
      (this.shell.awaited === "line" || !pane.shellHasChildren);
    if (silentlyRan && !transcript.held.at(-1)?.endsWith("^C") && this.#beginFromHeld()) {
      commands.finish(code);
      this.shell.lastCode = code ?? 0;
      return store.commit();
    }
    const shared = this.shell.sharesPrompt;
    if (shared) transcript.shaper.flush();
    else transcript.shaper.discardPending();
    const abandoned = shared ? undefined : transcript.held.at(-1);
    transcript.release((lines) =>
      lines.filter((line) => line !== abandoned && !line.endsWith("^C"))
    );
    transcript.zone = "between";
  }

  /** The shell asks for another line of the same command. */
  onContinued(): void {
    this.#continued.push(...this.#takeTypedLine());
  }

  onNewPrompt(): void {
    this.#continued = [];
  }

  /** The line that `run` typed has started. */
  onOwnStarted(): void {
    this.#dropEcho(this.#ownLine, (lines) => lines);
  }

  /** Starts a command whose text is the first held line and whose output is the rest. */
  #beginFromHeld(): boolean {
    const { transcript, commands, redactor } = this.parts;
    const first = transcript.held.findIndex((line) => line.trim() !== "");
    if (first < 0 || transcript.ownText.some((text) => transcript.held[first]!.includes(text))) {
      return false;
    }
    const [text, ...output] = transcript.takeHeld().slice(first);
    this.shell.ready = false;
    commands.begin(redactor.maskPieces([...this.#continued, text].join("\n")).trim());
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
