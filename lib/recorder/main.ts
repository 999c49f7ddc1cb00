import type { RecorderSpec } from "../protocol/messages.ts";
import { readState } from "../protocol/state_file.ts";
import { asPairmuxError } from "../system/errors.ts";
import { attempt, makeFolder, remove, unlessMissing, writePrivate } from "../system/files.ts";
import { lockFile } from "../system/lock.ts";
import { identify, isAlive, type ProcessId, signalProcess } from "../system/processes.ts";
import { after } from "../system/time.ts";
import { Recorder } from "./recorder.ts";

/** Tells the supervisor that this failure is no crash loop. */
const FAILED_AFTER_A_WHILE = 75;
const HEALTHY_AFTER_MS = 5000;
/** Sooner than `new` gives up on a name whose session is still there. */
const DELETION_CHECK_MS = 8000;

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
    // The supervisor has it open, and it holds the secrets.
    remove(`${spec.runDir}/supervise`);
    if (isOver(spec, Number(pid))) Deno.exit(0);
    await becomeOnlyWriter(spec.folder);
    if (isOver(spec, Number(pid))) Deno.exit(0);
    const recorder = new Recorder(spec, { pid: Number(pid), tty: tty! });
    Deno.addSignalListener("SIGWINCH", () => attempt(() => recorder.repair()));
    hangUpOnceDeleted(spec, identify(Number(pid)));
    await recorder.run();
  } catch (error) {
    fail(error);
  }
  Deno.exit(0);
}

/** A recorder that was killed on its way out must not revive its terminal, or claim the next. */
function isOver({ folder, id, runDir }: RecorderSpec, pane: number): boolean {
  const state = readState(folder);
  const over = state?.id === id ? state.phase === "dead" : !isAlive({ pid: pane });
  if (over) remove(runDir);
  return over;
}

/** Kept in reach for the life of the process, as the lock goes with the file. */
let lock: Deno.FsFile | undefined;

/** Once its folder is deleted, nobody can reach or kill a terminal, so it has to hang up. */
function hangUpOnceDeleted(spec: RecorderSpec, pane: ProcessId): void {
  after(DELETION_CHECK_MS, () => {
    const wasDeleted = attempt(() =>
      lock!.statSync().nlink === 0 && !unlessMissing(() => Deno.statSync(spec.folder))
    );
    if (wasDeleted) signalProcess(pane, "SIGKILL");
    else hangUpOnceDeleted(spec, pane);
  });
}

/** Waits out the name's last recorder, or a `prune`, which takes the folder away. */
async function becomeOnlyWriter(folder: string): Promise<void> {
  while (!lock) {
    makeFolder(folder);
    lock = await lockFile(`${folder}/lock`, new AbortController().signal);
  }
}
