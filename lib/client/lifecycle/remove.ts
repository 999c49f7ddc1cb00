import { alertFile } from "../../protocol/alerts.ts";
import { attempt, listFolder, remove } from "../../system/files.ts";
import { lockFile } from "../../system/lock.ts";
import { randomId } from "../../system/text.ts";
import { within } from "../../system/time.ts";
import type { Home } from "../connect/home.ts";
import { storedState, storedStates } from "../connect/stored_state.ts";

const LOCK_PATIENCE_MS = 1000;
const TRASH = ".pruned-";
/** A run dir that no terminal owns after this long was left by a `new` that was killed. */
const ABANDONED_AFTER_MS = 60_000;

/**
 * Deletes a terminal's files, unless a recorder holds them or the name has been opened again.
 * With no `id`, it deletes only a folder that never got a state.
 */
export async function removeTerminal(
  home: Home,
  { name, id }: { name: string; id?: string },
  parent?: AbortSignal,
): Promise<boolean> {
  const folder = home.terminalFolder(name);
  const lock = await within(
    LOCK_PATIENCE_MS,
    async (signal) => await lockFile(`${folder}/lock`, signal),
    parent,
  ).catch((error) => error instanceof Deno.errors.NotFound ? undefined : Promise.reject(error));
  try {
    if (!lock || storedState(home, name)?.id !== id) return false;
    // Moved first, so that no reader meets half a journal.
    const trash = `${home.terminalsFolder}/${TRASH}${randomId(8)}`;
    Deno.renameSync(folder, trash);
    remove(trash);
    remove(alertFile(folder));
    removeRunDir(home, { id });
    return true;
  } finally {
    lock?.close();
  }
}

/** A recorder removes its own, so this is for one that crashed. */
export function removeRunDir(home: Home, { id = "" }: { id?: string }): void {
  if (/^[0-9a-z]{8}$/.test(id)) remove(`${home.runDir}/${id}`);
}

/** Deletes the run dirs that a killed `new` left. */
export function removeAbandoned(home: Home): void {
  for (const id of listFolder(home.runDir)) {
    const stat = (name: string): Deno.FileInfo | undefined =>
      attempt(() => Deno.statSync(`${home.runDir}/${id}/${name}`));
    // A recorder makes `command`, and its terminal may be alive even if its state can't be read.
    const launch = !stat("command") && stat("launch");
    if (!launch || Date.now() - launch.mtime!.getTime() <= ABANDONED_AFTER_MS) continue;
    if (!storedStates(home).some((state) => state.id === id)) remove(`${home.runDir}/${id}`);
  }
}

/** Finishes the work of a `prune` that was killed. */
export function emptyTrash(home: Home): void {
  for (const name of listFolder(home.terminalsFolder)) {
    if (name.startsWith(TRASH)) remove(`${home.terminalsFolder}/${name}`);
  }
}
