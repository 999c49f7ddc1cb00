/** Facts about processes, from /proc or else from `ps`, and signals that reach only whom they mean. */
import { attempt } from "./files.ts";
import { listProcFolder, PROC_TABLE, procRow, readProcFile } from "./proc_table.ts";
import { NO_TABLE, type ProcessTable, type TableRow } from "./process_table.ts";
import { PS_TABLE } from "./ps_table.ts";
import { randomId } from "./text.ts";

/** A process, told apart from any other with the same pid by when and where it started. */
export interface ProcessId {
  pid: number;
  started?: string;
  /** The PID namespace in which it has that pid. */
  namespace?: string;
}

export type ProcessInfo = TableRow & ProcessId;

/** Names the table to use, in place of the best one. */
export const TABLE_VARIABLE = "PAIRMUX_PROCESS_TABLE";

let chosen: ProcessTable | undefined;

export function processTable(): ProcessTable {
  return chosen ??= chooseTable();
}

function chooseTable(): ProcessTable {
  const self = attempt(() => Deno.readLinkSync("/proc/self"));
  // A /proc that was mounted for another PID namespace lists other processes under our pids, and
  // `ps` would read the same.
  if (self === undefined ? procRow(1) : self !== String(Deno.pid)) return NO_TABLE;
  const named = Deno.env.get(TABLE_VARIABLE);
  if (named === "none") return NO_TABLE;
  if (self && named !== "ps") return PROC_TABLE;
  return PS_TABLE.row(Deno.pid) ? PS_TABLE : NO_TABLE;
}

/** Whether /proc is the table, and so can be asked for more than a table has. */
export function hasProc(): boolean {
  return processTable() === PROC_TABLE;
}

export function readProc(path: string): string | undefined {
  return hasProc() ? readProcFile(path) : undefined;
}

export function readProcLink(path: string): string | undefined {
  return hasProc() ? attempt(() => Deno.readLinkSync(`/proc/${path}`)) : undefined;
}

export function listProc(path: string): string[] {
  return hasProc() ? listProcFolder(path) : [];
}

let namespace: string | undefined;

function ownNamespace(): string {
  return namespace ??= attempt(() => Deno.readLinkSync("/proc/self/ns/pid").slice(5, -1)) ?? "";
}

let witness: string | undefined;

/**
 * Stands for a start time that the table doesn't give. It is this process's word that it has itself
 * seen the pid in use, so it is worth nothing to another that reads it from a file.
 */
function ownWitness(): string {
  return witness ??= `seen:${randomId(12)}`;
}

function identified(row: TableRow): ProcessInfo {
  return { ...row, started: row.started ?? ownWitness(), namespace: ownNamespace() };
}

/** With /proc, this also reads a thread when given `PID/task/TID`. */
export function processInfo(pid: number | string): ProcessInfo | undefined {
  const row = hasProc() ? procRow(pid) : processTable().row(Number(pid));
  return row && identified(row);
}

/** The caller must know that the pid is in use now, by the process that it means. */
export function identify(pid: number): ProcessId {
  const started = processTable() === NO_TABLE ? ownWitness() : processInfo(pid)?.started;
  return { pid, started, namespace: ownNamespace() };
}

/** Whether a stored pid is a number in our own PID namespace, as far as it says. */
export function isInOurNamespace({ namespace }: ProcessId): boolean {
  return namespace === undefined || namespace === ownNamespace();
}

/** True only with proof. One that can't be seen from here may be running all the same. */
export function isAlive(process: ProcessId): boolean {
  const { pid, started } = process;
  if (!(pid > 1) || started === undefined || !isInOurNamespace(process)) return false;
  if (processTable() === NO_TABLE) return started === witness && sendSignal(pid, "SIGURG");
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

/** Every live process that can be seen. */
export function allProcesses(): ProcessInfo[] {
  return processTable().rows().filter(({ state }) => state !== "Z").map(identified);
}

export function threadsOf(pid: number): string[] {
  return listProc(`${pid}/task`);
}

/** Whether a pid was given out after one and no later than another. Pids wrap around. */
export function isPidBetween(pid: number, [after, newest]: [number, number]): boolean {
  return after <= newest ? after < pid && pid <= newest : after < pid || pid <= newest;
}

export function childrenOf(pid: number, { ofMainThread = false } = {}): number[] {
  return processTable().childrenOf(pid, ofMainThread);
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
  if (hasProc()) return `/proc/${pid}/exe`;
  const [program] = argumentsOf(pid);
  return program?.startsWith("/") ? program : undefined;
}

export function environmentOf(pid: number): string[] {
  return processTable().environmentOf(pid);
}

/** `ps` can't show where an argument with a space in it ends, and gives it as several. */
export function argumentsOf(pid: number): string[] {
  return processTable().argumentsOf(pid);
}
