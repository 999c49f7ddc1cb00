/**
 * The server that `$TMUX` names in terminals, so that `tmux wait-for` works between them. It has no
 * session for a stray command to end. `keeper.sh` keeps it running while anyone holds it.
 */
import { variable } from "../system/environment.ts";
import { attempt, findProgram, sizeOf } from "../system/files.ts";
import { runProgram } from "../system/subprocess.ts";
import { sleep, within } from "../system/time.ts";
import configuration from "./channels.conf" with { type: "text" };
import { findTmux, tmuxFault } from "./client.ts";
import keeper from "./keeper.sh" with { type: "text" };
import {
  connectTo,
  metExitingServer,
  publish,
  runStarting,
  serverIsUp,
  serverListens,
  type ServerPlace,
  shellWords,
  socketOf,
  tmuxCommand,
} from "./server.ts";

/** A server that keeps turning us away is not just exiting: it is of another version. */
const MOST_REFUSALS = 20;
const JOIN_PATIENCE_MS = 3000;
const REVIVAL_MS = { first: 100, last: 60_000 };

/** Every spelling that tmux takes for the one command that would wake all plain waiters. */
const REFUSALS = ["kill-ser", "kill-serv", "kill-serve", "kill-server"].map((name, index) => [
  ...["set", "-s", `command-alias[${110 + index}]`, `${name}=refused-in-pairmux-use-pairmux-kill`],
]);

export function holdFile({ runDir }: ServerPlace): string {
  return `${runDir}/hold`;
}

/** The value of `$TMUX`. tmux reads only the socket from it. */
export function tmuxVariable(place: ServerPlace): string {
  return `${socketOf(place)},0,0`;
}

/** Keeps the server from exiting until the file is closed. `joinChannels` makes sure that it runs. */
export async function holdChannels(place: ServerPlace, signal: AbortSignal): Promise<Deno.FsFile> {
  const path = holdFile(place);
  if (!attempt(() => Deno.lstatSync(path))) {
    const mkfifo = findProgram("mkfifo", `/usr/bin:/bin:${variable("PATH")}`) ?? "mkfifo";
    // It fails if a rival has just made it, which is as good.
    await runProgram([mkfifo, "-m", "600", path], { signal, env: {} });
  }
  return Deno.openSync(path, { read: true, write: true });
}

/** Whether a holder can do without `joinChannels`, which costs a process. */
export async function channelsAreKept(place: ServerPlace): Promise<boolean> {
  return sizeOf(`${holdFile(place)}-kept`) > 0 && await serverListens(place);
}

/** Starts the server and its keeper, or tells them of a new holder. The caller must be one. */
export async function joinChannels(
  place: ServerPlace,
  { signal, program = findTmux() }: { signal: AbortSignal; program?: string },
): Promise<void> {
  // A second server must not be started beside one whose socket was deleted.
  if (!attempt(() => Deno.lstatSync(socketOf(place)))) await serverIsUp(place, signal);
  const script = shellWords([publish(`${place.runDir}/keeper`, keeper)]);
  const keep = `exec /bin/sh ${script} #{pid} ${shellWords([holdFile(place)])} ` +
    `'#{@channels-only}' ${shellWords(tmuxCommand(place, program))} 2>/dev/null`;
  const start = {
    configuration: publish(`${place.runDir}/channels.conf`, configuration),
    commands: [
      ["start-server"],
      ["set", "-s", "exit-empty", "off"],
      ["set", "-s", "@joined", "1"],
      // This fails if there is a keeper already, and the list stops with it.
      ["set", "-so", "@kept", "1"],
      ["set", "-su", "@joined"],
      ...REFUSALS,
      ["run-shell", "-b", keep],
    ],
    program,
    signal,
  };
  for (let refusals = 0;; await sleep(20, signal)) {
    try {
      return void await runStarting(place, start);
    } catch (error) {
      if (tmuxFault(error) === "option-already-set") return;
      if (!metExitingServer(error) || ++refusals > MOST_REFUSALS) throw error;
    }
  }
}

/** Tells when the server is lost: it then closes its connections, or asks them to leave. */
export async function watchChannels(
  place: ServerPlace,
): Promise<{ lost: Promise<void>; close(): void }> {
  const connection = await connectTo(place).catch(() => undefined);
  const close = (): void => attempt(() => connection?.close());
  const reading = connection?.read(new Uint8Array(64)) ?? Promise.resolve(null);
  return { lost: reading.then(close, close), close };
}

/**
 * Starts the server again whenever it is lost, for as long as this process lives. It dies with the
 * sandbox or container of whoever started it, and must not take other terminals' channels along.
 */
export async function keepChannels(place: ServerPlace, program: string): Promise<never> {
  let hold: Deno.FsFile | undefined;
  for (let pause = REVIVAL_MS.first;; pause = Math.min(2 * pause, REVIVAL_MS.last)) {
    // Spread out, so that one recorder revives it and the others find it running.
    await sleep(pause * (1 + Math.random()));
    const since = Date.now();
    await (await watchChannels(place)).lost;
    if (Date.now() - since > REVIVAL_MS.first) {
      pause = REVIVAL_MS.first / 2;
      continue;
    }
    // With the run dir deleted, the terminal itself is about to be hung up or repaired.
    if (!attempt(() => Deno.statSync(place.runDir))) continue;
    await within(JOIN_PATIENCE_MS, async (signal) => {
      const earlier = hold;
      hold = await holdChannels(place, signal);
      earlier?.close();
      await joinChannels(place, { signal, program });
    }).catch(() => {});
  }
}
