/** Timers overflow past this and would fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Deno's first `setTimeout` takes 5 ms to load, a quarter of a whole call. So while the process is
 * this young, `AbortSignal.timeout` serves in its place. That can't be cancelled, only ignored.
 */
const YOUTH_MS = 200;

function startTimer(ms: number, callback: () => void): () => void {
  if (performance.now() > YOUTH_MS) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  }
  const signal = AbortSignal.timeout(Math.ceil(ms));
  signal.addEventListener("abort", callback);
  return () => signal.removeEventListener("abort", callback);
}

/** Calls back after `ms`, which may be any length or `Infinity`. Returns the canceller. */
export function after(ms: number, callback: () => void): () => void {
  if (ms === Infinity) return () => {};
  let cancel: () => void;
  const step = (left: number): void => {
    const longest = performance.now() > YOUTH_MS ? LONGEST_TIMER : YOUTH_MS;
    cancel = left > longest
      ? startTimer(longest, () => step(left - longest))
      : startTimer(left > 0 ? left : 0, callback);
  };
  step(ms);
  return () => cancel();
}

/**
 * Waits for an event. `subscribe` starts listening and returns how to stop, which is called
 * however the wait ends. Rejects with the signal's reason on abort.
 */
export function once<T = void>(
  subscribe: (resolve: (value: T) => void, reject: (error: unknown) => void) => (() => void) | void,
  signal?: AbortSignal,
): Promise<T> {
  if (signal?.aborted) return Promise.reject(signal.reason);
  let stop: (() => void) | void;
  let onAbort: () => void;
  return new Promise<T>((resolve, reject) => {
    onAbort = () => reject(signal!.reason);
    signal?.addEventListener("abort", onAbort);
    stop = subscribe(resolve, reject);
  }).finally(() => {
    signal?.removeEventListener("abort", onAbort);
    stop?.();
  });
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return once((resolve) => after(ms, resolve), signal);
}

/** Stops waiting for a promise on abort. The work behind it goes on unless it has the signal too. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  promise.catch(() => {});
  return once((resolve, reject) => void promise.then(resolve, reject), signal);
}

/** Why a `Deadline` aborted, when it was the clock. */
export const EXPIRED: unknown = Symbol("expired");
const ENDED = Symbol("ended");

/** A signal that aborts after `ms`, with its parent, or on `end`. `end` or `release` must be called. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #cancelTimer: () => void;
  readonly #parent: AbortSignal | undefined;
  readonly #follow = (): void => this.#controller.abort(this.#parent!.reason);
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(ms: number, parent?: AbortSignal) {
    this.#parent = parent;
    this.#cancelTimer = after(ms, () => this.#controller.abort(EXPIRED));
    if (parent?.aborted) this.#follow();
    else parent?.addEventListener("abort", this.#follow);
  }

  /** Stops whatever is still at work under the signal. */
  end(): void {
    this.release();
    this.#controller.abort(ENDED);
  }

  /** As `end`, when all the work has finished. A process's first abort takes half a millisecond. */
  release(): void {
    this.#cancelTimer();
    this.#parent?.removeEventListener("abort", this.#follow);
  }
}

/** Runs work under a deadline, giving `undefined` if time ran out. A parent's abort is thrown. */
export async function within<T>(
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
  parent?: AbortSignal,
): Promise<T | undefined> {
  const deadline = new Deadline(ms, parent);
  try {
    return await work(deadline.signal);
  } catch (error) {
    deadline.end();
    parent?.throwIfAborted();
    if (error === EXPIRED) return undefined;
    throw error;
  } finally {
    deadline.release();
  }
}

/** Tries until the result is truthy, pausing a tenth of the time so far, within the bounds. */
export async function poll<T>(
  check: () => T | Promise<T>,
  { signal, min = 2, max = 250 }: { signal?: AbortSignal; min?: number; max?: number },
): Promise<Exclude<T, undefined | null | false>> {
  const started = Date.now();
  while (true) {
    signal?.throwIfAborted();
    const result = await check();
    if (result) return result as Exclude<T, undefined | null | false>;
    await sleep(Math.min(max, Math.max(min, (Date.now() - started) / 10)), signal);
  }
}

/** Wakes whoever is waiting for the next change to something. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  notify(): void {
    for (const listener of [...this.#listeners]) listener();
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Resolves at the next change, or after `ms`. */
  next(signal?: AbortSignal, ms = Infinity): Promise<void> {
    return once((resolve) => {
      const unlisten = this.listen(resolve);
      const cancel = after(ms, resolve);
      return () => {
        unlisten();
        cancel();
      };
    }, signal);
  }

  /** Waits until `holds`, for at most `ms`, and says whether it does. */
  async until(holds: () => boolean, ms: number, signal?: AbortSignal): Promise<boolean> {
    const end = Date.now() + ms;
    while (!holds()) {
      if (Date.now() >= end) return false;
      await this.next(signal, end - Date.now());
    }
    return true;
  }
}

const SLICE_MS = 20;

/** Lets long synchronous work give way now and then, so that deadlines and other calls are heard. */
export class Pacer {
  #dueAt = Date.now() + SLICE_MS;

  constructor(readonly signal?: AbortSignal) {}

  get isDue(): boolean {
    return Date.now() >= this.#dueAt;
  }

  async pause(): Promise<void> {
    await sleep(0, this.signal);
    this.#dueAt = Date.now() + 5 * SLICE_MS;
  }
}
