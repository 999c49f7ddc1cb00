import { shellKind } from "../shell/kinds.ts";
import { descriptorsOf, targetOf } from "../system/descriptors.ts";
import { tcpListeners } from "../system/listeners.ts";
import { childrenOf, type ProcessInfo, processInfo, threadsOf } from "../system/processes.ts";
import { type ThreadWait, threadWait } from "./thread_wait.ts";

/** What the terminal's foreground job is doing. */
export interface Foreground {
  /** Its strongest interest in the tty. `none` is known; `unknown` could not be read. */
  interest: "reads" | "polls" | "none" | "unknown";
  /** Some thread is computing. */
  busy: boolean;
  /** Some thread waits for other input, and the job has a listening socket or watches files. */
  serves: boolean;
  /** The process with that interest. */
  pid?: number;
  program?: string;
}

const MOST_THREADS = 512;
const INTERESTS = ["reads", "polls", "unknown"] as const;

/** @param ignored Sources to do without: `syscall`, `wchan`, or `proc` for all of /proc. */
export function inspectForeground(pane: number, tty: string, ignored: string[]): Foreground {
  const root = ignored.includes("proc") ? undefined : processInfo(pane);
  if (!root) return { interest: "unknown", busy: false, serves: false };
  const job = familyOf(root).filter(({ group, state }) =>
    group === root.foreground && state !== "Z" && state !== "T"
  );
  // Innermost first, and without our own wrapper, which only ever waits for its child.
  const members = job.filter((process) => process !== root).reverse();
  const waits = members.flatMap((process) => threadsOf(process.pid).map((id) => ({ process, id })))
    .slice(0, MOST_THREADS)
    .map(({ process, id }): { process: ProcessInfo; wait: ThreadWait } => {
      const isShell = shellKind(process.name) !== undefined;
      const wait = threadWait(id, { pid: process.pid, tty, isShell, ignored });
      const runs = wait === "unknown" && processInfo(`${process.pid}/task/${id}`)?.state === "R";
      return { process, wait: runs ? "runs" : wait };
    });
  const has = (wanted: ThreadWait): boolean => waits.some(({ wait }) => wait === wanted);
  const interest = INTERESTS.find(has) ?? (members.length === 0 ? "unknown" : "none");
  const process = waits.find(({ wait }) => wait === interest)?.process;
  return {
    interest,
    busy: has("runs"),
    serves: interest !== "none" && (has("io") || interest !== "reads") && hasService(members),
    pid: process?.pid,
    program: process?.name,
  };
}

function familyOf(root: ProcessInfo): ProcessInfo[] {
  const family = [root];
  for (const { pid } of family) {
    if (family.length > MOST_THREADS) break;
    family.push(...childrenOf(pid).flatMap((child) => processInfo(child) ?? []));
  }
  return family;
}

function hasService(job: ProcessInfo[]): boolean {
  const open = job.flatMap(({ pid }) => descriptorsOf(pid).map((fd) => targetOf(pid, fd)));
  if (open.includes("anon_inode:inotify")) return true;
  return open.some((target) => target.startsWith("socket:")) &&
    tcpListeners().some(({ inode }) => open.includes(`socket:[${inode}]`));
}
