import { attempt } from "./files.ts";
import { after } from "./time.ts";

/** Some file systems raise no events, and a user's inotify instances can run out. */
const RECHECK_MS = { watched: 2000, unwatched: 50 };

/** Calls back when a folder's entries may have changed. Returns how to stop. */
export function watchFolder(folder: string, onChange: () => void): () => void {
  const watcher = attempt(() => Deno.watchFs(folder, { recursive: false }));
  let cancel: () => void;
  const recheck = (): void => {
    cancel = after(watcher ? RECHECK_MS.watched : RECHECK_MS.unwatched, () => {
      recheck();
      onChange();
    });
  };
  recheck();
  (async () => {
    for await (const { kind } of watcher ?? []) if (kind !== "access") onChange();
  })().catch(() => {});
  return () => {
    cancel();
    attempt(() => watcher?.close());
  };
}
