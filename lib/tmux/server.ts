/** Each terminal has a tmux server of its own, and each set of terminals has one for channels. */
import { quote } from "../shell/quote.ts";
import { inheritedDescriptors } from "../system/descriptors.ts";
import { variable } from "../system/environment.ts";
import { messageOf, PairmuxError } from "../system/errors.ts";
import { findProgram, writePrivate } from "../system/files.ts";
import { allProcesses, argumentsOf, type ProcessInfo, signalProcess } from "../system/processes.ts";
import { randomId } from "../system/text.ts";
import { poll, within } from "../system/time.ts";
import { findTmux, requireTmuxVersion, runTmux, tmuxFault } from "./client.ts";

/** The folder that holds a server's socket, and so picks the server. */
export interface ServerPlace {
  runDir: string;
}

const REPAIR_MS = 1000;

export function socketOf({ runDir }: ServerPlace): string {
  return `${runDir}/tmux`;
}

/** The command line that reaches a server, and never starts one. */
export function tmuxCommand(place: ServerPlace, program = findTmux()): string[] {
  return [program, "-u", "-N", "-S", socketOf(place)];
}

/** A server's process, found without its socket. It keeps the arguments of the client that began it. */
export function findServer(place: ServerPlace): ProcessInfo | undefined {
  return allProcesses().find(({ pid, name, session }) =>
    name.startsWith("tmux") && name !== "tmux: client" && session === pid &&
    argumentsOf(pid).join(" ").includes(` -S ${socketOf(place)} -f `)
  );
}

export function serverIsStopped(place: ServerPlace): boolean {
  return /t/i.test(findServer(place)?.state ?? "");
}

/** A connection that says nothing, which tmux keeps open for as long as it runs. */
export function connectTo(place: ServerPlace): Promise<Deno.Conn> {
  return Deno.connect({ transport: "unix", path: socketOf(place) });
}

/** Whether a server's socket takes connections. A stopped server's does. */
export function serverListens(place: ServerPlace): Promise<boolean> {
  return connectTo(place).then((connection) => (connection.close(), true), () => false);
}

/** Whether a server is running. If its socket was deleted, it is told to make it again. */
export async function serverIsUp(place: ServerPlace, signal: AbortSignal): Promise<boolean> {
  if (await serverListens(place)) return true;
  const server = findServer(place);
  if (!server) return false;
  // One that is only starting or stopping needs no help, and must not be sent the signal.
  const settled = (ms: number): Promise<"up" | "down" | undefined> =>
    within(
      ms,
      (signal) =>
        poll(async () => await serverListens(place) ? "up" : !findServer(place) && "down", {
          signal,
        }),
      signal,
    );
  const outcome = await settled(REPAIR_MS / 10) ??
    (signalProcess(server, "SIGUSR1"), await settled(REPAIR_MS));
  if (outcome) return outcome === "up";
  const refusal = await connectTo(place).then((connection) => connection.close(), messageOf);
  if (!refusal) return true;
  throw new PairmuxError(
    "E_TMUX",
    `the tmux server (pid ${server.pid}) is running but ${socketOf(place)} fails: ${refusal}`,
    { command: "doctor" },
  );
}

interface Start {
  /** The file that a new server reads first. */
  configuration: string;
  commands: string[][];
  program?: string;
  /** More for a new server's environment. */
  variables?: Record<string, string>;
  signal: AbortSignal;
}

/** Runs commands on a server, which is started if need be. */
export async function runStarting(
  place: ServerPlace,
  { configuration, commands, program = findTmux(), variables, signal }: Start,
): Promise<string> {
  // A tmux older than 3.2 refuses -T, which saves asking each time for its version.
  const tmux = [program, "-u", "-T", "256", "-S", socketOf(place), "-f", configuration];
  try {
    return await runTmux(withoutDescriptors(tmux), commands, signal, variables);
  } catch (error) {
    if (!signal.aborted) await requireTmuxVersion(program, signal);
    throw error;
  }
}

/**
 * A server would keep our caller's descriptors open for life, and with them its pipes and locks.
 * Deno can't close those, so a shell does. dash can't name one above 9.
 */
function withoutDescriptors(command: string[]): string[] {
  const inherited = inheritedDescriptors();
  if (inherited.length === 0) return command;
  const bash = inherited.some((fd) => fd > 9) &&
    findProgram("bash", `/bin:/usr/bin:${variable("PATH")}`);
  const closings = inherited.filter((fd) => bash || fd <= 9).map((fd) => `${fd}>&-`);
  return [bash || "/bin/sh", "-c", `exec ${closings.join(" ")}; exec "$@"`, "sh", ...command];
}

/** Words as a shell line, for a tmux command that expands formats. */
export function shellWords(words: string[]): string {
  return words.map(quote).join(" ").replaceAll("#", "##");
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

/** There is no server, or it is exiting and has turned the client away. */
export function metExitingServer(error: unknown): boolean {
  return tmuxFault(error) === "no-server";
}
