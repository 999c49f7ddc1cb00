/** Which processes are a terminal's. No test here rests on a pid alone, which could have been reused. */
import { attempt } from "../system/files.ts";
import {
  allProcesses,
  environmentOf,
  hasProc,
  isInOurNamespace,
  type ProcessId,
  type ProcessInfo,
  processInfo,
  readProc,
  withDescendants,
} from "../system/processes.ts";
import { fingerprint } from "../system/text.ts";
import { SERVER_MARKER } from "../tmux/client.ts";
import type { Survivor } from "./messages.ts";
import type { TerminalState } from "./state.ts";

/** A file-lock limit that identifies a terminal's processes. It is too high to limit anything. */
export function markerFor(folder: string): number {
  return 2 ** 52 + fingerprint(folder);
}

export interface Membership {
  folder: string;
  state: Pick<TerminalState, "processes">;
}

/** A process that has left its terminal's session and family, and the folder of that terminal. */
export type Daemon = ProcessInfo & { folder: string };

/** Finds the processes of some terminals, again and again as they come and go. */
export class Census {
  readonly #panes: Map<string, ProcessId>;
  readonly #foldersByMark = new Map<string, string>();
  /** A member that was known only by its parent is still one when that parent has gone. */
  readonly #members: Set<string>;
  readonly #origins = new Map<string, string | undefined>();

  constructor(terminals: Membership[]) {
    this.#panes = new Map(terminals.map(({ folder, state }) => [folder, state.processes.pane]));
    this.#members = new Set([...this.#panes.values()].filter(isInOurNamespace).map(keyOf));
    for (const { folder } of terminals) {
      this.#foldersByMark.set(String(markerFor(folder)), folder);
      this.#foldersByMark.set(`PAIRMUX_INSIDE=${folder}`, folder);
    }
  }

  /** Members are in a terminal's session or descend from it. This process is never listed. */
  take(): { members: ProcessInfo[]; daemons: Daemon[] } {
    const all = allProcesses();
    // One of our servers could be adopted by a member, and would lead on to other terminals.
    const servers = new Set(all.filter(isOurServer));
    const processes = all.filter((process) => !servers.has(process));
    const pids = new Set(all.map(({ pid }) => pid));
    const members = withRelatives(
      processes,
      (process) => this.#members.has(keyOf(process)) || this.#isLeftInSession(process, pids),
    );
    for (const member of members) this.#members.add(keyOf(member));

    // A later terminal of the same name has the same marks.
    const serverPids = new Set([...servers].map(({ pid }) => pid));
    const inPanes = withRelatives(
      processes,
      ({ pid, parent, session }) => pid === session && serverPids.has(parent),
    );
    const others = processes.filter((process) => !members.has(process) && !inPanes.has(process));
    const daemons = [...new Set(others.flatMap((process) => this.originOf(process) ?? []))]
      .flatMap((folder) =>
        withDescendants(others, (process) => this.originOf(process) === folder).map((process) => {
          this.#origins.set(keyOf(process), folder);
          return { ...process, folder };
        })
      );
    const isOther = ({ pid }: ProcessId): boolean => pid !== Deno.pid;
    return { members: [...members].filter(isOther), daemons: daemons.filter(isOther) };
  }

  /** A job that has outlived the pane. Another session may have its number by now, but no mark. */
  #isLeftInSession(process: ProcessInfo, pidsInUse: Set<number>): boolean {
    const pane = this.#panes.get(this.originOf(process) ?? "");
    return pane !== undefined && isInOurNamespace(pane) && process.session === pane.pid &&
      !pidsInUse.has(pane.pid);
  }

  /**
   * The folder of the terminal that a process came from. A daemon may clear or overwrite its
   * environment, so it is also known by a limit that it inherits.
   */
  originOf(process: ProcessInfo): string | undefined {
    const key = keyOf(process);
    if (this.#origins.has(key)) return this.#origins.get(key);
    const { pid } = process;
    const limit = /^Max file locks +(\d+)/m.exec(readProc(`${pid}/limits`) ?? "")?.[1] ?? "";
    const environment = environmentOf(pid);
    const folder = [limit, ...environment].map((mark) => this.#foldersByMark.get(mark)).find(
      Boolean,
    );
    const isOurs = folder && !environment.includes(`${SERVER_MARKER}=1`) &&
      !isExiting(pid) && !seesAnotherFolder(pid, folder);
    this.#origins.set(key, isOurs ? folder : undefined);
    return this.#origins.get(key);
  }
}

function keyOf({ pid, started }: ProcessId): string {
  return `${pid} ${started}`;
}

function isOurServer({ pid, name, session }: ProcessInfo): boolean {
  return name.startsWith("tmux") && session === pid &&
    environmentOf(pid).includes(`${SERVER_MARKER}=1`);
}

/** One of our own that is exiting has lost the environment that tells it from a daemon. */
function isExiting(pid: number): boolean {
  return hasProc() && (processInfo(pid)?.isExiting ?? true);
}

/** A container may have a terminal of its own at the same path, and so with the same marks. */
function seesAnotherFolder(pid: number, folder: string): boolean {
  const [ours, theirs] = [folder, `/proc/${pid}/root${folder}`].map((path) =>
    hasProc() ? attempt(() => Deno.statSync(path)) : undefined
  );
  return Boolean(ours && theirs && (ours.dev !== theirs.dev || ours.ino !== theirs.ino));
}

/**
 * The chosen processes, their descendants, and all in their sessions. A session can only be
 * inherited, so these all come from whoever began it. The chosen must be in no outsider's session.
 */
function withRelatives(
  processes: ProcessInfo[],
  chosen: (process: ProcessInfo) => boolean,
): Set<ProcessInfo> {
  const found = new Set(processes.filter(chosen));
  for (const { pid, session } of found) {
    for (const other of processes) {
      if (other.parent === pid || session > 1 && other.session === session) found.add(other);
    }
  }
  return found;
}

/** What dead terminals have left running, whether or not it has detached itself. */
export function leftBehind(terminals: Membership[]): Survivor[] {
  if (terminals.length === 0) return [];
  const census = new Census(terminals);
  const { members, daemons } = census.take();
  return [...members, ...daemons].flatMap((process) => {
    const daemonOf = census.originOf(process);
    return daemonOf ? { pid: process.pid, name: process.name, daemonOf } : [];
  });
}

/** Whether anything runs in the terminal besides its foreground job and the shells above that. */
export function hasBackgroundJob(terminal: Membership): boolean {
  const { members, daemons } = new Census([terminal]).take();
  const pane = members.find(({ pid }) => pid === terminal.state.processes.pane.pid);
  const front = new Set(members.filter(({ group }) => group === pane?.foreground));
  for (const { parent } of front) {
    const above = members.find(({ pid }) => pid === parent);
    if (above) front.add(above);
  }
  // If the pane can't be seen from here, a job can't be ruled out.
  return !pane || daemons.length > 0 || members.some((member) => !front.has(member));
}
