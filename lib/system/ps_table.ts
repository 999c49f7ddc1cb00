/** The process table as `ps` prints it. Only what macOS's `ps` can tell is asked for, everywhere. */
import { variable } from "./environment.ts";
import { attempt, findProgram } from "./files.ts";
import type { ProcessTable, TableRow } from "./process_table.ts";
import { decode } from "./text.ts";

const COLUMNS = ["pid", "ppid", "pgid", "tpgid", "stat", "tty", "time", "lstart", "ucomm"];
const ROW =
  /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +(\S+) +([\d:.-]+) +\w+ +(\w+ +\d+ [\d:]+ \d+) +(.*?) *$/gm;
/** macOS's idle, uninterruptible and halted states. */
const STATES: Record<string, string> = { I: "S", U: "D", H: "T" };
/** The start time must read the same to every caller, whatever its language and time zone. */
const SETTINGS = {
  TZ: "UTC",
  LC_TIME: "C",
  LC_NUMERIC: "C",
  LC_CTYPE: Deno.build.os === "darwin" ? "UTF-8" : "C.UTF-8",
};

/** Reads `ps`'s listing of `COLUMNS`. */
export function parseRows(listing: string): TableRow[] {
  const lines = [...listing.matchAll(ROW)].map((match) => match.slice(1) as string[]);
  // macOS prints no session, but all that share a tty are in the session of the leader among them.
  const leaders = new Map(
    lines.filter(([, , , , stat, tty]) => stat!.includes("s") && !/^[?-]/.test(tty!))
      .map(([pid, , , , , tty]) => [tty, Number(pid)]),
  );
  // gVisor keeps no start times, so all show the boot's. Linux has -1 where gVisor has this 0.
  const isUndated = lines.every((line) => line[3] === "0" && line[7] === lines[0]![7]);
  return lines.map(([pid, parent, group, foreground, stat, tty, time, start, name]) => ({
    pid: Number(pid),
    started: isUndated ? undefined : `ps:${start!.replace(/ +/g, " ")}`,
    name: name!.replace(/ <defunct>$/, ""),
    state: STATES[stat![0]!] ?? stat![0]!,
    parent: Number(parent),
    group: Number(group),
    session: stat!.includes("s") ? Number(pid) : leaders.get(tty) ?? 0,
    foreground: Number(foreground),
    cpuMs: parseTime(time!),
    stackStart: name!,
  }));
}

/** Linux prints `[DAYS-]HH:MM:SS`, and macOS `MINUTES:SS.ss`. */
function parseTime(time: string): number {
  const [clock, days = 0] = time.split("-").reverse();
  const seconds = clock!.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  return Math.round(1000 * (seconds + 86_400 * Number(days)));
}

/** Reads a listing of `pid` and `command`. */
export function parseCommands(listing: string): Map<number, string> {
  const lines = [...listing.matchAll(/^ *(\d+) (.*)$/gm)];
  return new Map(lines.map(([, pid, command]) => [Number(pid), command!]));
}

/** `ps` prints the environment after the arguments, with only spaces between the entries. */
export function parseEnvironment(withEnvironment: string, command: string): string[] {
  if (!withEnvironment.startsWith(`${command} `)) return [];
  return withEnvironment.slice(command.length + 1).split(/ (?=[A-Za-z_]\w*=)/);
}

function ps(flags: string, columns: string[]): string {
  const program = findProgram("ps", `/bin:/usr/bin:${variable("PATH")}`);
  const args = [flags, ...columns.flatMap((column) => ["-o", `${column}=`])];
  const options = { args, env: SETTINGS, clearEnv: true, cwd: "/", stderr: "null" } as const;
  return attempt(() => decode(new Deno.Command(program!, options).outputSync().stdout)) ?? "";
}

/** Each listing costs a process, so it serves until the work in hand next waits for something. */
function forNow<T>(read: () => T): () => T {
  let kept: T | undefined;
  return () => {
    if (kept === undefined) queueMicrotask(() => kept = undefined);
    return kept ??= read();
  };
}

const listing = forNow(() => parseRows(ps("axww", COLUMNS)));
const isLister = ({ parent, name }: TableRow): boolean => parent === Deno.pid && name === "ps";
const rows = forNow(() => listing().filter((row) => !isLister(row)));
const commands = forNow(() => parseCommands(ps("axww", ["pid", "command"])));
const environments = forNow(() => parseCommands(ps("axeww", ["pid", "command"])));

export const PS_TABLE: ProcessTable = {
  name: "ps",
  row: (pid) => rows().find((row) => row.pid === pid),
  rows,
  childrenOf: (pid) => rows().filter(({ parent }) => parent === pid).map((child) => child.pid),
  newestPid: () => listing().find(isLister)?.pid,
  argumentsOf: (pid) => commands().get(pid)?.split(" ") ?? [],
  environmentOf: (pid) =>
    parseEnvironment(environments().get(pid) ?? "", commands().get(pid) ?? ""),
};
