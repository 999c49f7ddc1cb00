import { descriptorsOf, targetOf } from "../../system/descriptors.ts";
import { allProcesses, readProc } from "../../system/processes.ts";

const EVERY_MS = 300;
const WRITE_ONLY = 1;

/**
 * Ends a streaming command once nobody reads its pipe, as after `| head -1`. A write would tell,
 * but a quiet terminal brings none, and Deno can't poll a pipe. So this watches the reader.
 */
export function exitWhenUnread(): void {
  const pipe = targetOf(Deno.pid, 1);
  if (!pipe.startsWith("pipe:")) return;
  const reads = (pid: number, fd: number): boolean =>
    targetOf(pid, fd) === pipe &&
    !(parseInt(/^flags:\s*(\d+)/m.exec(readProc(`${pid}/fdinfo/${fd}`) ?? "")?.[1] ?? "0", 8) &
      WRITE_ONLY);
  const findReader = (): [number, number] | undefined => {
    // A reader is nearly always a neighbour in the pipeline, or our parent.
    const distance = ({ pid }: { pid: number }): number =>
      pid === Deno.ppid ? 0 : Math.abs(pid - Deno.pid);
    for (const { pid } of allProcesses().sort((a, b) => distance(a) - distance(b))) {
      const fd = descriptorsOf(pid).find((fd) => reads(pid, fd));
      if (fd !== undefined) return [pid, fd];
    }
    return undefined;
  };
  // Another user's reader can't be seen, and then only a write will tell.
  let reader = findReader();
  if (!reader) return;
  setInterval(() => {
    if (!reads(...reader!) && !(reader = findReader())) Deno.exit(0);
  }, EVERY_MS);
}
