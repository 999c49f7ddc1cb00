import type { Call } from "../../system/errors.ts";
import { sleep } from "../../system/time.ts";
import { type Cursor, cursorAt, formatCursor } from "../read/cursor.ts";
import { withElsewhere } from "../reply/elsewhere.ts";
import { collect, type Draft } from "../reply/reply.ts";
import type { CheckResult, Outcome } from "./check.ts";
import { conditionsIn } from "./conditions.ts";
import { outcomeReply } from "./outcome_reply.ts";
import { race } from "./race.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import type { Wait } from "./wait.ts";

/** Past the deadline, a recorder gets this long to say what was printed last. */
const FINAL_REFRESH_MS = 200;
const ANNOUNCEMENT_MS = 50;

/** Races the conditions on these terminals, and makes the reply. `run`, `send` and `wait` end here. */
export async function awaitReply(wait: Wait, terminals: TerminalWait[]): Promise<Draft> {
  const links = terminals.map(({ link }) => link);
  return withElsewhere(await raceToReply(wait, terminals), { links, context: wait.context });
}

async function raceToReply(wait: Wait, terminals: TerminalWait[]): Promise<Draft> {
  const { context, options } = wait;
  const { all } = options;
  try {
    for (const { link } of terminals) context.onWaiting?.(link);
    if (options.notify) {
      const { notify } = await import("./notify.ts");
      await notify(context.home, terminals.map(({ link }) => link.name));
    }
    let external: CheckResult | undefined;
    let first: TerminalWait | undefined;
    // A note goes to one waiter only, so one that loses it to another must go on waiting.
    do {
      external = await race(wait, terminals);
      first = all || external ? undefined : terminals.find(({ outcome }) => outcome);
    } while (await first?.outcome?.claim?.() === false);
    if (first?.outcome) {
      const draft = await outcomeReply(first, first.outcome);
      if (draft.status === "server-error") draft.next = [retryCall(wait, [first])];
      return draft;
    }
    if (external?.status === "ready") await Promise.all(terminals.map(untilAnnounced));

    const outcomes = await Promise.all(
      terminals.map((terminal) => all && terminal.outcome || finalOutcome(terminal, external)),
    );
    const winner = all || external ? -1 : outcomes.findIndex((one) => !isUnfinished(one));
    if (winner >= 0) return await outcomeReply(terminals[winner]!, outcomes[winner]!);

    const results = await Promise.all(terminals.map((one, at) => outcomeReply(one, outcomes[at]!)));
    const draft = terminals.length === 1 && !all
      ? results[0]!
      : together(await Promise.all(results.map(collect)), external);
    if (!external && isUnfinished(draft)) draft.last_failure = wait.external?.lastFailure;
    const unfinished = terminals.filter((_, at) => isUnfinished(outcomes[at]!));
    if (draft.status === "timeout") draft.next = [retryCall(wait, unfinished), ...draft.next ?? []];
    // A `running` reply already has the hint to wait for the command's end.
    else if (draft.status === "running" && conditionsIn(options).join() !== "done") {
      draft.next!.push(retryCall(wait, unfinished));
    }
    return draft;
  } finally {
    for (const terminal of terminals) terminal.close();
  }
}

/** A server prints its address just after it starts to listen, and the reply should have that. */
async function untilAnnounced({ link, wait: { options, context } }: TerminalWait): Promise<void> {
  if (!options.port && !options.http || link.state.running.length === 0) return;
  await sleep(ANNOUNCEMENT_MS, context.signal);
}

function isUnfinished({ status }: Pick<Outcome, "status">): boolean {
  return status === "timeout" || status === "running";
}

/** What to say of a terminal that didn't win, once time is up or an external condition has held. */
async function finalOutcome(terminal: TerminalWait, external?: CheckResult): Promise<Outcome> {
  const { link, wait: { subscription, context: { signal } } } = terminal;
  // Output was not being pushed, so without this the reply would lack all that was printed.
  if (subscription === "state") {
    await link.refresh({ signal, patienceMs: FINAL_REFRESH_MS });
    const late = !external && await terminal.check(signal ?? new AbortController().signal);
    if (late) return late;
  }
  const isExact = subscription === "output" && (!external || terminal.wait.options.pattern);
  const state = isExact ? terminal.checked ?? terminal.initial : link.state;
  const stillRuns = terminal.origin === "run" && terminal.isRunning(state, terminal.watched);
  return { status: external?.status ?? (stillRuns ? "running" : "timeout"), state };
}

/** One reply for none or several terminals. Its status is the one they share, or the worst. */
function together(results: Draft[], external: CheckResult | undefined): Draft {
  const statuses = results.map(({ status }) => status);
  const worst = (["timeout", "dead", "server-error", "awaiting-input"] as const).find((one) =>
    statuses.includes(one)
  );
  const status = external?.status ?? worst ??
    (statuses.includes("done") ? "done" : statuses[0] ?? "timeout");
  const exit_code = results.find((result) => result.exit_code)?.exit_code ??
    (results.length > 0 && results.every((result) => result.exit_code === 0) ? 0 : undefined);
  return { status, exit_code, results };
}

/** `--since` leaves out what came before it, so it must not pass what this wait would have shown. */
function retryFrom(terminal: TerminalWait): Cursor {
  const { start, since, unread, watched, origin, wait: { options } } = terminal;
  if (since || origin !== "wait" || options.pattern) return start;
  if (options.settled || watched === undefined) return unread;
  const offset = terminal.view().command(watched)?.start.offset;
  return offset === undefined ? start : cursorAt(terminal.initial, { offset, pending: "" });
}

/** The same wait, from the same cursor. */
function retryCall({ retryArgs }: Wait, terminals: TerminalWait[]): Call {
  const args = { ...retryArgs };
  // By then "last" may be another command. The cursor says which one it was.
  if (args.cmd !== undefined && !(Number(args.cmd) > 0)) {
    args.done ??= conditionsIn(args).length === 0;
    args.cmd = undefined;
  }
  const cursors = terminals.map((terminal) =>
    formatCursor({
      ...retryFrom(terminal),
      command: terminal.watched ?? cursorAt(terminal.link.state).command,
    })
  );
  const names = terminals.map(({ link }) => link.name);
  return {
    command: "wait",
    args: { terminals: names, ...args, since: cursors.join(",") || undefined },
  };
}
