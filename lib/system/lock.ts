import { attempt, openPrivate } from "./files.ts";
import { abortable, within } from "./time.ts";

const FREE_LOCK_MS = 100;

/**
 * Takes an exclusive lock, which the kernel drops when the file is closed or its holder dies.
 * A lock file that was deleted or moved in the meantime guards nothing, so that gives `undefined`.
 */
export async function lockFile(
  path: string,
  signal: AbortSignal,
): Promise<Deno.FsFile | undefined> {
  const file = openPrivate(path);
  const locking = file.lock(true);
  try {
    await abortable(locking, signal);
  } catch (error) {
    locking.catch(() => {}).then(() => file.close());
    throw error;
  }
  if (attempt(() => Deno.statSync(path).ino) === file.statSync().ino) return file;
  file.close();
  return undefined;
}

/** Whether someone holds a file's exclusive lock. Reading the file is all the access that it needs. */
export async function isLocked(path: string): Promise<boolean> {
  const file = attempt(() => Deno.openSync(path));
  if (!file) return false;
  // Deno 1.41 can only wait for a lock, which ties up a thread until the holder lets go.
  const taking = Promise.resolve(file.tryLockSync?.(false) ?? file.lock(false).then(() => true))
    .finally(() => file.close());
  return !await within(FREE_LOCK_MS, (signal) => abortable(taking, signal));
}
