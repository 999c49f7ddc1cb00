/** Reaches a terminal's pane through tmux. */
import { attempt, sizeOf } from "../system/files.ts";
import { within } from "../system/time.ts";
import { dirname } from "../vendor/path.js";
import { findTmux, runTmux } from "./client.ts";
import {
  connectTo,
  metExitingServer,
  serverIsUp,
  serverListens,
  type ServerPlace,
  socketOf,
  tmuxCommand,
} from "./server.ts";

/** One opening of a terminal. Its server's socket is in its run dir. */
export interface Opening {
  id: string;
  runDir: string;
}

export interface FoundPane {
  /** The command line that reaches its server. */
  tmux: string[];
  target: string;
  tty: string;
  /** A recorder, or the script that restarts one, still reads it. */
  isPiped: boolean;
}

/** The first pane of a terminal's own server. */
export const OWN_PANE = "%0";

const CLOSE_PATIENCE_MS = 500;

/** The server in the folder above a run dir. It holds channels, and version 0.1.0's terminals. */
export function sharedServer({ runDir }: ServerPlace): ServerPlace {
  return { runDir: dirname(runDir) };
}

/** Whether anyone is attached, which tmux shows by making its socket executable. */
export function serverHasClients(place: ServerPlace): boolean {
  return Boolean((attempt(() => Deno.statSync(socketOf(place)).mode) ?? 0) & 0o100);
}

/** Whether anyone may be attached to a terminal. It costs no process. */
export function hasClients(opening: Opening): boolean {
  return serverHasClients(opening) || serverHasClients(sharedServer(opening));
}

/** Where a terminal's pane may be. */
function serversFor(opening: Opening): ServerPlace[] {
  return sizeOf(`${opening.runDir}/tmux.conf`) ? [opening] : [opening, sharedServer(opening)];
}

/** Finds a pane by the script that it was started with: a name or a pid could be another's by now. */
export async function findPane(
  opening: Opening,
  { signal, program, repair }: { signal: AbortSignal; program?: string; repair?: boolean },
): Promise<FoundPane | undefined> {
  if (!opening.id) return undefined;
  const format = "#{pane_id} #{pane_tty} #{pane_pipe} #{pane_start_command}";
  for (const place of serversFor(opening)) {
    if (!await (repair ? serverIsUp(place, signal) : serverListens(place))) continue;
    const tmux = tmuxCommand(place, program ?? findTmux());
    const rows = await runTmux(tmux, [["list-panes", "-aF", format]], signal).catch(async (error) =>
      // A server with no session has no panes to list, and says so as an error.
      /no current target/.test(error.message) ||
        metExitingServer(error) && !await serverListens(place)
        ? ""
        : Promise.reject(error)
    );
    const row = rows.split("\n").find((row) => row.includes(`/${opening.id}/launch`));
    const [target, tty = "", piped] = row?.split(" ") ?? [];
    if (target) return { tmux, target, tty, isPiped: piped === "1" };
  }
  return undefined;
}

/** Whether anything reads a terminal's pane. It throws if the server's socket is out of reach. */
export async function isPiped(opening: Opening, signal: AbortSignal): Promise<boolean> {
  const pane = await findPane(opening, { signal });
  if (pane) return pane.isPiped;
  await connectTo(serversFor(opening).at(-1)!).then(
    (connection) => connection.close(),
    (error) => error instanceof Deno.errors.ConnectionRefused || Promise.reject(error),
  );
  return false;
}

/** Hangs a terminal up, and says whether it did. A tmux that is stopped or missing is passed over. */
export async function closePane(opening: Opening): Promise<boolean> {
  return await within(CLOSE_PATIENCE_MS, async (signal) => {
    const pane = await findPane(opening, { signal });
    // Abbreviated, because version 0.1.0 has the full name aliased to a refusal.
    if (pane) await runTmux(pane.tmux, [["kill-sess", "-t", pane.target]], signal);
    return pane !== undefined;
  }).catch(() => false) ?? false;
}

/** Runs commands on the pane of a terminal's own server. */
export async function runOnPane(
  { tmux, runDir }: { tmux: string[]; runDir: string },
  onPane: string[][],
  signal: AbortSignal,
): Promise<string> {
  const commands = onPane.map(([name, ...args]) => [name!, "-t", OWN_PANE, ...args]);
  try {
    return await runTmux(tmux, commands, signal);
  } catch (error) {
    // Asking whether the server is up also mends a socket that was deleted.
    if (!metExitingServer(error) || !await serverIsUp({ runDir }, signal)) throw error;
    return await runTmux(tmux, commands, signal);
  }
}
