import { CONDITION_FLAGS, type Given } from "../flags/table.ts";
import type { Context } from "../reply/context.ts";
import { collect, type Draft } from "../reply/reply.ts";
import { type Call, PairmuxError } from "../system/errors.ts";
import { within } from "../system/time.ts";
import { cursorAt, formatCursor } from "../terminal/cursor.ts";
import { outcomeReply } from "./outcome_reply.ts";
import { conditionsIn, type Plan } from "./plan.ts";
import { race } from "./race.ts";
import type { Outcome, Scope } from "./scope.ts";

export interface Waiter {
  scope: Scope;
  /** The command that `--done` means. */
  doneId?: number;
}

export interface Waiting {
  plan: Plan;
  context: Context;
  deadline: number;
}

const REPEATED = [
  ...CONDITION_FLAGS,
  ...[
    "cmd",
    "interval",
    "fixed",
    "ignoreCase",
    "all",
    "timeout",
    "head",
    "tail",
    "maxBytes",
  ] as const,
];

/** Channels need a moment to arm, however short the deadline. */
const SHORTEST_ARMING_MS = 1000;

/** Does the work with the conditions outside the terminal in place, and then takes them down. */
export async function armed<T>(
  { plan, context, deadline }: Waiting,
  work: () => Promise<T>,
): Promise<T> {
  const { outside } = plan;
  if (!outside) return work();
  try {
    const ms = Math.max(SHORTEST_ARMING_MS, deadline - Date.now());
    if (
      await within(
        ms,
        (signal) => outside.arm(context.home, signal).then(() => true),
        context.signal,
      )
    ) {
      return await work();
    }
    throw new PairmuxError("E_TMUX", "the tmux server does not answer", { command: "doctor" });
  } finally {
    await outside.close();
  }
}

/** Races the plan's conditions on these terminals, and makes the reply. `run`, `send` and `wait` end here. */
export async function awaitReply(waiters: Waiter[], waiting: Waiting): Promise<Draft> {
  const { plan, context, deadline } = waiting;
  const scopes = waiters.map(({ scope }) => scope);
  const replyOn = (scope: Scope, outcome: Outcome): Promise<Draft> =>
    outcomeReply(outcome, { scope, plan, context });
  try {
    for (const { link } of scopes) context.onWaiting?.(link);
    if (plan.args.notify) await (await import("./notify.ts")).notify(context.home, scopes);
    const { outcomes, outside } = await race(
      waiters.map(({ scope, doneId }) => ({ scope, checks: plan.checks(scope, doneId) })),
      { plan, deadline, all: plan.args.all, signal: context.signal },
    );
    const winner = outcomes.findIndex(Boolean);
    if (winner >= 0 && !plan.args.all) return await replyOn(scopes[winner]!, outcomes[winner]!);

    const unfinished = scopes.filter((_, index) => !outcomes[index]);
    const timedOut = !outside && (unfinished.length > 0 || scopes.length === 0);
    // Without a subscription to output, the state in hand has none of it.
    if (timedOut || outside) {
      await Promise.all(
        unfinished.map(({ link }) => link.refresh({ signal: context.signal, patienceMs: 200 })),
      );
    }
    const fallback = (scope: Scope): Outcome =>
      outside ?? { status: stillRuns(scope) ? "running" : "timeout" };
    const results = await Promise.all(
      scopes.map((scope, index) => replyOn(scope, outcomes[index] ?? fallback(scope))),
    );
    const draft = scopes.length === 1 && !plan.args.all
      ? results[0]!
      : together(await Promise.all(results.map(collect)), outside);
    if (timedOut && (draft.status === "timeout" || conditionsIn(plan.args).join() !== "done")) {
      const retry = retryCall(unfinished, context.given);
      draft.next = draft.status === "timeout"
        ? [retry, ...draft.next ?? []]
        : [...draft.next!, retry];
    }
    return draft;
  } finally {
    for (const scope of scopes) scope.close();
  }
}

function stillRuns(scope: Scope): boolean {
  const { origin, watched } = scope.options;
  return origin === "run" && scope.isRunning(scope.link.state, watched);
}

/** One reply for none or several terminals. Its status is the one they share, or the worst. */
function together(results: Draft[], outside: Outcome | undefined): Draft {
  const statuses = results.map(({ status }) => status);
  const worst = (["timeout", "dead", "awaiting-input"] as const).find((one) =>
    statuses.includes(one)
  );
  const status = outside?.status ?? worst ??
    (statuses.includes("done") ? "done" : statuses[0] ?? "timeout");
  const exit_code = results.find((result) => result.exit_code)?.exit_code ??
    (results.length > 0 && results.every((result) => result.exit_code === 0) ? 0 : undefined);
  return { status, exit_code, results };
}

/** The same wait, from the same cursor. */
function retryCall(scopes: Scope[], given: Given): Call {
  const same = Object.fromEntries(REPEATED.map((name) => [name, given[name]]));
  const cursors = scopes.map(({ start, options, link }) =>
    formatCursor({ ...start, command: options.watched ?? cursorAt(link.state).command })
  );
  const terminals = scopes.map(({ link }) => link.name);
  return { command: "wait", args: { terminals, ...same, since: cursors.join(",") || undefined } };
}
