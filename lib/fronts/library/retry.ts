import { parseValue } from "../../commands/flags/kinds.ts";
import { badArgs, messageOf } from "../../system/errors.ts";
import { abortable, sleep, within } from "../../system/time.ts";
import { durationText } from "./call.ts";
import type { Cancellable, Duration } from "./options.ts";

/** A condition did not come to hold in time. `cause` is `lastFailure`. */
export class TimeoutError extends Error {
  override name = "TimeoutError";

  /** @param lastFailure What the last attempt threw or returned, if one finished. */
  constructor(readonly timeoutMs: number, readonly lastFailure: unknown) {
    const detail = lastFailure instanceof Error ? `: ${lastFailure.message}` : "";
    super(`the condition did not hold within ${timeoutMs} ms${detail}`, { cause: lastFailure });
  }
}

export interface RetryOptions extends Cancellable {
  /** Default: 30 seconds. */
  timeout?: Duration;
  /** The pause between attempts. Default: 50 ms. */
  interval?: Duration;
}

/** What a condition returns to say "not yet". `0` and `""` are values like any other. */
export type NotYet = false | null | undefined | void;

export function holds<T>(result: T | NotYet): result is T {
  return result !== false && result !== null && result !== undefined;
}

export function milliseconds(duration: Duration): number {
  try {
    return parseValue("deadline", durationText(duration)) as number;
  } catch (error) {
    throw badArgs(`bad duration "${duration}": ${messageOf(error)}`);
  }
}

/**
 * Calls `attempt` until it returns something other than `false`, `null` or `undefined`, and returns
 * that. A throw counts as "not yet". An attempt that hangs is abandoned at the deadline, and the
 * signal that it was given aborts.
 *
 * @throws {TimeoutError} With the last failure.
 */
export async function retryUntil<T>(
  attempt: (signal: AbortSignal) => T | NotYet | Promise<T | NotYet>,
  { timeout = 30_000, interval = 50, signal }: RetryOptions = {},
): Promise<T> {
  const [timeoutMs, intervalMs] = [milliseconds(timeout), milliseconds(interval)];
  let lastFailure: unknown;
  const found = await within(timeoutMs, async (signal) => {
    for (signal.throwIfAborted();; await sleep(intervalMs, signal)) {
      try {
        const value = await abortable(Promise.resolve(signal).then(attempt), signal);
        if (holds(value)) return { value };
        lastFailure = value;
      } catch (error) {
        signal.throwIfAborted();
        lastFailure = error;
      }
    }
  }, signal);
  if (!found) throw new TimeoutError(timeoutMs, lastFailure);
  return found.value;
}
