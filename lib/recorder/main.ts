import type { RecorderSpec } from "../protocol/messages.ts";
import { readState } from "../protocol/state_file.ts";
import { asPairmuxError } from "../system/errors.ts";
import { attempt, makeFolder, remove, unlessMissing, writePrivate } from "../system/files.ts";
import { lockFile } from "../system/lock.ts";
import { identify, isAlive, type ProcessId, signalProcess } from "../system/processes.ts";
import { after } from "../system/time.ts";
import { keepChannels } from "../tmux/channel_server.ts";
import { sharedServer } from "../tmux/pane.ts";
import { untilEndIsAnswered } from "./ending.ts";
import { Recorder } from "./recorder.ts";

/** Tells the supervisor that this failure is no crash loop. */
const FAILED_AFTER_A_WHILE = 75;
const HEALTHY_AFTER_MS = 5000;
const DELETION_CHECK_MS = 8000;
const RIVAL_CHECK_MS = 100;

/** The recorder's process, which tmux starts as a pane's pipe. It never returns. */
export async function record([pid, tty]: string[]): Promise<never> {
  const spec: RecorderSpec = JSON.parse(Deno.env.get("PAIRMUX_RECORDER")!);
  const fail = (error: unknown): never => {
    const { code, message } = asPairmuxError(error);
    attempt(() => writePrivate(`${spec.runDir}/failure`, JSON.stringify({ code, message })));
    Deno.exit(performance.now() > HEALTHY_AFTER_MS ? FAILED_AFTER_A_WHILE : 1);
  };
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  addEventListener("error", (event) => fail(event.error));
  try {
    const leaveIfOver = (): void => void (isOver(spec, Number(pid)) && Deno.exit(0));
    leaveIfOver();
    await becomeOnlyWriter(spec.folder, leaveIfOver);
    leaveIfOver();
    const recorder = new Recorder(spec, { pid: Number(pid), tty: tty! });
    Deno.addSignalListener("SIGWINCH", () => attempt(() => recorder.repair()));
    hangUpOnceDeleted(spec, identify(Number(pid)));
    keepChannels(sharedServer(spec), spec.tmux[0]!);
    await recorder.run();
    await untilEndIsAnswered();
  } catch (error) {
    fail(error);
  }
  Deno.exit(0);
}

/**
 * A recorder that was killed on its way out must not revive its terminal, or claim the next. Nor
 * may one take over from a rival, which got in because the `new` that held the name was killed.
 */
function isOver({ folder, id, follows, runDir }: RecorderSpec, pane: number): boolean {
  const state = readState(folder);
  const process = identify(pane);
  const over = state?.id === id
    ? state.phase === "dead"
    : !isAlive(process) || state !== undefined && state.id !== follows;
  if (!over) return false;
  // The pane is still the pipe's own, if it is alive at all.
  if (state?.id !== id) signalProcess(process, "SIGKILL");
  remove(runDir);
  return true;
}

/** Kept in reach for the life of the process, as the lock goes with the file. */
let lock: Deno.FsFile | undefined;

/** Once its folder is deleted, or another's, nobody can reach or kill a terminal, so it has to hang up. */
function hangUpOnceDeleted(spec: RecorderSpec, pane: ProcessId): void {
  after(DELETION_CHECK_MS, () => {
    const wasDeleted = attempt(() =>
      lock!.statSync().nlink === 0 &&
      (!unlessMissing(() => Deno.statSync(spec.folder)) ||
        (readState(spec.folder)?.id ?? spec.id) !== spec.id)
    );
    if (wasDeleted) signalProcess(pane, "SIGKILL");
    else hangUpOnceDeleted(spec, pane);
  });
}

/** Waits out the name's last recorder, or a `prune`, which takes the folder away. */
async function becomeOnlyWriter(folder: string, whileWaiting: () => void): Promise<void> {
  const check = (): void => void (lock || (whileWaiting(), after(RIVAL_CHECK_MS, check)));
  after(RIVAL_CHECK_MS, check);
  while (!lock) {
    makeFolder(folder);
    lock = await lockFile(`${folder}/lock`, new AbortController().signal);
  }
}
