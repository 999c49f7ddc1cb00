import { variable } from "../../system/environment.ts";
import { attempt, findProgram, listFolder } from "../../system/files.ts";
import { runProgram } from "../../system/subprocess.ts";
import { abortable, within } from "../../system/time.ts";
import type { Home } from "../connect/home.ts";
import { runTmux } from "../../tmux/client.ts";
import { serverHasClients } from "../../tmux/pane.ts";
import { type ServerPlace, tmuxCommand } from "../../tmux/server.ts";

const PATIENCE_MS = 500;

/**
 * Rings attached clients and notifies the desktop, as far as either can be done. The message holds
 * only terminals' names, which need no escaping: what a program printed has no place in an argv.
 */
export async function notify(home: Home, terminals: string[]): Promise<void> {
  const names = terminals.join(", ");
  const message = `An agent is waiting for you${names && ` in ${names}`}`;
  const runDirs = attempt(() => listFolder(home.runDir).map((id) => `${home.runDir}/${id}`)) ?? [];
  const servers = [home, ...runDirs.map((runDir) => ({ runDir }))].filter(serverHasClients);
  await within(PATIENCE_MS, (signal) =>
    Promise.allSettled([
      ...servers.map((server) => ring(server, message, signal)),
      notifyDesktop(message, signal),
    ]));
}

async function ring(server: ServerPlace, message: string, signal: AbortSignal): Promise<void> {
  const tmux = tmuxCommand(server);
  const ttys = await runTmux(tmux, [["list-clients", "-F", "#{client_tty}"]], signal);
  const show = (...target: string[]): Promise<string> =>
    runTmux(tmux, [["display", "-d", "5000", ...target, message]], signal);
  await Promise.allSettled(
    ttys.split("\n").filter((tty) => tty.startsWith("/dev/")).flatMap((tty) => [
      // tmux 3.2 can't be told which client, and picks the one that was used last.
      show("-c", tty).catch(() => show()),
      // In a child, which can't take a tty for its own: we may lead a session that has none.
      runProgram(["/bin/sh", "-c", 'printf "\\007" >"$0"', tty], { signal }),
    ]),
  );
}

async function notifyDesktop(message: string, signal: AbortSignal): Promise<void> {
  const path = variable("PATH");
  const notifySend = findProgram("notify-send", path);
  const program = notifySend ?? findProgram("osascript", path);
  if (!program) return;
  const args = notifySend
    ? ["pairmux", message]
    : ["-e", `display notification "${message}" with title "pairmux"`];
  const silent = { stdin: "null", stdout: "null", stderr: "null" } as const;
  const child = new Deno.Command(program, { args, cwd: "/", ...silent }).spawn();
  // A slow desktop is left to finish: the wait goes on, and the person is still told.
  await abortable(child.status, signal).finally(() => child.unref());
}
