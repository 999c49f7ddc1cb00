import { isDenial, sandboxWarning, socketsDenied } from "./confinement.ts";
import { newerFormat } from "../../journal/segment.ts";
import {
  type Message,
  type Operation,
  type Operations,
  PROTOCOL,
  type Request,
  type Subscription,
} from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { Wire } from "../../protocol/wire.ts";
import { fromWireError } from "../../protocol/wire_error.ts";
import { messageOf, PairmuxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import { isInOurNamespace, signalProcess } from "../../system/processes.ts";
import { Changes } from "../../system/time.ts";
import type { Home } from "./home.ts";
import type { ClientWire } from "./idle_wires.ts";
import { recorderLives } from "./liveness.ts";
import { asDead, hasRecorder, requireState, storedState } from "./stored_state.ts";

/** How long a call that never blocks gives a recorder, before it goes by the files. */
export const PATIENCE_MS = 800;
/** Time enough for a recorder that was killed to be started again. */
const RESTART_MS = 1000;
const RETRY_MS = { first: 1, last: 200 };

interface RequestOptions {
  signal?: AbortSignal;
  subscribe?: Subscription;
  /** How long to wait for the answer. */
  patienceMs?: number;
  /** Called once the request is on its way, to start work that can go on while the recorder's does. */
  onSent?(): void;
}

/**
 * A client's connection to one terminal, and its copy of the state. It outlasts a restart of the
 * recorder, asking again whatever was unanswered. For a dead terminal it is just the files.
 */
export class Link {
  /** The shortest that reaches it from here, which is also the `name` in each state. */
  readonly name: string;
  state: TerminalState;
  /** Fires whenever `state` is replaced, or an answer arrives. */
  readonly changes = new Changes();
  /**
   * Counts the states that were pushed or read from the file, and were not answers to a request.
   */
  updates = 0;
  /** Why the last attempt to connect failed. */
  trouble: string | undefined;
  /** Set while the recorder lives, and trying again will not reach it. Only the files can be read. */
  barrier: PairmuxError | undefined;
  #wire: ClientWire | undefined;
  /** The recorder may yet answer something on the wire, or is waiting for it to close. */
  #isOwed = false;
  #hasTold = false;
  #active = false;
  #closed = false;
  #subscription: Subscription | undefined;
  #lastId = 0;
  #seenAliveAt = 0;
  #missingSince: number | undefined;
  readonly #unanswered = new Map<number, Request>();
  readonly #answers = new Map<number, Message>();

  /** Throws `E_NO_TERMINAL` if there is none of that name. */
  constructor(readonly home: Home, name: string, state?: TerminalState) {
    this.name = home.names.shortest(name);
    this.state = state ?? requireState(home, name);
    if (this.state.protocol > PROTOCOL && !this.dead && hasRecorder(this.state)) {
      throw newerFormat("recorder protocol", this.state.protocol);
    }
  }

  get folder(): string {
    return this.home.terminalFolder(this.name);
  }

  get dead(): boolean {
    return this.state.phase === "dead";
  }

  /**
   * Resolves to `undefined` if the terminal is dead, dies first or is too slow to answer. Behind a
   * barrier it throws, unless all that was asked for is the state.
   */
  async request<Name extends Operation>(
    operation: Name,
    args: Operations[Name][0],
    { signal, subscribe, patienceMs = Infinity, onSent }: RequestOptions = {},
  ): Promise<Operations[Name][1] | undefined> {
    if (this.dead) return undefined;
    const id = ++this.#lastId;
    this.#isOwed ||= operation === "end";
    this.#subscription = subscribe ?? this.#subscription;
    const request = { protocol: PROTOCOL, id, operation, subscribe, args };
    this.#unanswered.set(id, request);
    if (this.#wire) this.#wire.send(request);
    else if (!this.#active) this.#keepConnected();
    const { changes } = this;
    const settled = (): boolean => this.#answers.has(id) || !this.#active || !!this.barrier;
    try {
      // Two waits, because a process's first timer is slow to make: it is made only once the
      // request has gone out, while the recorder works. Connecting never blocks, so it needs no
      // timer.
      await changes.until(() => settled() || Boolean(this.#wire ?? this.trouble), Infinity, signal);
      onSent?.();
      await changes.until(settled, patienceMs, signal);
    } finally {
      if (this.#unanswered.delete(id)) this.#isOwed = true;
    }
    const { result, error } = this.#answers.get(id) ?? {};
    this.#answers.delete(id);
    if (error) throw fromWireError(error);
    if (this.barrier && result === undefined && operation !== "state") throw this.barrier;
    return result as Operations[Name][1] | undefined;
  }

  /** Makes a request that has no answer. It goes out with the next one, or as the link closes. */
  tell<Name extends Operation>(operation: Name, args: Operations[Name][0]): void {
    this.#hasTold = true;
    this.#wire?.enqueue({ protocol: PROTOCOL, id: 0, operation, args });
  }

  /** Brings the state up to date, from the files if the recorder is slow to answer. */
  async refresh(
    { signal, subscribe, patienceMs = PATIENCE_MS }: RequestOptions = {},
  ): Promise<TerminalState> {
    const answer = await this.request("state", {}, { signal, subscribe, patienceMs });
    if (answer === undefined && !this.dead) {
      this.#readFile();
      if (this.trouble && !this.dead) this.state = { ...this.state, outOfReach: true };
    }
    return this.state;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const wire = this.#wire;
    this.changes.notify();
    if (!wire) return void await this.changes.until(() => !this.#active, Infinity);
    const isSettled = !this.#isOwed && this.#unanswered.size === 0;
    const idle = isSettled ? this.home.idleWires : undefined;
    if (idle && this.#subscription) this.tell("unsubscribe", {});
    this.#wire = undefined;
    // With nothing to tell there is no flush, which a stopped recorder could hold up.
    if (this.#hasTold) await wire.flush();
    // Closing makes the pending read fail. Waiting for that would cost a call half a millisecond.
    if (idle) idle.keep(this.#socket, wire);
    else wire.close();
  }

  async #keepConnected(): Promise<void> {
    this.#active = true;
    let pause = RETRY_MS.first;
    while (!this.#closed && !this.dead) {
      try {
        await this.#converse(this.home.idleWires?.take(this.#socket) ?? await this.#connect());
        if (!this.#closed && !this.dead) this.#readFile();
        pause = RETRY_MS.first;
      } catch (error) {
        await this.#onRefused(error);
        if (this.dead || this.#closed) break;
        await this.changes.next(undefined, pause = Math.min(2 * pause, RETRY_MS.last));
      }
    }
    this.#active = false;
    this.changes.notify();
  }

  get #socket(): string {
    return `${this.state.runDir}/socket`;
  }

  async #connect(): Promise<ClientWire> {
    this.home.requireTrusted(this.state.runDir);
    return new Wire(await Deno.connect({ transport: "unix", path: this.#socket }));
  }

  async #converse(wire: ClientWire): Promise<void> {
    if (this.#closed) return wire.close();
    this.#wire = wire;
    const subscribe = this.#subscription;
    this.trouble = this.barrier = this.#missingSince = undefined;
    for (const request of this.#unanswered.values()) wire.send({ ...request, subscribe });
    if (subscribe && this.#unanswered.size === 0) {
      this.#isOwed = true;
      wire.send({ protocol: PROTOCOL, id: -1, operation: "state", subscribe, args: {} });
    }
    this.changes.notify();
    await wire.receive((message) => {
      if (message.protocol === PROTOCOL && message.state) {
        this.state = Object.assign(message.state, { name: this.name, parent: this.state.parent });
      }
      if (this.#unanswered.delete(message.id ?? 0)) this.#answers.set(message.id!, message);
      else this.updates++;
      this.changes.notify();
    });
    this.#wire = undefined;
  }

  async #onRefused(error: unknown): Promise<void> {
    // The file is read second. Otherwise a recorder could write its final state and exit between
    // the two, and be taken for one that crashed.
    const lives = await recorderLives(this.folder, this.state);
    if (lives) this.#seenAliveAt = Date.now();
    const alive = lives ?? Date.now() - this.#seenAliveAt < RESTART_MS;
    const denied = await isDenial(error);
    this.trouble = messageOf(error);
    this.#readFile();
    if (!alive) this.state = asDead(this.state);
    this.barrier = this.dead ? undefined : denied ? socketsDenied() : this.#mendSocket(error);
  }

  /** Has the recorder make a missing socket again. Gives the barrier, if it can't be told to. */
  #mendSocket(error: unknown): PairmuxError | undefined {
    const { phase, processes: { recorder } } = this.state;
    if (phase === "starting" || error instanceof Deno.errors.ConnectionRefused) {
      return this.#missingSince = undefined;
    }
    signalProcess(recorder, "SIGWINCH");
    const isLasting = Date.now() - (this.#missingSince ??= Date.now()) > RESTART_MS;
    return isLasting && !isInOurNamespace(recorder) ? silentRecorder(this) : undefined;
  }

  #readFile(): void {
    const stored = attempt(() => storedState(this.home, this.name));
    if (stored?.id === this.state.id) {
      if (stored.phase === "dead" || stored.end.offset >= this.state.end.offset) {
        this.state = stored;
      }
    } else if (stored) this.state = asDead(this.state);
    this.updates++;
    this.changes.notify();
  }
}

/** Opens a link for the length of some work. */
export async function withLink<T>(
  home: Home,
  name: string,
  work: (link: Link) => Promise<T>,
): Promise<T> {
  const link = new Link(home, name);
  try {
    return await work(link);
  } finally {
    await link.close();
  }
}

export function deadError(state: TerminalState): PairmuxError {
  const { name } = state;
  const message = sandboxWarning([state]) ?? `terminal "${name}" is dead`;
  return new PairmuxError("E_DEAD", message, {
    command: "new",
    args: { name },
  });
}

/** Makes a request that needs a live recorder and should be answered at once. */
export async function ask<Name extends Operation>(
  link: Link,
  [operation, args]: [Name, Operations[Name][0]],
  signal?: AbortSignal,
): Promise<Operations[Name][1]> {
  const result = await link.request(operation, args, { signal, patienceMs: 3 * PATIENCE_MS });
  if (result !== undefined) return result;
  throw link.dead ? deadError(link.state) : silentRecorder(link);
}

export function silentRecorder(link: Link): PairmuxError {
  const cause = link.trouble ? `cannot be reached: ${link.trouble}` : "does not answer";
  const pid = link.state.processes.recorder.pid;
  return new PairmuxError(
    link.trouble ? "E_STATE" : "E_INTERNAL",
    `the recorder of "${link.name}" (pid ${pid}) ${cause}`,
    { command: "doctor" },
  );
}
