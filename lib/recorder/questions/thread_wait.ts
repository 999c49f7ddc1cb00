/** What one thread is blocked on, as Linux's /proc tells it. */
import { descriptorsOf, targetOf } from "../../system/descriptors.ts";
import { attempt, readAt } from "../../system/files.ts";
import { processInfo, readProc } from "../../system/processes.ts";

export interface ThreadWait {
  on:
    /** Only input from the tty, or its time limit, will wake it. */
    | "tty"
    /** The tty is one of the things that would wake it. */
    | "tty-or-io"
    /** It is in `select` or `poll`, and has nothing but the tty open to wait for. */
    | "tty-or-time"
    /** It is in `select` or `poll`, for descriptors that can't be seen. */
    | "descriptors"
    | "io"
    | "time"
    /** A lock, a child, a pipe or a signal. */
    | "other"
    | "cpu"
    | "unknown";
  /** The wait has a time limit, or may have one. */
  timed?: boolean;
  /** That limit, where the call shows it. */
  limitMs?: number;
  /** Whatever is printed to the tty wakes it too, as in Go's runtime. */
  wakesOnOutput?: boolean;
}

type Call =
  | "read"
  | "select"
  | "poll"
  | "ppoll"
  | "epoll"
  | "epoll2"
  | "accept"
  | "sleep"
  | "futex";

const CALLS: Record<string, Record<number, Call>> = {
  x86_64: {
    ...{ 0: "read", 19: "read", 275: "read", 23: "select", 270: "select", 7: "poll", 271: "ppoll" },
    ...{ 232: "epoll", 281: "epoll", 441: "epoll2", 43: "accept", 288: "accept" },
    ...{ 35: "sleep", 230: "sleep", 202: "futex" },
  },
  aarch64: {
    ...{ 63: "read", 65: "read", 76: "read", 72: "select", 73: "ppoll" },
    ...{ 22: "epoll", 441: "epoll2", 202: "accept", 242: "accept" },
    ...{ 101: "sleep", 115: "sleep", 98: "futex" },
  },
};

const MOST_DESCRIPTORS = 256;
const POLLIN = 1;
const POLLOUT = 4;

export interface Inspection {
  pid: number;
  tty: string;
  ignored: string[];
}

export function threadWait(thread: string, inspection: Inspection): ThreadWait {
  const task = `${inspection.pid}/task/${thread}`;
  const call = inspection.ignored.includes("syscall") ? undefined : readProc(`${task}/syscall`);
  if (call) return fromSystemCall(call, { ...inspection, isMain: thread === `${inspection.pid}` });
  const channel = inspection.ignored.includes("wchan") ? undefined : readProc(`${task}/wchan`);
  if (channel && channel !== "0") return fromWaitChannel(channel, inspection);
  return waitByState(processInfo(task) ?? { state: "R" });
}

/** All that can be said from the state's letter. */
export function waitByState({ state }: { state: string }): ThreadWait {
  return { on: /[RD]/.test(state) ? "cpu" : "unknown" };
}

function fromSystemCall(line: string, inspection: Inspection & { isMain: boolean }): ThreadWait {
  if (line.startsWith("running")) return { on: "cpu" };
  const [number, ...args] = line.split(" ").map(Number) as [number, ...number[]];
  const [first = 0, second = 0, third = 0, fourth = 0, fifth = 0] = args;
  const { pid } = inspection;
  // Some time limits are pointers, null for none. The others are ints, where -1 means none.
  const limit = (limitMs: number): Omit<ThreadWait, "on"> =>
    limitMs < 2 ** 31 ? { timed: true, limitMs } : { timed: false };
  switch (CALLS[Deno.build.arch]?.[number]) {
    case "read":
      return { on: isTty(inspection, first) ? "tty" : "other" };
    case "select":
      return { on: polled(inspection, selected(pid, second, first)), timed: fifth !== 0 };
    case "poll":
      return { on: polled(inspection, pollSet(pid, first, second)), ...limit(third) };
    case "ppoll":
      return { on: polled(inspection, pollSet(pid, first, second)), timed: third !== 0 };
    case "epoll":
      return { ...epollWait(inspection, first), ...limit(fourth) };
    case "epoll2":
      return { ...epollWait(inspection, first), timed: fourth !== 0 };
    case "accept":
      return { on: "io" };
    case "sleep":
      return { on: "time" };
    case "futex":
      // A runtime's own threads wait this way all their lives, which says nothing of the program.
      return { on: inspection.isMain && fourth !== 0 ? "time" : "other" };
    default:
      return { on: "other" };
  }
}

/** Under Yama this is all there is, and it can't say which descriptor a wait is for. */
function fromWaitChannel(channel: string, inspection: Inspection): ThreadWait {
  const { pid } = inspection;
  const holdsNo = (kinds: RegExp): boolean => {
    const targets = descriptorsOf(pid).map((fd) => targetOf(pid, fd));
    return targets.length > 0 && !targets.some((target) => kinds.test(target));
  };
  if (/tty_read/.test(channel)) return { on: "tty" };
  if (/wait_woken/.test(channel)) {
    return { on: holdsNo(/^(socket|anon_inode:inotify|\/dev\/(pts\/)?ptmx)/) ? "tty" : "unknown" };
  }
  if (/ep_poll|epoll/.test(channel)) {
    return { ...epollWait(inspection, ...descriptorsOf(pid)), timed: true };
  }
  if (/poll|select/.test(channel)) {
    return {
      on: holdsNo(/^(socket|anon_inode|pipe)/) ? "tty-or-time" : "descriptors",
      timed: true,
    };
  }
  if (/nanosleep/.test(channel)) return { on: "time" };
  return { on: /accept/.test(channel) ? "io" : "other" };
}

function polled(inspection: Inspection, set: number[] | undefined): ThreadWait["on"] {
  if (!set) return "descriptors";
  if (set.length === 0) return "time";
  const ttys = set.filter((fd) => isTty(inspection, fd)).length;
  if (ttys === 0) return "io";
  return ttys === set.length ? "tty" : "tty-or-io";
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
  return Array.from(entries).filter((fd, at) =>
    at % 2 === 0 && fd >= 0 && entries[at + 1]! & POLLIN
  );
}

function epollWait(inspection: Inspection, ...epolls: number[]): ThreadWait {
  const entries = epolls.flatMap((epoll) => {
    const info = readProc(`${inspection.pid}/fdinfo/${epoll}`) ?? "";
    return [...info.matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)].slice(0, MOST_DESCRIPTORS);
  });
  const awaiting = (event: number): number[] =>
    entries.filter(([, , events]) => parseInt(events!, 16) & event).map(([, fd]) => Number(fd));
  const on = polled(inspection, awaiting(POLLIN));
  const wakesOnOutput = on.startsWith("tty") &&
    awaiting(POLLOUT).some((fd) => isTty(inspection, fd));
  return { on, wakesOnOutput };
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
