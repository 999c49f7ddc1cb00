import type { TerminalSummary } from "../../client/reply/reply.ts";
import { summaryOf } from "../../client/reply/status.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { abortable, within } from "../../system/time.ts";
import { Fleet } from "../../client/connect/fleet.ts";
import { Home, type HomeOptions } from "../../client/connect/home.ts";
import type { Cancellable, Duration } from "./options.ts";
import { holds, milliseconds, type NotYet, TimeoutError } from "./retry.ts";

export interface WaitForOptions extends HomeOptions, Cancellable {
  /** Default: 300 seconds. */
  timeout?: Duration;
  /** Every project's terminals, and not just this one's. */
  everywhere?: boolean;
}

/**
 * Waits until `predicate` returns something other than `false`, `null` or `undefined` for the list
 * of terminals, and returns that. It subscribes before it reads, and is called again on each
 * change of any terminal's status, so it can't miss a state that lasts.
 *
 * @throws {TimeoutError} With the last list as its `lastFailure`.
 */
export async function waitFor<T>(
  predicate: (terminals: TerminalSummary[]) => T | NotYet | Promise<T | NotYet>,
  { timeout = 300_000, signal, everywhere, ...place }: WaitForOptions = {},
): Promise<T> {
  const timeoutMs = milliseconds(timeout);
  const deadline = Date.now() + timeoutMs;
  const home = new Home(place);
  signal?.throwIfAborted();
  const fleet = await Fleet.open(home, { subscribe: "state", everywhere }).catch((error) => {
    throw asPairmuxError(error);
  });
  let changed = false;
  fleet.changes.listen(() => changed = true);
  let terminals: TerminalSummary[] = [];
  const found = await within(deadline - Date.now(), async (signal) => {
    while (true) {
      signal.throwIfAborted();
      changed = false;
      terminals = fleet.states.map((state) => summaryOf(home, state, everywhere));
      const value = await abortable(Promise.resolve(terminals).then(predicate), signal);
      if (holds(value)) return { value };
      await fleet.changes.until(() => changed, Infinity, signal);
    }
  }, signal).finally(() => fleet.close());
  if (!found) throw new TimeoutError(timeoutMs, terminals);
  return found.value;
}
