import { attempt, listFolder } from "./files.ts";
import { readProcFile } from "./proc_table.ts";
import { listProc, readProcLink } from "./processes.ts";

const MOST_DESCRIPTORS = 1024;
const CLOSE_ON_EXEC = 0o2000000;

/** A process's first open descriptors. Empty where /proc won't say. */
export function descriptorsOf(pid: number): number[] {
  return listProc(`${pid}/fd`).slice(0, MOST_DESCRIPTORS).map(Number);
}

/** The descriptors past the standard three that a child of ours would get, or might. */
export function inheritedDescriptors(): number[] {
  const open = attempt(() => listFolder("/dev/fd"))?.map(Number) ?? [];
  if (open.length === 0) return [3, 4, 5, 6, 7, 8, 9];
  return open.filter((fd) => {
    if (fd <= 2) return false;
    if (Deno.build.os !== "linux") return true;
    const flags = /^flags:\s*(\d+)/m.exec(readProcFile(`self/fdinfo/${fd}`) ?? "")?.[1];
    return flags !== undefined && !(parseInt(flags, 8) & CLOSE_ON_EXEC);
  });
}

/** What a descriptor is open on: a path, `pipe:[INODE]` or `socket:[INODE]`. */
export function targetOf(pid: number, fd: number): string {
  return readProcLink(`${pid}/fd/${fd}`) ?? "";
}
