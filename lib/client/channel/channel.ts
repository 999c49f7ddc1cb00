import { requireSockets } from "../connect/confinement.ts";
import { PairmuxError } from "../../system/errors.ts";
import { after, Changes, Deadline, poll, within } from "../../system/time.ts";
import { watchFolder } from "../../system/watch.ts";
import type { Home } from "../connect/home.ts";
import { holdChannels, joinChannels, watchChannels } from "../../tmux/channel_server.ts";
import { runTmux, tmuxFault } from "../../tmux/client.ts";
import {
  metExitingServer,
  publish,
  serverIsStopped,
  serverIsUp,
  shellWords,
  tmuxCommand,
} from "../../tmux/server.ts";
import { Ledger } from "./ledger.ts";
import relay from "./relay.sh" with { type: "text" };

const TMUX_PATIENCE_MS = 3000;

/** A wait that is in place: no signal from now on can be missed. */
export interface ArmedWait {
  result(signal: AbortSignal): Promise<"signalled" | "server-lost">;
  close(): Promise<void>;
}

/** A tmux wait-for channel, without the traps of using one directly. */
export class Channel {
  readonly #ledger: Ledger;

  constructor(readonly home: Home, readonly name: string) {
    home.create();
    this.#ledger = new Ledger(home.folder, name);
  }

  async signal(signal: AbortSignal): Promise<void> {
    const before = this.#ledger.signals;
    await this.#withRelay(signal, async (signal) => {
      await this.#tmux([["wait-for", "-S", this.name]], signal);
      await this.#untilArmed(signal);
    });
    if (this.#ledger.signals === before) this.#ledger.record();
  }

  /** Forgets a remembered signal. */
  async drain(signal: AbortSignal): Promise<void> {
    await this.#withRelay(signal, () => Promise.resolve());
    await this.#ledger.take(signal);
  }

  /** @param deadline A slow server may take until the signal aborts, and a stopped one until this. */
  async arm(signal: AbortSignal, deadline = Infinity): Promise<ArmedWait> {
    const patience = new Deadline(Infinity, signal);
    const cancel = after(deadline - Date.now(), () => serverIsStopped(this.home) && patience.end());
    try {
      return await this.#arm(patience.signal);
    } catch (error) {
      throw patience.signal.aborted && !signal.aborted ? noAnswer() : error;
    } finally {
      cancel();
      patience.release();
    }
  }

  async #arm(signal: AbortSignal): Promise<ArmedWait> {
    await requireSockets();
    const ledger = this.#ledger;
    const seen = ledger.signals;
    const { remembers } = ledger;
    const hold = await holdChannels(this.home, signal);
    let lost = false;
    try {
      await joinChannels(this.home, { signal });
      await this.#untilArmed(signal).catch((error) => {
        if (!metExitingServer(error)) throw error;
        lost = true;
      });
    } catch (error) {
      hold.close();
      throw error;
    }
    const changes = new Changes();
    const server = await watchChannels(this.home);
    const hasGone = server.lost.then(() => (lost = true, changes.notify()));
    const stopWatching = watchFolder(ledger.folder, () => changes.notify());
    return {
      async result(signal): Promise<"signalled" | "server-lost"> {
        // Of several waiters that find the same remembered signal, one gets it.
        if (remembers && await ledger.take(signal)) return "signalled";
        await changes.until(() => ledger.signals > seen || lost, Infinity, signal);
        if (ledger.signals <= seen) return "server-lost";
        await ledger.take(signal);
        return "signalled";
      },
      close(): Promise<void> {
        stopWatching();
        server.close();
        hold.close();
        return hasGone;
      },
    };
  }

  /** Does the work once the relay has caught up. With no server there is nothing to do. */
  async #withRelay(
    parent: AbortSignal,
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    await requireSockets();
    const done = await within(TMUX_PATIENCE_MS, async (signal) => {
      try {
        if (await serverIsUp(this.home, signal)) {
          const hold = await holdChannels(this.home, signal);
          await this.#untilArmed(signal).then(() => work(signal)).finally(() => hold.close());
        }
      } catch (error) {
        if (!metExitingServer(error)) throw error;
      }
      return true;
    }, parent);
    if (!done) throw noAnswer();
  }

  /** Waits until the relay is waiting, by when it has recorded every earlier signal. */
  async #untilArmed(signal: AbortSignal): Promise<void> {
    await poll(async () => {
      const relay = `#{@relay-${this.name}}`;
      const shown = await this.#tmux([
        // First, or it could show a relay that began while `if` ran, which would pass for dead.
        ["display", "-p", `#{?#{@kept},kept,unkept} ${relay}`],
        // The server looks for the relay, as that pid means nothing in another PID namespace.
        ["if", `set -- ${relay}; kill -0 "$1" 2>/dev/null`, "display -p alive"],
      ], signal);
      const [, kept, pid = "", doing, alive] = /^(\w+) (\d*) ?(\w*)(\nalive)?/.exec(shown) ?? [];
      if (kept !== "kept") await joinChannels(this.home, { signal });
      else if (alive) return doing === "waiting";
      else await this.#startRelay(pid, signal);
      return false;
    }, { signal, min: 1 });
  }

  /** @param after The pid of a relay that was killed, if there was one. */
  async #startRelay(after: string, signal: AbortSignal): Promise<void> {
    const script = publish(`${this.home.runDir}/relay`, relay);
    const rest = [this.name, this.#ledger.signalsFile, ...tmuxCommand(this.home)];
    const start = `exec /bin/sh ${shellWords([script])} #{pid} ${shellWords(rest)} >/dev/null 2>&1`;
    // `set -o` fails if a rival got there first, and the list stops with it.
    const claim = `@successor-${after}-${this.name}`;
    await this.#tmux([["set", "-so", claim, "1"], ["run-shell", "-b", start]], signal)
      .catch((error) => tmuxFault(error) === "option-already-set" || Promise.reject(error));
  }

  #tmux(commands: string[][], signal: AbortSignal): Promise<string> {
    return runTmux(tmuxCommand(this.home), commands, signal);
  }
}

function noAnswer(): PairmuxError {
  return new PairmuxError("E_TMUX", "the tmux server does not answer", { command: "doctor" });
}
