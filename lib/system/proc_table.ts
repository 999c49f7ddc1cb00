/** The process table as Linux's /proc has it. */
import { attempt, listFolder, readAt } from "./files.ts";
import type { ProcessTable, TableRow } from "./process_table.ts";
import { decode } from "./text.ts";

const TICK_MS = 10;
/** Among the flags in a `stat`. */
const PF_EXITING = 4;

export function readProcFile(path: string): string | undefined {
  return attempt(() => decode(Deno.readFileSync(`/proc/${path}`)));
}

export function listProcFolder(path: string): string[] {
  return attempt(() => listFolder(`/proc/${path}`)) ?? [];
}

/** Reads a `stat` file. gVisor has 0 for the foreground group, the start time and the stack. */
export function parseStat(stat: string, boot: string): TableRow {
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  const name = stat.slice(stat.indexOf("(") + 1, nameEnd);
  return {
    pid: parseInt(stat),
    // The ticks count from the boot, so without that they could be an earlier boot's.
    started: boot && Number(fields[19]) > 0 ? `${boot}:${fields[19]}` : undefined,
    name,
    state: fields[0]!,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foreground: Number(fields[5]),
    cpuMs: (Number(fields[11]) + Number(fields[12])) * TICK_MS,
    reapedCpuMs: (Number(fields[13]) + Number(fields[14])) * TICK_MS,
    isExiting: (Number(fields[6]) & PF_EXITING) !== 0,
    stackStart: fields[25]!,
  };
}

let boot: string | undefined;

/** A process's row, or a thread's when given `PID/task/TID`. */
export function procRow(path: number | string): TableRow | undefined {
  const stat = readProcFile(`${path}/stat`);
  boot ??= readProcFile("sys/kernel/random/boot_id")?.slice(0, 8) ?? "";
  return stat ? parseStat(stat, boot) : undefined;
}

function rows(): TableRow[] {
  return listProcFolder("").filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => procRow(pid) ?? []);
}

/** Kept open, as a recorder reads it at every prompt, just when a reply is due. */
let loadFile: Deno.FsFile | undefined;

/** Some sandboxes give 0. */
function newestPid(): number | undefined {
  const line = attempt(() =>
    decode(readAt(loadFile ??= Deno.openSync("/proc/loadavg"), new Uint8Array(64), 0))
  );
  return Number(line?.split(" ")[4]) || undefined;
}

export const PROC_TABLE: ProcessTable = {
  name: "proc",
  row: procRow,
  rows,
  childrenOf(pid, ofMainThread) {
    const lists = (ofMainThread ? [pid] : listProcFolder(`${pid}/task`))
      .map((thread) => readProcFile(`${pid}/task/${thread}/children`));
    if (lists.length > 0 && lists.every((list) => list === undefined)) {
      // The `children` file is a kernel build option.
      return rows().filter(({ parent }) => parent === pid).map((child) => child.pid);
    }
    return lists.join(" ").split(" ").filter(Boolean).map(Number);
  },
  newestPid,
  argumentsOf: (pid) => readProcFile(`${pid}/cmdline`)?.split("\0").slice(0, -1) ?? [],
  environmentOf: (pid) => readProcFile(`${pid}/environ`)?.split("\0") ?? [],
};
