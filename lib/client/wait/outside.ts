/** Conditions that need no terminal: ports, URLs, files, probes and channels. */
import type { ArmedWait } from "../channel/channel.ts";
import type { Args } from "../../flags/table.ts";
import type { ReadyBefore } from "../../protocol/state.ts";
import { badArgs } from "../../system/errors.ts";
import { KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import { Changes, sleep, within } from "../../system/time.ts";
import type { Home } from "../connect/home.ts";
import { probe } from "./probe.ts";
import { fileReadiness, httpReadiness, portReadiness, type Readiness } from "./readiness.ts";
import type { Outcome } from "./scope.ts";

const PROBE_INTERVAL_MS = 200;
const SAMPLE_BEFORE_MS = 1000;
const POLL_MS = { min: 10, max: 250 };

export class Outside {
  /** What was ready before the input went in. */
  held: ReadyBefore = {};
  readonly #things: Readiness[];
  readonly #deadline: number;
  #channel: ArmedWait | undefined;

  constructor(readonly args: Args) {
    const { port, http, file } = args;
    this.#deadline = Date.now() + (args.timeout ?? Infinity);
    if (args.probe !== undefined && (!args.probe.trim() || byteLength(args.probe) > 64 * KIB)) {
      throw badArgs("--probe needs a command, of at most 64 KiB");
    }
    if ([args.probe, file].some((text) => text?.includes("\0"))) {
      throw badArgs("neither --probe nor --file can hold a NUL");
    }
    this.#things = [
      port && portReadiness(port),
      http && httpReadiness(http),
      file && fileReadiness(file),
    ]
      .filter((thing) => typeof thing === "object");
  }

  get heldBefore(): boolean {
    return this.#things.some(({ key }) => key in this.held);
  }

  async arm(home: Home, signal: AbortSignal): Promise<void> {
    if (!this.args.channel) return;
    const { Channel } = await import("../channel/channel.ts");
    this.#channel = await new Channel(home, this.args.channel).arm(signal, this.#deadline);
  }

  /** Notes what is ready already, so that it isn't taken for the work of the input to come. */
  async sampleBefore(signal?: AbortSignal): Promise<ReadyBefore> {
    await Promise.all(this.#things.map(async ({ key, sample }) => {
      const fingerprint = await within(SAMPLE_BEFORE_MS, sample, signal);
      if (fingerprint !== undefined) this.held[key] = fingerprint;
    }));
    return this.held;
  }

  /** @param succeeded Whether the watched command has, after which nothing counts as stale. */
  contenders(succeeded: () => boolean): ((signal: AbortSignal) => Promise<Outcome>)[] {
    const { probe: command, interval } = this.args;
    const contenders = this.#things.map((thing) => (signal: AbortSignal) =>
      this.#untilReady(thing, { succeeded, signal })
    );
    if (command) {
      contenders.push(async (signal) => {
        while (!await probe(command, signal)) await sleep(interval ?? PROBE_INTERVAL_MS, signal);
        return { status: "ready" };
      });
    }
    const channel = this.#channel;
    if (channel) contenders.push(async (signal) => ({ status: await channel.result(signal) }));
    return contenders;
  }

  async #untilReady(
    { key, sample, watch }: Readiness,
    { succeeded, signal }: { succeeded: () => boolean; signal: AbortSignal },
  ): Promise<Outcome> {
    const started = Date.now();
    const hints = new Changes();
    let stale: string | undefined = this.held[key];
    let stopWatching: (() => void) | undefined;
    try {
      while (true) {
        const trusted = succeeded();
        const fingerprint = await sample(signal);
        if (fingerprint === undefined) stale = undefined;
        else if (fingerprint !== stale || trusted) return { status: "ready" };
        stopWatching ??= watch?.(() => hints.notify());
        const backOff = Math.min(POLL_MS.max, Math.max(POLL_MS.min, (Date.now() - started) / 10));
        await hints.next(signal, this.args.interval || backOff);
      }
    } finally {
      stopWatching?.();
    }
  }

  async close(): Promise<void> {
    await this.#channel?.close();
  }
}
