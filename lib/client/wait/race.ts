import { Deadline, EXPIRED } from "../../system/time.ts";
import type { Plan } from "./plan.ts";
import type { Check, Outcome, Scope } from "./scope.ts";

export interface Entrant {
  scope: Scope;
  checks: Check[];
}

export interface RaceOptions {
  plan: Plan;
  /** When to give up, by the clock. */
  deadline: number;
  /** Wait for every terminal, not the first. */
  all?: boolean;
  signal?: AbortSignal;
}

export interface Finish {
  /** By entrant. Those that didn't finish have none. */
  outcomes: (Outcome | undefined)[];
  /** A condition that belongs to no terminal held. */
  outside?: Outcome;
}

/** However short the deadline, what holds already is noticed. Asking another process is slower. */
const SHORTEST_MS = { own: 50, asking: 250 };

/** The one wait engine. When it returns, every condition has stopped and cleaned up. */
export async function race(entrants: Entrant[], options: RaceOptions): Promise<Finish> {
  const { plan, all } = options;
  const asks = plan.outside ?? plan.args.screenText ?? plan.args.screenGone;
  const shortest = asks === undefined ? SHORTEST_MS.own : SHORTEST_MS.asking;
  const limit = new Deadline(Math.max(shortest, options.deadline - Date.now()), options.signal);
  const { signal } = limit;
  const finish: Finish = { outcomes: entrants.map(() => undefined) };
  const succeeded = (): boolean =>
    entrants.every(({ scope }) =>
      scope.ended(scope.link.state, scope.options.watched)?.exitCode === 0
    );

  let failure: { error: unknown } | undefined;
  const enter = (contender: Promise<Outcome>, won: (outcome: Outcome) => void): Promise<void> =>
    contender.then((outcome) => {
      // A channel's signal has been used up by now, so it must be told even if it came second.
      const late = signal.aborted && signal.reason !== EXPIRED;
      if (late && outcome.status !== "signalled") return;
      won(outcome);
      if (entrants.length === 1 && !plan.outside) limit.release();
      else if (!all || finish.outside || finish.outcomes.every(Boolean)) limit.end();
    }, (error) => {
      if (!signal.aborted) failure = { error };
      limit.end();
    });
  await Promise.all([
    ...entrants.map((entrant, index) =>
      enter(watchTerminal(entrant, signal), (outcome) => finish.outcomes[index] = outcome)
    ),
    ...plan.outside?.contenders(succeeded).map((contender) =>
      enter(contender(signal), (outcome) => finish.outside = outcome)
    ) ?? [],
  ]);
  options.signal?.throwIfAborted();
  if (failure) throw failure.error;
  return finish;
}

/** Runs the checks on the state in hand. They all see that one state, so their order decides. */
export async function look(
  { scope, checks }: Entrant,
  signal: AbortSignal,
): Promise<Outcome | undefined> {
  const { state } = scope.link;
  scope.wakeAt = Infinity;
  for (const check of checks) {
    const found = check(state, signal);
    const outcome = found instanceof Promise ? await found : found;
    if (outcome) return { ...outcome, state };
  }
  scope.checked = state;
  return undefined;
}

async function watchTerminal(entrant: Entrant, signal: AbortSignal): Promise<Outcome> {
  const { scope } = entrant;
  const { link } = scope;
  while (true) {
    const { updates } = link;
    const outcome = await look(entrant, signal);
    if (outcome) return outcome;
    // The answer to a check's own request brings a state too, but any news also comes as a push.
    if (link.updates === updates) await link.changes.next(signal, scope.wakeAt - Date.now());
    else signal.throwIfAborted();
  }
}
