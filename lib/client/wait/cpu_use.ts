import type { TerminalState } from "../../protocol/state.ts";
import {
  allProcesses,
  isInOurNamespace,
  processTable,
  withDescendants,
} from "../../system/processes.ts";

/** What a terminal's processes had used by one moment. */
export interface CpuSample {
  at: number;
  /** By pid, with the time of the children that each has waited for. */
  usedMs: Map<number, number>;
  /** One wants a processor or a disk. On a busy machine it may get very little of either. */
  isWorking: boolean;
  /** The pid that was given out last, if the table doesn't tell what ended children have used. */
  newestPid?: number;
}

/** A watcher that polls its files uses a few hundredths of a core. */
const IDLE_SHARE = 0.1;
/** More new processes than this between two samples could hold a terminal's work. */
const FEW_PROCESSES = 4;

/** Processes that can't be seen from here count as using nothing. */
export function sampleCpu({ processes: { pane } }: TerminalState): CpuSample {
  const members = isInOurNamespace(pane) && pane.pid > 1
    ? withDescendants(
      allProcesses(),
      ({ pid, session }) => pid === pane.pid || session === pane.pid,
    )
      .filter(({ pid }) => pid !== Deno.pid)
    : [];
  return {
    at: Date.now(),
    usedMs: new Map(members.map(({ pid, cpuMs, reapedCpuMs = 0 }) => [pid, cpuMs + reapedCpuMs])),
    isWorking: members.some(({ state }) => state === "R" || state === "D"),
    newestPid: members.some(({ reapedCpuMs }) => reapedCpuMs === undefined)
      ? processTable().newestPid()
      : undefined,
  };
}

export function wasIdleBetween(earlier: CpuSample, later: CpuSample): boolean {
  let usedMs = 0;
  for (const [pid, total] of later.usedMs) usedMs += total - (earlier.usedMs.get(pid) ?? 0);
  return !later.isWorking && usedMs <= IDLE_SHARE * (later.at - earlier.at);
}

/** Processes came and went between the samples, somewhere on the machine, and their time is untold. */
export function mayMissWork({ newestPid = 0 }: CpuSample, later: CpuSample): boolean {
  return Math.abs((later.newestPid ?? 0) - newestPid) > FEW_PROCESSES;
}
