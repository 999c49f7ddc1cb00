import { stty } from "../system/tty_modes.ts";
import { signalProcess } from "../system/processes.ts";
import { notDelivered, requireIdle, type RunRequest } from "./delivery.ts";
import type { InputParts } from "./parts.ts";

/** How long to wait for a mark before looking at the shell itself. */
export const MARK_PATIENCE_MS = 300;
/** The same, once the shell has been seen to prompt without our marks. */
const UNMARKED_PATIENCE_MS = 20;
const FLOWING_MS = 100;

/** Brings the terminal's own shell to its prompt. */
export class ShellPrompt {
  /** The number of the last prompt that came without marks, as under `exec 2>file`. */
  #unmarkedPrompt = -1;

  constructor(readonly parts: InputParts) {}

  /** Waits for the shell's prompt, for a limited time. Says whether it is there. */
  async reach(until: number, signal?: AbortSignal): Promise<boolean> {
    const { store: { state, resume, changes }, shell, pane, fence } = this.parts;
    const settled = (): boolean => shell.ready || state.phase !== "idle";
    // fish has no prompt for a command's later lines: only its silence says that it wants more.
    const isFish = resume.shell === "fish";
    const patience = shell.prompts === this.#unmarkedPrompt && !isFish
      ? UNMARKED_PATIENCE_MS
      : MARK_PATIENCE_MS;
    const isSilent = (): boolean =>
      Date.now() - state.lastActivity >= patience && pane.shellIsReading;
    while (!await changes.until(settled, Math.min(patience, until - Date.now()), signal)) {
      if (Date.now() >= until) return false;
      if (!isSilent()) continue;
      // On a busy machine, tmux may still hold the line or the answer to it.
      if (shell.awaited === "line" && patience === MARK_PATIENCE_MS) await fence.pass();
      if (settled() || !isSilent()) continue;
      // Its prompt has lost our marks, or it is in the middle of a line that we didn't see.
      shell.dirty ||= shell.awaited === "line";
      shell.continuing ||= shell.awaited === "line" && isFish;
      shell.atPrompt();
      this.#unmarkedPrompt = shell.prompts;
    }
    return shell.ready && state.phase === "idle";
  }

  /** After a Ctrl-D, waits until the shell has gone or is reading again. */
  async outlive(until: number): Promise<void> {
    const { store: { state, changes }, pane, fence } = this.parts;
    const hasLeft = (): boolean => state.phase !== "idle";
    let isTaken = false;
    fence.pass().then(() => isTaken = true, () => {});
    while (!await changes.until(hasLeft, UNMARKED_PATIENCE_MS) && Date.now() < until) {
      if (isTaken && pane.shellIsReading) return;
    }
  }

  /** Gets the shell to a prompt with nothing typed at it. */
  async clear({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { store: { state, resume }, shell, pane, transcript } = this.parts;
    const { shaper } = transcript;
    const reachPrompt = async (): Promise<void> => {
      // A command that was running at the last look may have ended while that was being told.
      do await this.reach(startBy, signal); while (
        !shell.ready && state.phase === "idle" && Date.now() < startBy
      );
      const reached = shell.ready && Date.now() < startBy;
      if (state.mode === "sentinel" && state.phase === "idle" && pane.hasForegroundJob) {
        shell.typing.onHeldTooLong();
        if (state.phase === "idle") this.parts.commands.begin(transcript.lastLine);
      }
      requireIdle(this.parts);
      if (!reached) throw notDelivered("E_BUSY", "the shell did not reach its prompt in time");
    };
    await reachPrompt();
    let flowing = false;
    if (shaper.pending.trim() !== "") {
      flowing = await this.#isFlowing();
      await reachPrompt();
    }
    const unfinished = shaper.pending.trim() !== "";
    const shared = unfinished && (flowing || shell.sharesPrompt);
    const halfTyped = unfinished && !flowing;
    if (halfTyped) shell.keepLastWords();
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

  /** Whether the rest of the unfinished line is still on its way, even from a job that has gone. */
  async #isFlowing(): Promise<boolean> {
    const { store: { state, journal }, shell, transcript, fence } = this.parts;
    if (shell.sharesPrompt && Date.now() - state.lastActivity < FLOWING_MS) return true;
    const progress = (): string =>
      `${journal.end.lines + transcript.held.length} ${transcript.shaper.pending}`;
    const before = progress();
    await fence.pass();
    return progress() !== before;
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
}
