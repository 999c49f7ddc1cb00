import { PairmuxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import { randomId } from "../../system/text.ts";
import { abortable, sleep, within } from "../../system/time.ts";
import { commandList, serverEnvironment } from "../../tmux/client.ts";
import { findServer, type ServerPlace, startingCommand } from "../../tmux/server.ts";
import { TextLineStream } from "../../vendor/streams.js";

const MOST_TRIES = 20;
const RELEASE_MS = 300;

export function serverIsStopped(place: ServerPlace): boolean {
  return /t/i.test(findServer(place)?.state ?? "");
}

/**
 * Keeps the tmux server running, and tells when it is lost. It is a client that opens a session,
 * reads its stdin to the end and closes the session, so a waiter that is killed leaves nothing
 * behind. A control client would be simpler, but crashes tmux 3.3a if it connects just as another
 * session comes or goes.
 */
export class ServerHold {
  readonly lost: Promise<unknown>;
  readonly #client: Deno.ChildProcess;
  readonly #lines: ReadableStreamDefaultReader<string>;

  private constructor([program, ...args]: string[]) {
    const session = `~hold-${randomId(8)}`;
    // The session ends with this process. Otherwise it would stay for ever if the client were
    // killed too.
    const whileWeLive = `while kill -0 ${Deno.pid} && PATH=$PATH:/usr/bin:/bin sleep 3; do :; done`;
    const commands = [
      ["new-session", "-d", "-s", session, whileWeLive],
      ["display", "-p", "holding"],
      ["load-buffer", "-"],
      ["kill-window", "-t", `=${session}:`],
    ];
    this.#client = new Deno.Command(program!, {
      args: [...args, ...commandList(commands)],
      cwd: "/",
      env: serverEnvironment(),
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    this.#lines = this.#client.stdout.pipeThrough(new TextDecoderStream())
      .pipeThrough(new TextLineStream()).getReader();
    this.lost = this.#client.status;
  }

  static async take(place: ServerPlace, signal: AbortSignal): Promise<ServerHold> {
    // A server that is just exiting turns a client away.
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const hold = new ServerHold(await startingCommand(place, signal));
      const isConfirmed = await abortable(hold.#confirm(), signal).catch(() => false);
      if (isConfirmed) return hold;
      // A stopped server has no session to close, and waiting for its client would only delay the
      // reply.
      await hold.release(signal.aborted && serverIsStopped(place) ? 0 : RELEASE_MS);
      await sleep(20, signal);
    }
    throw new PairmuxError("E_TMUX", "cannot start the tmux server", { command: "doctor" });
  }

  async release(patienceMs = RELEASE_MS): Promise<void> {
    await this.#client.stdin.close().catch(() => {});
    if (!await within(patienceMs, (signal) => abortable(this.lost, signal))) {
      attempt(() => this.#client.kill("SIGKILL"));
    }
    await Promise.allSettled([this.lost, this.#lines.cancel()]);
  }

  async #confirm(): Promise<boolean> {
    while (true) {
      const { done, value } = await this.#lines.read();
      if (done || value === "holding") return !done;
    }
  }
}
