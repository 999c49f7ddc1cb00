import { shellKind } from "../../shell/kinds.ts";
import { descriptorsOf, targetOf } from "../../system/descriptors.ts";
import { tcpListeners } from "../../system/listeners.ts";
import {
  childrenOf,
  hasProc,
  type ProcessInfo,
  processInfo,
  threadsOf,
} from "../../system/processes.ts";
import { Pulse } from "./pulse.ts";
import { type ThreadWait, threadWait, waitByState } from "./thread_wait.ts";

/** What the terminal's foreground job is doing. */
export interface Job {
  /**
   * Its strongest interest in the tty. It `reads` if nothing else would wake the thread, and `polls`
   * if something might. It `selects` on descriptors that can't be seen. `none` is known; `unknown`
   * could not be read.
   */
  interest: "reads" | "polls" | "selects" | "unknown" | "none";
  /** That wait has a time limit, or may have one. */
  timed?: boolean;
  /** The tty is the only descriptor that it can be for. */
  alone?: boolean;
  /** Some thread is computing. */
  busy?: boolean;
  /** Another thread of the waiting process sleeps between rounds of work. */
  ticks?: boolean;
  /** The job has a listening socket or watches files, and some thread may be waiting on those. */
  serves?: boolean;
  /** The waiting process drives another terminal, whose programs can't be seen. */
  relays?: boolean;
  /** The waiting process has more than one thread. */
  threaded?: boolean;
  program?: string;
}

export interface Foreground extends Job {
  /** The waiting process, and its thread as `PID/task/TID`. */
  pid?: number;
  task?: string;
  /** The tty that the job is on. */
  tty: string;
  /** Taken before the rest. */
  pulse: Pulse;
}

interface Thread extends ThreadWait {
  process: ProcessInfo;
  task: string;
}

const MOST_THREADS = 512;
const INTERESTS = ["reads", "polls", "selects", "unknown"] as const;

/** These run a command on a tty of their own making, and pass ours through to it. */
const WRAPPERS = new Set(["script", "sudo", "su", "doas", "runuser", "asciinema"]);

/** @param ignored Sources to do without: `syscall`, `wchan`, or `proc` for all of /proc. */
export function inspectForeground(pane: number, tty: string, ignored: string[]): Foreground {
  const root = ignored.includes("proc") ? undefined : processInfo(pane);
  // Innermost first, and without our own wrapper, which only ever waits for its child.
  const family = root ? descendantsOf(root).reverse() : [];
  // gVisor doesn't say which group has the tty, but a process that is alone must have it.
  const group = root?.foreground === 0 && family.length === 1 ? family[0]!.group : root?.foreground;
  const outer = inspectJob(family, { group, tty, ignored });
  if (outer.busy || !WRAPPERS.has(outer.program ?? "")) return outer;

  const leader = family.find(({ pid, parent, session }) => parent === outer.pid && session === pid);
  const innerTty = leader && targetOf(leader.pid, 0);
  if (!innerTty?.startsWith("/dev/pts/")) return outer;
  const inner = inspectJob(family, { group: leader!.foreground, tty: innerTty, ignored });
  return inner.interest === "unknown" ? outer : inner;
}

function inspectJob(
  family: ProcessInfo[],
  { group, tty, ignored }: { group?: number; tty: string; ignored: string[] },
): Foreground {
  const members = family.filter((process) =>
    process.group === group && !/[ZT]/.test(process.state)
  );
  // `ps` shows no threads, so there a process stands for its one thread.
  const found = members.flatMap((process) =>
    hasProc()
      ? threadsOf(process.pid).map((id) => ({ process, id, task: `${process.pid}/task/${id}` }))
      : { process, id: "", task: `${process.pid}` }
  ).slice(0, MOST_THREADS);
  const pulse = new Pulse(found.map(({ task }) => task));
  if (found.length === 0) return { interest: "unknown", tty, pulse };

  const threads: Thread[] = found.map(({ process, id, task }) => (
    {
      process,
      task,
      ...id ? threadWait(id, { pid: process.pid, tty, ignored }) : waitByState(process),
    }
  ));
  const busy = threads.some(({ on }) => on === "cpu");
  const interest = INTERESTS.find((one) => threads.some((thread) => interestOf(thread) === one));
  if (!interest) return { interest: "none", busy, tty, pulse };

  const waiter = threads.find((thread) => interestOf(thread) === interest)!;
  const { process: { pid, name }, task, on, timed } = waiter;
  const siblings = threads.filter((thread) => thread.process.pid === pid && thread !== waiter);
  const mayServe = on !== "tty" || timed || siblings.length > 0 ||
    threads.some(({ on }) => on === "io" || on === "descriptors" || on === "unknown");
  const open = members.map((member) => member.pid === pid || mayServe ? targetsOf(member.pid) : []);
  let serves: boolean | undefined;
  return {
    interest,
    timed,
    alone: on === "tty" || on === "tty-or-time",
    busy,
    ticks: siblings.some(({ on }) => on === "time"),
    // The kernel takes milliseconds to list sockets, and most decisions don't come to that.
    get serves(): boolean {
      return serves ??= mayServe && hasService(open.flat());
    },
    relays: open[members.indexOf(waiter.process)]!.some((target) => target.endsWith("/ptmx")),
    threaded: siblings.length > 0,
    program: name,
    pid,
    task,
    tty,
    pulse,
  };
}

function interestOf({ on, timed, process }: Thread): Job["interest"] {
  // A shell waits like this only in `read` or in its line editor.
  if (on === "tty" || on === "tty-or-time" && shellKind(process.name)) {
    return timed && !shellKind(process.name) ? "polls" : "reads";
  }
  if (on === "tty-or-io") return "polls";
  if (on === "tty-or-time" || on === "descriptors") return "selects";
  return on === "unknown" ? "unknown" : "none";
}

function descendantsOf(root: ProcessInfo): ProcessInfo[] {
  const family = [root];
  for (const { pid } of family) {
    if (family.length > MOST_THREADS) break;
    family.push(...childrenOf(pid).flatMap((child) => processInfo(child) ?? []));
  }
  return family.slice(1);
}

function targetsOf(pid: number): string[] {
  return descriptorsOf(pid).map((fd) => targetOf(pid, fd));
}

function hasService(open: string[]): boolean {
  if (open.includes("anon_inode:inotify")) return true;
  return open.some((target) => target.startsWith("socket:")) &&
    tcpListeners().some(({ inode }) => open.includes(`socket:[${inode}]`));
}
