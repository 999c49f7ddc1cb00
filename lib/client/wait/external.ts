/** Conditions that need no terminal: ports, URLs, files, probes and channels. */
import type { ArmedWait } from "../channel/channel.ts";
import type { ReadyBefore } from "../../protocol/state.ts";
import { badArgs } from "../../system/errors.ts";
import { KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import { Changes, sleep, within } from "../../system/time.ts";
import type { Home } from "../connect/home.ts";
import type { WaitOptions } from "./options.ts";
import { probe } from "./probe.ts";
import {
  fileReadiness,
  httpReadiness,
  NO_ANSWER,
  portReadiness,
  type Readiness,
} from "./readiness.ts";
import type { CheckResult } from "./check.ts";

const PROBE_INTERVAL_MS = 200;
const SAMPLE_BEFORE_MS = 1000;
const POLL_MS = { min: 10, max: 250 };

export class ExternalConditions {
  /** What was ready before the input went in. */
  readyBefore: ReadyBefore = {};
  /** Set while every answer to `--http` has been a 5xx: the latest, and when the first came. */
  serverError?: { status: number; since: number };
  readonly #targets: Readiness[];
  readonly #deadline: number;
  /** Why each condition did not hold when it was last tried, by its flag. */
  readonly #failures = new Map<string, string>();
  #channel: ArmedWait | undefined;

  constructor(readonly options: WaitOptions) {
    const { port, http, file } = options;
    this.#deadline = Date.now() + options.timeout;
    if (
      options.probe !== undefined && (!options.probe.trim() || byteLength(options.probe) > 64 * KIB)
    ) {
      throw badArgs("--probe needs a command, of at most 64 KiB");
    }
    if ([options.probe, file].some((text) => text?.includes("\0"))) {
      throw badArgs("neither --probe nor --file can hold a NUL");
    }
    this.#targets = [
      port && portReadiness(port),
      http && httpReadiness(http),
      file && fileReadiness(file),
    ]
      .filter((target) => typeof target === "object");
  }

  get wasReadyBefore(): boolean {
    return this.#targets.some(({ key }) => key in this.readyBefore);
  }

  /** For a wait that has timed out. */
  get lastFailure(): string {
    const flags = [
      ...this.#targets.map(({ flag }) => flag),
      ...this.options.probe ? ["probe"] : [],
    ];
    return flags.map((flag) => `${flag}: ${this.#failures.get(flag) ?? NO_ANSWER}`).join("; ");
  }

  async arm(home: Home, signal: AbortSignal): Promise<void> {
    if (!this.options.channel) return;
    const { Channel } = await import("../channel/channel.ts");
    this.#channel = await new Channel(home, this.options.channel).arm(signal, this.#deadline);
  }

  /** Notes what is ready already, so that it isn't taken for the work of the input to come. */
  async sampleBefore(signal?: AbortSignal): Promise<ReadyBefore> {
    await Promise.all(this.#targets.map(async ({ key, sample }) => {
      const { fingerprint } = await within(SAMPLE_BEFORE_MS, sample, signal) ?? {};
      if (fingerprint !== undefined) this.readyBefore[key] = fingerprint;
    }));
    return this.readyBefore;
  }

  /** @param succeeded Whether the watched command has exited 0. After that, what was ready before it counts too. */
  contenders(succeeded: () => boolean): ((signal: AbortSignal) => Promise<CheckResult>)[] {
    const { probe: command, interval } = this.options;
    const contenders = this.#targets.map((target) => (signal: AbortSignal) =>
      this.#untilReady(target, { succeeded, signal })
    );
    if (command) {
      contenders.push(async (signal) => {
        for (let code; (code = await probe(command, signal)) !== 0;) {
          this.#failures.set("probe", `exit code ${code}`);
          await sleep(interval ?? PROBE_INTERVAL_MS, signal);
        }
        return { status: "ready" };
      });
    }
    const channel = this.#channel;
    if (channel) contenders.push(async (signal) => ({ status: await channel.result(signal) }));
    return contenders;
  }

  async #untilReady(
    { key, flag, sample, watch }: Readiness,
    { succeeded, signal }: { succeeded: () => boolean; signal: AbortSignal },
  ): Promise<CheckResult> {
    const started = Date.now();
    const hints = new Changes();
    let stale: string | undefined = this.readyBefore[key];
    let stopWatching: (() => void) | undefined;
    try {
      while (true) {
        const trusted = succeeded();
        const { fingerprint, failure } = await sample(signal);
        if (flag === "http") this.#noteAnswer(failure);
        if (fingerprint === undefined) stale = undefined;
        else if (fingerprint !== stale || trusted) return { status: "ready" };
        this.#failures.set(flag, failure ?? "it was there before the input, and is still the same");
        stopWatching ??= watch?.(() => hints.notify());
        const backOff = Math.min(POLL_MS.max, Math.max(POLL_MS.min, (Date.now() - started) / 10));
        await hints.next(signal, this.options.interval || backOff);
      }
    } finally {
      stopWatching?.();
    }
  }

  #noteAnswer(failure = ""): void {
    const status = Number(/^status (5\d\d)$/.exec(failure)?.[1]);
    const since = this.serverError?.since ?? Date.now();
    this.serverError = status ? { status, since } : undefined;
  }

  async close(): Promise<void> {
    await this.#channel?.close();
  }
}
