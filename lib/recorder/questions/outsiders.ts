import { descriptorsOf, targetOf } from "../../system/descriptors.ts";
import {
  isPidBetween,
  listProc,
  type ProcessInfo,
  processInfo,
  processTable,
} from "../../system/processes.ts";

const MOST_PROCESSES = 256;
/** A helper that opens a tty by its name has little else open. */
const MOST_DESCRIPTORS = 16;

/**
 * Processes of other sessions that have opened this tty since a job began. gpg's agent starts
 * pinentry in this way.
 */
export function outsidersOn(tty: string, { group, session }: ProcessInfo): ProcessInfo[] {
  const newest = processTable().newestPid() ?? Infinity;
  return listProc("").map(Number).filter((pid) =>
    pid !== Deno.pid && isPidBetween(pid, [group, newest])
  )
    .slice(-MOST_PROCESSES)
    .filter((pid) =>
      descriptorsOf(pid).slice(0, MOST_DESCRIPTORS).some((fd) => targetOf(pid, fd) === tty)
    )
    .flatMap((pid) => processInfo(pid) ?? [])
    .filter((process) => process.session !== session);
}
