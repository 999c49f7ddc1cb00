import { type Args, CONDITION_FLAGS } from "../../flags/table.ts";
import type { Context } from "../reply/context.ts";
import { collect, type Draft } from "../reply/reply.ts";
import { type Call, PairmuxError } from "../../system/errors.ts";
import { within } from "../../system/time.ts";
import { cursorAt, formatCursor } from "../read/cursor.ts";
import { outcomeReply } from "./outcome_reply.ts";
import { conditionsIn, type Plan } from "./plan.ts";
import { type Entrant, type Finish, look, race } from "./race.ts";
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
    "check",
    "raw",
  ] as const,
];

/** Channels need a moment to arm, however short the deadline. */
const SHORTEST_ARMING_MS = 1400;
/** Past the deadline, a recorder gets this long to say what was printed last. */
const LAST_WORD_MS = 200;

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
  const { all } = plan.args;
  const scopes = waiters.map(({ scope }) => scope);
  const replyOn = (scope: Scope, outcome: Outcome): Promise<Draft> =>
    outcomeReply(outcome, { scope, plan, context });
  try {
    for (const { link } of scopes) context.onWaiting?.(link);
    if (plan.args.notify) await (await import("./notify.ts")).notify(context.home, scopes);
    const entrants = waiters.map(({ scope, doneId }) => ({
      scope,
      checks: plan.checks(scope, doneId),
    }));
    let finish: Finish;
    do finish = await race(entrants, { plan, deadline, all, signal: context.signal }); while (
      !all && !finish.outside && await finish.outcomes.find(Boolean)?.claim?.() === false
    );
    const { outside } = finish;
    const isWon = !all && !outside && finish.outcomes.some(Boolean);
    const outcomes = isWon ? finish.outcomes : await Promise.all(
      entrants.map((entrant, index) =>
        (all || !outside) && finish.outcomes[index] || lastWord(entrant, { outside, ...waiting })
      ),
    );
    const winner = all || outside ? -1 : outcomes.findIndex((one) => one && !isOpen(one));
    if (winner >= 0) return await replyOn(scopes[winner]!, outcomes[winner]!);

    const results = await Promise.all(scopes.map((scope, at) => replyOn(scope, outcomes[at]!)));
    const draft = scopes.length === 1 && !all
      ? results[0]!
      : together(await Promise.all(results.map(collect)), outside);
    const open = scopes.filter((_, index) => isOpen(outcomes[index]!));
    if (draft.status === "timeout") draft.next = [retryCall(open, waiting), ...draft.next ?? []];
    else if (draft.status === "running" && conditionsIn(plan.args).join() !== "done") {
      draft.next!.push(retryCall(open, waiting));
    }
    return draft;
  } finally {
    for (const scope of scopes) scope.close();
  }
}

function isOpen({ status }: Outcome): boolean {
  return status === "timeout" || status === "running";
}

/** What to say of a terminal on which nothing held, once time is up or something outside held. */
async function lastWord(
  entrant: Entrant,
  { outside, plan, context }: Waiting & { outside?: Outcome },
): Promise<Outcome> {
  const { scope } = entrant;
  // Without a subscription to output, the state in hand has none of it.
  if (plan.subscription === "state") {
    await scope.link.refresh({ signal: context.signal, patienceMs: LAST_WORD_MS });
    const late = !outside && await look(entrant, context.signal ?? new AbortController().signal);
    if (late) return late;
  }
  const state = plan.subscription === "output" ? scope.checked ?? scope.initial : scope.link.state;
  const { origin, watched } = scope.options;
  const stillRuns = origin === "run" && scope.isRunning(state, watched);
  return { status: outside?.status ?? (stillRuns ? "running" : "timeout"), state };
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
function retryCall(scopes: Scope[], { context }: Waiting): Call {
  const same = Object.fromEntries(REPEATED.map((name) => [name, context.given[name]]));
  // By then "last" may be another command. The cursor says which one it was.
  if (same.cmd !== undefined && !(Number(same.cmd) > 0)) {
    same.done ??= conditionsIn(same as Args).length === 0;
    same.cmd = undefined;
  }
  const cursors = scopes.map(({ start, options, link }) =>
    formatCursor({ ...start, command: options.watched ?? cursorAt(link.state).command })
  );
  const terminals = scopes.map(({ link }) => link.name);
  return { command: "wait", args: { terminals, ...same, since: cursors.join(",") || undefined } };
}
