import { attempt, listFolder } from "./files.ts";

const MOST_DESCRIPTORS = 1024;

/** A process's first open descriptors. Empty where /proc won't say. */
export function descriptorsOf(pid: number): number[] {
  return (attempt(() => listFolder(`/proc/${pid}/fd`)) ?? []).slice(0, MOST_DESCRIPTORS).map(
    Number,
  );
}

/** What a descriptor is open on: a path, `pipe:[INODE]` or `socket:[INODE]`. */
export function targetOf(pid: number, fd: number): string {
  return attempt(() => Deno.readLinkSync(`/proc/${pid}/fd/${fd}`)) ?? "";
}
