import type { Subscription } from "../../protocol/messages.ts";
import { type Call, PairmuxError } from "../../system/errors.ts";
import { within } from "../../system/time.ts";
import type { Context } from "../reply/context.ts";
import type { Check, MakeCheck } from "./check.ts";
import { type Condition, CONDITIONS, conditionsIn } from "./conditions.ts";
import type { ExternalConditions } from "./external.ts";
import { afterLastLine } from "./last_line.ts";
import type { WaitOptions } from "./options.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import { watchedCommandCheck } from "./watched_command.ts";

/** Channels need a moment to arm, however short the deadline. */
const SHORTEST_ARMING_MS = 1400;

/** One call's conditions and deadline. */
export class Wait {
  /** When to give up, by the clock. */
  readonly deadline: number;
  /** The rows of the table that were asked for. */
  readonly conditions: Condition[];
  /** What these conditions need a recorder to push. */
  readonly subscription: Subscription;
  external?: ExternalConditions;
  readonly #firstChecks: MakeCheck[] = [];
  readonly #commandChecks: MakeCheck[] = [];

  private constructor(
    readonly options: WaitOptions,
    readonly context: Context,
    readonly retryArgs: NonNullable<Call["args"]>,
  ) {
    this.deadline = Date.now() + options.timeout;
    this.conditions = [...new Set(conditionsIn(options).map((name) => CONDITIONS[name]))];
    this.subscription = this.conditions.some((one) => one.followsOutput) ? "output" : "state";
  }

  /**
   * Starts the clock and compiles the conditions, so that a faulty one fails before any input.
   * `retryArgs` are what the hint to wait again repeats, spelled as the caller gave them.
   */
  static async prepare(
    options: WaitOptions,
    { context, retryArgs }: Pick<Wait, "context" | "retryArgs">,
  ): Promise<Wait> {
    const wait = new Wait(options, context, retryArgs);
    const { conditions } = wait;
    for (const { subject, prepare } of conditions) {
      const checks = subject === "command" ? wait.#commandChecks : wait.#firstChecks;
      if (prepare) checks.push(await prepare(options));
    }
    if (conditions.every(({ subject }) => subject === "command")) return wait;
    wait.#commandChecks.push(watchedCommandCheck);
    if (conditions.some(({ subject }) => subject === "external")) {
      const { ExternalConditions } = await import("./external.ts");
      wait.external = new ExternalConditions(options);
    }
    return wait;
  }

  /** What to ask a recorder to push. A display of progress needs output whatever the conditions. */
  get subscribeTo(): Subscription {
    return this.context.onWaiting ? "output" : this.subscription;
  }

  /** A terminal's checks, in order: the first that holds wins. */
  checksFor(terminal: TerminalWait): Check[] {
    const commandChecks = (): Check[] => this.#commandChecks.map((make) => make(terminal));
    return [
      ...this.#firstChecks.map((make) => make(terminal)),
      ...terminal.batch ? [afterLastLine(terminal, commandChecks)] : commandChecks(),
      (state) => state.phase === "dead" ? { status: "dead" } : undefined,
    ];
  }

  /** Does the work with the external conditions in place, so that it can't miss a signal. */
  async whileArmed<T>(work: () => Promise<T>): Promise<T> {
    const { external, context, deadline } = this;
    if (!external) return work();
    try {
      const isArmed = await within(
        Math.max(SHORTEST_ARMING_MS, deadline - Date.now()),
        (signal) => external.arm(context.home, signal).then(() => true),
        context.signal,
      );
      if (isArmed) return await work();
      throw new PairmuxError("E_TMUX", "the tmux server does not answer", { command: "doctor" });
    } finally {
      await external.close();
    }
  }
}
