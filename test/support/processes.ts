/** What tests look at for themselves, from /proc, whichever table the program is using. */
import { attempt } from "../../lib/system/files.ts";
import { listProcFolder } from "../../lib/system/proc_table.ts";

/** What each of a process's descriptors is open on. */
export function openFilesOf(pid) {
  return listProcFolder(`${pid}/fd`).map((fd) =>
    attempt(() => Deno.readLinkSync(`/proc/${pid}/fd/${fd}`))
  );
}
