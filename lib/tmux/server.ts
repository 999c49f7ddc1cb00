import { messageOf, PairmuxError } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { allProcesses, argumentsOf, type ProcessInfo, signalProcess } from "../system/processes.ts";
import { randomId } from "../system/text.ts";
import { poll, within } from "../system/time.ts";
import { findTmux, requireTmuxVersion, tmuxFault } from "./client.ts";
import configuration from "./server.conf" with { type: "text" };

/** The folder that holds a server's socket, and so picks the server. */
export interface ServerPlace {
  runDir: string;
}

const REPAIR_MS = 1000;

function socketOf({ runDir }: ServerPlace): string {
  return `${runDir}/tmux`;
}

/** The command line that reaches our server, and never starts one. */
export function tmuxCommand(place: ServerPlace, program = findTmux()): string[] {
  return [program, "-u", "-N", "-S", socketOf(place)];
}

/** Our server's process, found without its socket. */
export function findServer(place: ServerPlace): ProcessInfo | undefined {
  return allProcesses().find(({ pid, name }) =>
    name === "tmux: server" && argumentsOf(pid).includes(socketOf(place))
  );
}

/** Whether our server is running. If its socket was deleted, it is told to make it again. */
export async function serverIsUp(place: ServerPlace, signal: AbortSignal): Promise<boolean> {
  const socket = socketOf(place);
  let refusal: unknown;
  const answers = (): Promise<boolean> =>
    Deno.connect({ transport: "unix", path: socket }).then(
      (connection) => (connection.close(), true),
      (error) => (refusal = error, false),
    );
  if (await answers()) return true;
  const server = findServer(place);
  if (!server) return false;
  // One that is only starting or stopping needs no help, and must not be sent the signal.
  const settled = (ms: number): Promise<"up" | "down" | undefined> =>
    within(
      ms,
      (signal) =>
        poll(async () => await answers() ? "up" : !findServer(place) && "down", { signal }),
      signal,
    );
  const outcome = await settled(REPAIR_MS / 10) ??
    (signalProcess(server, "SIGUSR1"), await settled(REPAIR_MS));
  if (outcome) return outcome === "up";
  throw new PairmuxError(
    "E_TMUX",
    `the tmux server (pid ${server.pid}) is running but ${socket} fails: ${messageOf(refusal)}`,
    { command: "doctor" },
  );
}

/** The command line that reaches our server, and starts it if need be. */
export async function startingCommand(place: ServerPlace, signal: AbortSignal): Promise<string[]> {
  const program = findTmux();
  if (!await serverIsUp(place, signal)) await requireTmuxVersion(program, signal);
  const file = publish(`${place.runDir}/tmux.conf`, configuration);
  return [program, "-u", "-S", socketOf(place), "-f", file];
}

/** Writes a file that others may be reading at that moment, unless it is up to date. */
export function publish(path: string, text: string): string {
  try {
    if (Deno.readTextFileSync(path) === text) return path;
  } catch {
    // It is written below.
  }
  const draft = `${path}.${randomId(6)}`;
  writePrivate(draft, text);
  Deno.renameSync(draft, path);
  return path;
}

/** The server exits with its last session, and a client that arrives just then is turned away. */
export function metExitingServer(error: unknown): boolean {
  return tmuxFault(error) === "no-server";
}
