import type { TerminalState } from "../../protocol/state.ts";
import {
  allProcesses,
  environmentOf,
  type ProcessInfo,
  readProc,
  withDescendants,
} from "../../system/processes.ts";
import { SERVER_MARKER } from "../../tmux/client.ts";
import { fingerprint } from "../connect/terminal_key.ts";

/** A file-lock limit that identifies a terminal's processes. It is too high to limit anything. */
export function markerFor(folder: string): number {
  return 2 ** 52 + fingerprint(folder);
}

export interface Membership {
  folder: string;
  state: TerminalState;
}

/**
 * Every process that these terminals started. A daemon leaves the session and the family, and may
 * clear or overwrite its environment, so it is also known by a limit that it inherits. No test
 * here rests on a pid alone, which could have been reused.
 *
 * @param nonMembers Filled in, so that a repeated search need not read those processes again.
 */
export function membersOf(terminals: Membership[], nonMembers = new Set<string>()): ProcessInfo[] {
  const processes = allProcesses();
  const sessions = new Set(
    terminals.map(({ state }) => state.processes.pane).filter(({ pid, started }) =>
      processes.some((process) => process.pid === pid && process.started === started)
    ).map(({ pid }) => pid),
  );
  const markers = new Set(terminals.map(({ folder }) => String(markerFor(folder))));
  const variables = new Set(terminals.map(({ folder }) => `PAIRMUX_INSIDE=${folder}`));
  const hasMarker = (pid: number): boolean => {
    const limit = /^Max file locks +(\d+)/m.exec(readProc(`${pid}/limits`) ?? "")?.[1] ?? "";
    const environment = environmentOf(pid);
    if (environment.includes(`${SERVER_MARKER}=1`)) return false;
    return markers.has(limit) || environment.some((entry) => variables.has(entry));
  };
  return withDescendants(processes, ({ pid, session, started }) => {
    const key = `${pid}:${started}`;
    if (sessions.has(session) || !nonMembers.has(key) && hasMarker(pid)) return true;
    nonMembers.add(key);
    return false;
  }).filter(({ pid }) => pid !== Deno.pid);
}

/** Whether anything runs in the terminal besides its foreground job and the shells above that. */
export function hasBackgroundJob(terminal: Membership): boolean {
  const members = membersOf([terminal]);
  const pane = members.find(({ pid }) => pid === terminal.state.processes.pane.pid);
  const front = new Set(members.filter(({ group }) => group === pane?.foreground));
  for (const { parent } of front) {
    const above = members.find(({ pid }) => pid === parent);
    if (above) front.add(above);
  }
  // With no /proc to look in, a job can't be ruled out.
  return !pane || members.some((member) => !front.has(member));
}
