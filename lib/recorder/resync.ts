import { markText } from "../shell/marks.ts";
import { sleep, within } from "../system/time.ts";
import type { InputParts } from "./dispatcher.ts";

const FENCE_PATIENCE_MS = 2000;
const SETTLE_MS = 100;

/**
 * Catches up after a restart, when the killed recorder may have taken marks with it. The shell
 * writes its status file after the mark that ends a command. So once a fence printed after reading
 * that file has come through the pipe, a mark that hasn't arrived never will.
 *
 * @param fence Resolves when the sync mark with this serial has been read.
 */
export async function resync(
  parts: InputParts,
  fence: (serial: number, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { store, slot, commands, shell, pane, transcript } = parts;
  const { state, resume, spec } = store;
  const typed = resume.typed?.nested ? undefined : resume.typed;
  // Its client will ask again, and get a serial of its own.
  if (typed && slot.withdraw(typed.serial)) resume.typed = undefined;
  // "Started" is written just before its mark, so give that time to be printed.
  else if (typed) await sleep(SETTLE_MS);

  const status = slot.status();
  while (
    !await within(FENCE_PATIENCE_MS, async (signal) => {
      pane.print(markText(spec.nonce, `sync;${Deno.pid}`)).catch(() => {});
      await fence(Deno.pid, signal);
      return true;
    })
  );

  if (typed && resume.typed === typed && commands.depth === 0) {
    const early = transcript.takeHeld();
    commands.beginTyped(typed);
    transcript.append(early);
  }
  if (state.phase === "running" && !state.program) {
    if (status?.code !== undefined && status.serial === resume.runningSerial) {
      commands.finish(shell.lastCode = status.code);
    } else if (resume.runningSerial === undefined && pane.shellIsReading) {
      commands.finish(undefined);
    }
  } else if (state.phase === "starting" && resume.image !== undefined) commands.finish(undefined);
  if (state.phase === "idle" && !shell.ready) shell.dirty = true;
  slot.wipe();
  store.commit();
}
