import { attempt, openPrivate } from "./files.ts";
import { abortable } from "./time.ts";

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
