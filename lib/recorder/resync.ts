/**
 * A recorder that is killed takes its last read with it, and that may have held marks. The next one
 * makes them good from the shell's status file. The shell writes that file after the mark that ends
 * a command, so once a `sync` mark printed after reading it has come through the pipe, a mark that
 * hasn't arrived never will.
 */
import { markText } from "../shell/marks.ts";
import { attempt, remove, sizeOf } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { concat, decode } from "../system/text.ts";
import type { CommandSlot } from "./delivery/command_slot.ts";
import type { Pane } from "./pane.ts";
import type { Shell } from "./shell_state/shell.ts";
import type { Offered, Store } from "./store.ts";

const SYNC_PATIENCE_MS = 2000;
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
  readonly #syncMark: string;
  #isSynced = false;
  /** The shell has started this command, and its start mark may or may not be in the pipe. */
  #unmarked: Offered | undefined;
  #backlog: Uint8Array = NOTHING;

  constructor(
    readonly store: Store,
    readonly parts: { shell: Shell; pane: Pane; slot: CommandSlot },
  ) {
    this.#syncMark = markText(store.spec.nonce, `sync;${Deno.pid}`);
  }

  /** Must start before the first read, and hold the turn to type until it ends. */
  async run(): Promise<void> {
    const { store, parts: { shell, pane, slot } } = this;
    const { state, resume, spec } = store;
    const contested = this.#takeUpOffer();
    if (!this.#unmarked) store.addGap("recorder-restart");
    const status = slot.status();
    const exitCode = writtenExitCode(spec.runDir);
    do pane.print(this.#syncMark).catch(() => {}); while (
      !await store.changes.until(() => this.#isSynced, SYNC_PATIENCE_MS)
    );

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
    if (pane.shellPid !== undefined) remove(`${spec.runDir}/launch`);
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
    this.#isSynced ||= serial === Deno.pid;
    this.store.changes.notify();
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
