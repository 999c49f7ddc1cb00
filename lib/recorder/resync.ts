/**
 * A recorder that is killed takes its last read with it, and that may have held marks. The next one
 * makes them good from the shell's status file. The shell writes that file after the mark that ends
 * a command, so once a `sync` mark printed after reading it has come through the pipe, a mark that
 * hasn't arrived never will. A nested shell has no such file, but tmux keeps a copy of its last mark.
 */
import { markText } from "../shell/marks.ts";
import { attempt, sizeOf } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { concat, decode } from "../system/text.ts";
import type { CommandSlot } from "./delivery/command_slot.ts";
import { type FarShell, lookAtFarShell } from "./far_shell.ts";
import type { Pane } from "./pane.ts";
import { wording } from "./questions/wording.ts";
import type { Shell } from "./shell_state/shell.ts";
import type { Offered, Store } from "./store.ts";

const SYNC_PATIENCE_MS = 2000;
/** Keeps our `sync` marks apart from any that the last recorder left in the pipe. */
const MOST_SYNCS = 10;
const VERDICT_PATIENCE_MS = 2000;
/** A start mark comes before its command's output, so it is not further in than this. */
const MOST_BACKLOG = 256 * KIB;
const NOTHING = new Uint8Array();

/** The exit code that the pane's wrapper has written down, if it has. */
export function writtenExitCode(runDir: string): number | undefined {
  const code = attempt(() => parseInt(Deno.readTextFileSync(`${runDir}/exit`)));
  return Number.isInteger(code) ? code : undefined;
}

/** Brings a restarted recorder up to date with its shell. */
export class Resync {
  #syncSerial = Deno.pid * MOST_SYNCS;
  #isSynced = false;
  /** The shell has started this command, and its start mark may or may not be in the pipe. */
  #unmarked: Offered | undefined;
  #backlog: Uint8Array = NOTHING;

  constructor(
    readonly store: Store,
    readonly parts: { shell: Shell; pane: Pane; slot: CommandSlot },
  ) {}

  /** Must start before the first read, and hold the turn to type until it ends. */
  async run(): Promise<void> {
    const { store, parts: { shell, pane, slot } } = this;
    const { state, resume, spec } = store;
    const contested = this.#takeUpOffer();
    if (!this.#unmarked) store.addGap("recorder-restart");
    const status = slot.status();
    const exitCode = writtenExitCode(spec.runDir);
    await this.#sync();

    if (contested) await this.#settle(contested);
    if (state.phase === "running" && !state.program) {
      if (status?.code !== undefined && status.serial === resume.runningSerial) {
        shell.take({ type: "missed-end", code: status.code });
      } else if (resume.runningSerial === undefined && pane.shellReads) {
        shell.take({ type: "missed-end", code: undefined });
      }
    } else if (state.phase === "starting" && resume.image !== undefined) {
      shell.take({ type: "missed-end", code: undefined });
    }
    if (state.phase === "running" && exitCode === undefined) await this.#catchUpWithFarShell();
    store.commit();
    if (exitCode !== undefined) {
      pane.print(markText(spec.nonce, `exit;${exitCode}`)).catch(() => {});
    }
  }

  /** Holds output back until it is known whether a command has to be begun ahead of it. */
  admit(chunk: Uint8Array): Uint8Array {
    const offered = this.#unmarked;
    if (!offered) return chunk;
    const { store, parts: { shell, slot } } = this;
    const { serial } = offered;
    const backlog = this.#backlog = concat([this.#backlog, chunk]);
    const text = decode(backlog);
    const isMarked = new RegExp(`${store.spec.nonce};start;${serial}\\D`).test(text);
    const hasMore = chunk.length > 0 && backlog.length < MOST_BACKLOG &&
      !text.includes(this.#syncMark);
    if (!isMarked && hasMore) return NOTHING;
    this.#unmarked = undefined;
    this.#backlog = NOTHING;
    if (!isMarked) shell.take({ type: "mark", mark: { kind: "start", serial } });
    store.addGap("recorder-restart");
    slot.wipe();
    return backlog;
  }

  onSync(serial: number): void {
    this.#isSynced ||= serial === this.#syncSerial;
    this.store.changes.notify();
  }

  get #syncMark(): string {
    return markText(this.store.spec.nonce, `sync;${this.#syncSerial}`);
  }

  /** Resolves once all that was printed before the call has been taken in. */
  async #sync(): Promise<void> {
    this.#syncSerial++;
    this.#isSynced = false;
    do this.parts.pane.print(this.#syncMark).catch(() => {}); while (
      !await this.store.changes.until(() => this.#isSynced, SYNC_PATIENCE_MS)
    );
  }

  async #catchUpWithFarShell(): Promise<void> {
    const { store, parts: { shell, pane } } = this;
    const { running } = store.state;
    if (!running.some(({ isShell }) => isShell)) return;
    let far = await this.#lookAtFarShell();
    const { serial, level = "" } = far.mark ?? {};
    if (serial !== undefined && serial === shell.state.offer?.serial) {
      shell.take({ type: "mark", mark: { kind: "far-start", serial, level } });
      store.addGap("recorder-restart");
      // Its end may have come through meanwhile, and been ignored for want of a start.
      far = await this.#lookAtFarShell();
    }
    if (far.mark?.kind !== "far-end") return;
    const depth = running.length;
    shell.take({ type: "mark", mark: far.mark });
    // The next nested command needs to see the prompt, which went with the last recorder.
    const isPrompt = running.length < depth || wording.isShellPrompt(far.beforeCursor);
    if (!isPrompt || shell.options.shaper.midLine) return;
    await pane.print(`\r${far.beforeCursor}`).catch(() => {});
    await this.#sync();
  }

  async #lookAtFarShell(): Promise<FarShell> {
    const far = await lookAtFarShell(this.store);
    await this.#sync();
    return far;
  }

  /** Deals with a command that was being typed. Returns it if the shell may yet take it or not. */
  #takeUpOffer(): Offered | undefined {
    const { store: { resume: { typed: offered }, spec }, parts: { slot } } = this;
    const status = slot.status();
    const isInFile = sizeOf(`${spec.runDir}/command`) > 0;
    if (!offered || offered.nested) {
      // An empty file must stay so: a slow shell may have yet to see that it was withdrawn.
      if (isInFile) slot.wipe();
    } else if (status?.serial === offered.serial && (isInFile || status.code !== undefined)) {
      this.#unmarked = offered;
    } else if (slot.withdraw(offered.serial)) {
      // Its client will ask again, and get a serial of its own.
      this.#withdraw();
    } else return offered;
    return undefined;
  }

  /** The shell reached for the command as it was withdrawn. Its next mark says who won. */
  async #settle(offered: Offered): Promise<void> {
    const { store, parts: { shell, slot } } = this;
    const hasStarted = (): boolean => store.resume.typed !== offered;
    const hasPrompted = (): boolean => shell.state.prompts > 0;
    await store.changes.until(() => hasStarted() || hasPrompted(), VERDICT_PATIENCE_MS);
    if (hasStarted()) return;
    this.#withdraw();
    if (!hasPrompted() || slot.status()?.code !== undefined) {
      store.noteDelivery(offered.token, null);
    }
  }

  #withdraw(): void {
    this.store.resume.typed = undefined;
    this.parts.shell.take({ type: "input", input: { kind: "withdrawal" } });
  }
}
