/** What a source of facts about processes must give. `processes.ts` picks one. */

export interface TableRow {
  pid: number;
  /** Tells it from any other process that has had this pid. Missing if the table can't. */
  started?: string;
  name: string;
  /** Linux's letter: R running, S sleeping, D on a device, T stopped, Z zombie. */
  state: string;
  parent: number;
  group: number;
  /** 0 if unknown. */
  session: number;
  /** The process group in the foreground of its terminal. 0 or less if there is none, or unknown. */
  foreground: number;
  /** The processor time that it has used, to the table's precision. */
  cpuMs: number;
  /** That of the children that it has waited for, if the table tells. */
  reapedCpuMs?: number;
  /** Set if the table tells that it has begun to exit. */
  isExiting?: boolean;
  /** Changes at every exec, as far as the table can tell. */
  stackStart: string;
}

export interface ProcessTable {
  name: "proc" | "ps" | "none";
  row(pid: number): TableRow | undefined;
  rows(): TableRow[];
  /** @param ofMainThread Those of other threads may be left out, which is quicker. */
  childrenOf(pid: number, ofMainThread?: boolean): number[];
  /** The pid that was given out last. */
  newestPid(): number | undefined;
  argumentsOf(pid: number): string[];
  /** As `NAME=value`, and as it was when the program started. */
  environmentOf(pid: number): string[];
}

export const NO_TABLE: ProcessTable = {
  name: "none",
  row: () => undefined,
  rows: () => [],
  childrenOf: () => [],
  newestPid: () => undefined,
  argumentsOf: () => [],
  environmentOf: () => [],
};
