/** What one thread is blocked on, as Linux's /proc tells it. */
import { descriptorsOf, targetOf } from "../system/descriptors.ts";
import { attempt, readAt } from "../system/files.ts";
import { readProc } from "../system/processes.ts";

export type ThreadWait =
  /** It will not go on until the tty gives it input. */
  | "reads"
  /** The tty is one of the things that would wake it. */
  | "polls"
  /** It waits on other descriptors. */
  | "io"
  /** It sleeps, or waits for a lock or a child. */
  | "other"
  | "runs"
  | "unknown";

type Call = "read" | "select" | "poll" | "ppoll" | "epoll" | "accept";

const CALLS: Record<string, Record<number, Call>> = {
  x86_64: {
    ...{ 0: "read", 19: "read", 275: "read", 23: "select", 270: "select", 7: "poll", 271: "ppoll" },
    ...{ 232: "epoll", 281: "epoll", 441: "epoll", 43: "accept", 288: "accept" },
  },
  aarch64: {
    ...{ 63: "read", 65: "read", 76: "read", 72: "select", 73: "ppoll" },
    ...{ 22: "epoll", 441: "epoll", 202: "accept", 242: "accept" },
  },
};

const MOST_DESCRIPTORS = 256;
const POLLIN = 1;

export interface Inspection {
  pid: number;
  tty: string;
  /** A shell polls the tty alone only for a `read` with a time limit. */
  isShell: boolean;
  ignored: string[];
}

export function threadWait(thread: string, inspection: Inspection): ThreadWait {
  const task = `${inspection.pid}/task/${thread}`;
  const call = inspection.ignored.includes("syscall") ? undefined : readProc(`${task}/syscall`);
  if (call) return fromSystemCall(call, inspection);
  const channel = inspection.ignored.includes("wchan") ? undefined : readProc(`${task}/wchan`);
  return channel && channel !== "0" ? fromWaitChannel(channel, inspection) : "unknown";
}

function fromSystemCall(line: string, inspection: Inspection): ThreadWait {
  if (line.startsWith("running")) return "runs";
  const [number, ...args] = line.split(" ").map(Number) as [number, ...number[]];
  const [first = 0, second = 0, third = 0, , fifth = 0] = args;
  const { pid } = inspection;
  switch (CALLS[Deno.build.arch]?.[number]) {
    case "read":
      return isTty(inspection, first) ? "reads" : "other";
    case "select":
      return polled(inspection, selected(pid, second, first), fifth !== 0);
    case "poll":
      // Its timeout is an int, where -1 means none.
      return polled(inspection, pollSet(pid, first, second), third < 2 ** 31);
    case "ppoll":
      return polled(inspection, pollSet(pid, first, second), third !== 0);
    case "epoll":
      return epolled(inspection, first) ? "polls" : "io";
    case "accept":
      return "io";
    default:
      return "other";
  }
}

/** Under Yama this is all there is, and it can't say which descriptor a wait is for. */
function fromWaitChannel(channel: string, inspection: Inspection): ThreadWait {
  const descriptors = (): number[] => descriptorsOf(inspection.pid);
  if (/tty_read/.test(channel)) return "reads";
  if (/wait_woken/.test(channel)) {
    const targets = descriptors().map((fd) => targetOf(inspection.pid, fd));
    const couldBeOther = targets.some((target) => /^(socket|anon_inode:inotify)/.test(target));
    return targets.length === 0 || couldBeOther ? "unknown" : "reads";
  }
  if (/ep_?poll/.test(channel)) {
    return descriptors().some((fd) => epolled(inspection, fd)) ? "polls" : "io";
  }
  if (/poll|select/.test(channel)) return inspection.isShell ? "reads" : "unknown";
  return /accept/.test(channel) ? "io" : "other";
}

function polled(inspection: Inspection, set: number[] | undefined, timed: boolean): ThreadWait {
  if (!set) return "unknown";
  if (set.length === 0) return "other";
  const ttys = set.filter((fd) => isTty(inspection, fd)).length;
  if (ttys === 0) return "io";
  return ttys === set.length && (!timed || inspection.isShell) ? "reads" : "polls";
}

function selected(pid: number, address: number, count: number): number[] | undefined {
  if (address === 0) return [];
  const limit = Math.min(count % 2 ** 32, 4 * MOST_DESCRIPTORS);
  const bits = readMemory(pid, address, Math.ceil(limit / 8));
  return bits && Array.from({ length: limit }, (_, fd) => fd)
    .filter((fd) => bits[fd >> 3]! & 1 << (fd & 7));
}

function pollSet(pid: number, address: number, count: number): number[] | undefined {
  const bytes = readMemory(pid, address, 8 * Math.min(count, MOST_DESCRIPTORS));
  if (!bytes) return undefined;
  const entries = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  return Array.from(entries).filter((_, at) => at % 2 === 0 && entries[at + 1]! & POLLIN);
}

function epolled(inspection: Inspection, epoll: number): boolean {
  const info = readProc(`${inspection.pid}/fdinfo/${epoll}`) ?? "";
  return [...info.matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)].slice(0, MOST_DESCRIPTORS)
    .some(([, fd, events]) => parseInt(events!, 16) & POLLIN && isTty(inspection, Number(fd)));
}

/** Reads the set of descriptors that a thread passed to the kernel, and nothing else. */
function readMemory(pid: number, address: number, length: number): Uint8Array | undefined {
  const memory = attempt(() => Deno.openSync(`/proc/${pid}/mem`));
  const bytes = memory && attempt(() => readAt(memory, new Uint8Array(length), address));
  memory?.close();
  return bytes;
}

function isTty({ pid, tty }: Inspection, fd: number): boolean {
  const target = targetOf(pid, fd);
  return target === tty || target === "/dev/tty";
}
