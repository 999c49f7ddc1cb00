import { attempt } from "../../system/files.ts";
import { lockFile } from "../../system/lock.ts";
import { fingerprint } from "../../system/text.ts";
import type { Home } from "../connect/home.ts";

/** Does some work while nobody else can open a terminal of this name. */
export async function withNameLock<T>(
  home: Home,
  { name, signal }: { name: string; signal: AbortSignal },
  work: () => Promise<T>,
): Promise<T> {
  const path = `${home.runDir}/name-${fingerprint(home.terminalFolder(name)).toString(36)}`;
  let lock: Deno.FsFile | undefined;
  while (!lock) lock = await lockFile(path, signal);
  try {
    return await work();
  } finally {
    attempt(() => Deno.removeSync(path));
    lock.close();
  }
}
