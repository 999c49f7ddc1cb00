import { attempt, remove } from "../../../system/files.ts";
import { randomId } from "../../../system/text.ts";
import { dirname } from "../../../vendor/path.js";
import { Home } from "../../../client/connect/home.ts";

/**
 * Does some work in a set of terminals of its own, beside the user's, where no `ls` or `events`
 * sees it. Then it removes that, and whichever folders had to be made to hold it.
 */
export async function withScratchHome<T>(
  { stateDir }: Home,
  work: (home: Home) => T | Promise<T>,
): Promise<T> {
  const missing: string[] = [];
  for (
    let path = stateDir;
    path !== "/" && !attempt(() => Deno.lstatSync(path));
    path = dirname(path)
  ) {
    missing.push(path);
  }
  const home = new Home({ stateDir, socket: `dr-${randomId(4)}` });
  try {
    home.create();
    return await work(home);
  } finally {
    attempt(() => remove(home.runDir));
    attempt(() => remove(home.folder));
    for (const folder of missing) attempt(() => Deno.removeSync(folder));
  }
}
