import { type CommandRecord, usageError } from "../flags/record.ts";
import { type Args, WAIT_FLAGS } from "../flags/table.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { noSuchCommand } from "../client/reply/status.ts";
import { cursorAt, resolveSince } from "../client/read/cursor.ts";
import { Link, PATIENCE_MS } from "../client/connect/link.ts";
import { withView } from "../client/read/view.ts";
import { armed, awaitReply, type Waiter } from "../client/wait/await_reply.ts";
import { conditionsIn, needsTerminal, planFor } from "../client/wait/plan.ts";
import { Scope } from "../client/wait/scope.ts";

export const record: CommandRecord = {
  name: "wait",
  summary: "Block until a condition holds",
  details: "Conditions race, and with none it is --idle 800. A pattern counts from the wait's " +
    "start, or from --since. The wait ends early if the terminal dies, or the command that it " +
    "watches fails or asks for input. --port, --http, --file, --probe and --channel need no " +
    "terminal.",
  operands: ["terminals"],
  required: 0,
  flags: ["since", "cmd", "all", ...WAIT_FLAGS],
  meanings: {
    all: "Wait for every terminal named, not the first",
    cmd: "With --done: this command",
  },
  defaults: { timeout: "300s" },
  statuses: [
    ..."done idle awaiting-input pattern-found screen-found screen-gone ready".split(" "),
    ..."signalled server-lost note human-done dead timeout".split(" "),
  ],
  examples: [
    "wait build --done",
    "wait web --pattern 'listening on' --since cmd",
    "wait lint,test --done --all --check",
    "wait --port 5432 --timeout 30s",
  ],
};

const DEFAULT_IDLE_MS = 800;

export async function operate(given: Args, context: Context): Promise<Draft> {
  const deadline = Date.now() + given.timeout!;
  const args = conditionsIn(given).length > 0
    ? given
    : { ...given, ...given.cmd ? { done: true } : { idle: DEFAULT_IDLE_MS } };
  if (!args.terminals && (needsTerminal(args) || args.since || args.cmd || args.all)) {
    throw usageError(record, "that wait needs a terminal's name");
  }
  const plan = await planFor(args);
  const links = (args.terminals ?? []).map((name) => new Link(context.home, name));
  try {
    const subscribe = context.onWaiting ? "output" : plan.subscription;
    const patienceMs = Math.min(PATIENCE_MS, Math.max(PATIENCE_MS / 2, given.timeout!));
    await Promise.all(
      links.map((link) => link.refresh({ signal: context.signal, subscribe, patienceMs })),
    );
    const waiters = links.map((link) => waiterOn(link, args));
    // What was ready before the command was typed is as stale now as it was to `run`.
    for (const { scope } of plan.outside ? waiters : []) {
      const watched = scope.initial.running.find(({ id }) => id === scope.options.watched);
      Object.assign(plan.outside!.held, watched?.held);
    }
    const waiting = { plan, context, deadline };
    return await armed(waiting, () => awaitReply(waiters, waiting));
  } finally {
    await Promise.all(links.map((link) => link.close()));
  }
}

function waiterOn(link: Link, { since, cmd }: Args): Waiter {
  const { state } = link;
  const start = since
    ? withView(link, (view) => resolveSince(since, view))
    // A state that was read from its file may be behind the journal.
    : link.dead || "resume" in state
    ? withView(link, (view) => cursorAt(state, { offset: view.end.offset }))
    : cursorAt(state);
  const named = cmd && withView(link, (view) => {
    const command = view.command(cmd);
    if (!command) throw noSuchCommand(state, cmd);
    return command.id;
  });
  const watched = named || since && start.command || watchedByDefault(state);
  return {
    scope: new Scope(link, start, { origin: "wait", watched }),
    doneId: link.dead && !named ? Infinity : watched ?? state.last?.id,
  };
}

/** The running command, or the latest if nobody has had its result. A nested one comes first. */
function watchedByDefault({ running, last, reported, phase }: TerminalState): number | undefined {
  const untold = last && last.id !== reported.command && phase !== "dead" ? last.id : 0;
  return Math.max(running.at(-1)?.id ?? 0, untold) || undefined;
}
