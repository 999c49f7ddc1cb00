import { Deadline, EXPIRED } from "../../system/time.ts";
import type { CheckResult, Outcome } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import type { Wait } from "./wait.ts";

/** However short the deadline, what holds already is noticed. Asking another process takes longer. */
const SHORTEST_MS = { quick: 50, slow: 250 };

/**
 * Races a wait's conditions. It leaves each terminal's `outcome` set or unset, and returns the result
 * of an external condition if one held. By then every condition has stopped and cleaned up.
 */
export async function race(
  wait: Wait,
  terminals: TerminalWait[],
): Promise<CheckResult | undefined> {
  const { external, context, options: { all } } = wait;
  const shortest = wait.conditions.some(({ slow }) => slow) ? SHORTEST_MS.slow : SHORTEST_MS.quick;
  const limit = new Deadline(Math.max(shortest, wait.deadline - Date.now()), context.signal);
  const { signal } = limit;
  for (const terminal of terminals) terminal.outcome = undefined;
  const succeeded = (): boolean =>
    terminals.every((one) => one.ended(one.link.state, one.watched)?.exitCode === 0);

  let externalResult: CheckResult | undefined;
  let failure: { error: unknown } | undefined;
  const enter = <T extends CheckResult>(
    contender: Promise<T>,
    won: (result: T) => void,
  ): Promise<void> =>
    contender.then((result) => {
      // A channel's signal has been used up by now, so it would be lost if coming second hid it.
      const late = signal.aborted && signal.reason !== EXPIRED;
      if (late && result.status !== "signalled") return;
      won(result);
      if (terminals.length === 1 && !external) limit.release();
      else if (!all || externalResult || terminals.every((one) => one.outcome)) limit.end();
    }, (error) => {
      if (!signal.aborted) failure = { error };
      limit.end();
    });
  await Promise.all([
    ...terminals.map((terminal) =>
      enter(untilOutcome(terminal, signal), (outcome) => terminal.outcome = outcome)
    ),
    ...external?.contenders(succeeded).map((contender) =>
      enter(contender(signal), (result) => externalResult = result)
    ) ?? [],
  ]);
  context.signal?.throwIfAborted();
  if (failure) throw failure.error;
  return externalResult;
}

async function untilOutcome(terminal: TerminalWait, signal: AbortSignal): Promise<Outcome> {
  const { link } = terminal;
  while (true) {
    const { updates } = link;
    const outcome = await terminal.check(signal);
    if (outcome) return outcome;
    // The files lack unfinished lines, so a wait on them alone could miss what it is for.
    if (link.barrier) throw link.barrier;
    // Only pushes count as news. The answer to a check's own request brings a state too, and
    // checking again for that would spin.
    if (link.updates === updates) await link.changes.next(signal, terminal.wakeAt - Date.now());
    else signal.throwIfAborted();
  }
}
