/** What running processes cost, from Linux's /proc. */
import { readState } from "../../lib/protocol/state_file.ts";
import { processInfo, readProc, threadsOf } from "../../lib/system/processes.ts";
import { sleep } from "../../lib/system/time.ts";
import type { Rig } from "./rig.ts";

export function recorderOf(rig: Rig, name: string): number {
  return readState(rig.folderOf(name))!.processes.recorder.pid;
}

/** The terminals' recorders and shells, and their tmux servers. */
export function processesOf(rig: Rig, names: string[]): number[] {
  const all = names.flatMap((name) => {
    const { processes } = readState(rig.folderOf(name))!;
    return [
      ...Object.values(processes).map(({ pid }) => pid),
      processInfo(processes.pane.pid)!.parent,
    ];
  });
  return [...new Set(all)];
}

/** The share of one core that these processes and their finished children use, over a while. */
export async function cpuPercent(pids: number[], ms: number): Promise<number> {
  const nanoseconds = (pid: number): number => {
    const childTicks = readProc(`${pid}/stat`)!.replace(/.*\) /s, "").split(" ").slice(13, 15);
    return threadsOf(pid).map((thread) =>
      parseInt(readProc(`${pid}/task/${thread}/schedstat`) ?? "0")
    )
      .concat(childTicks.map((ticks) => 1e7 * Number(ticks))).reduce((a, b) => a + b);
  };
  const before = pids.map(nanoseconds);
  await sleep(ms);
  // A thread that has ended takes its time with it, which must not count as a saving.
  return pids.reduce((sum, pid, at) => sum + Math.max(0, nanoseconds(pid) - before[at]!), 0) /
    (ms * 1e4);
}

/** Memory that no other process shares or could share, in MB. */
export function privateMemory(pid: number): number {
  return Number(/^RssAnon:\s*(\d+)/m.exec(readProc(`${pid}/status`) ?? "")?.[1] ?? 0) / 1024;
}

/** The most private memory that a process has while some work goes on. */
export async function peakPrivateMemory(pid: number, work: Promise<unknown>): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => peak = Math.max(peak, privateMemory(pid)), 50);
  await work.finally(() => clearInterval(timer));
  return peak;
}
