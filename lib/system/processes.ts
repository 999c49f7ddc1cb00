import { attempt, listFolder } from "./files.ts";
import { decode } from "./text.ts";

/** A process, told apart from a later one with the same pid by when it started. */
export interface ProcessId {
  pid: number;
  started?: string;
}

export interface ProcessInfo extends ProcessId {
  name: string;
  /** The kernel's letter: R running, S sleeping, T stopped, Z zombie. */
  state: string;
  parent: number;
  group: number;
  session: number;
  /** The process group in the foreground of its terminal. */
  foreground: number;
  /** Changes at every exec, where addresses are randomised. */
  stackStart: string;
}

export function readProc(path: string): string | undefined {
  return attempt(() => decode(Deno.readFileSync(`/proc/${path}`)));
}

let bootId: string | undefined;

function currentBoot(): string {
  return bootId ??= readProc("sys/kernel/random/boot_id")?.slice(0, 8) ?? "";
}

/** Reads `/proc/PID/stat`, or a thread's when given `PID/task/TID`. */
export function processInfo(pid: number | string): ProcessInfo | undefined {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  return {
    pid: parseInt(stat),
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
    state: fields[0]!,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foreground: Number(fields[5]),
    started: `${currentBoot()}:${fields[19]}`,
    stackStart: fields[25]!,
  };
}

export function identify(pid: number): ProcessId {
  return { pid, started: processInfo(pid)?.started };
}

/** Zombies count as gone. Without /proc, a reused pid cannot be told from the original. */
export function isAlive({ pid, started }: ProcessId): boolean {
  if (!(pid > 1)) return false;
  if (started === undefined) return sendSignal(pid, "SIGURG");
  const info = processInfo(pid);
  return info?.started === started && info.state !== "Z";
}

function sendSignal(target: number, signal: Deno.Signal): boolean {
  return attempt(() => (Deno.kill(target, signal), true)) ?? false;
}

/** Signals a process only if it is still the one meant. */
export function signalProcess(process: ProcessId, signal: Deno.Signal): boolean {
  return isAlive(process) && sendSignal(process.pid, signal);
}

/** Signals the foreground group of the terminal that `member` is on. */
export function signalForeground(member: ProcessId, signal: Deno.Signal): boolean {
  const group = isAlive(member) ? processInfo(member.pid)?.foreground ?? 0 : 0;
  return group > 1 && sendSignal(-group, signal);
}

/** Every live process. Empty where there is no /proc. */
export function allProcesses(): ProcessInfo[] {
  return (attempt(() => listFolder("/proc")) ?? [])
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => processInfo(pid) ?? [])
    .filter((process) => process.state !== "Z");
}

export function threadsOf(pid: number): string[] {
  return attempt(() => listFolder(`/proc/${pid}/task`)) ?? [];
}

export function childrenOf(pid: number): number[] {
  const lists = threadsOf(pid).map((thread) => readProc(`${pid}/task/${thread}/children`));
  if (lists.length > 0 && lists.every((list) => list === undefined)) {
    // The `children` file is a kernel build option.
    return allProcesses().filter(({ parent }) => parent === pid).map((child) => child.pid);
  }
  return lists.join(" ").split(" ").filter(Boolean).map(Number);
}

/** The chosen processes and everything below them. */
export function withDescendants(
  processes: ProcessInfo[],
  chosen: (process: ProcessInfo) => boolean,
): ProcessInfo[] {
  const found = new Set(processes.filter(chosen));
  for (const ancestor of found) {
    for (const process of processes) if (process.parent === ancestor.pid) found.add(process);
  }
  return [...found];
}

/** A path that runs the same program as a process. */
export function programOf(pid: number): string | undefined {
  return `/proc/${pid}/exe`;
}

export function environmentOf(pid: number): string[] {
  return readProc(`${pid}/environ`)?.split("\0") ?? [];
}

export function argumentsOf(pid: number): string[] {
  return readProc(`${pid}/cmdline`)?.split("\0").slice(0, -1) ?? [];
}
