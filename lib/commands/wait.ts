import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { prepareWait, WAIT_FLAGS } from "./flags/waiting.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { inSharedRoom } from "../client/reply/shared_room.ts";
import { noSuchCommand } from "../client/reply/status.ts";
import { cursorAt, resolveSince } from "../client/read/cursor.ts";
import { Link, PATIENCE_MS } from "../client/connect/link.ts";
import { withView } from "../client/read/view.ts";
import { awaitReply } from "../client/wait/await_reply.ts";
import { conditionsIn, needsTerminal } from "../client/wait/conditions.ts";
import { TerminalWait } from "../client/wait/terminal_wait.ts";
import type { Wait } from "../client/wait/wait.ts";

export const record = {
  name: "wait",
  summary: "Block until a condition holds",
  details:
    "The first condition that holds ends the wait, and the default is --idle 800. A pattern " +
    "matches only lines printed after the wait began, or after --since. The wait ends early " +
    "if the terminal dies, or if its command fails or asks for input. --port, --http, --file," +
    " --probe and --channel need no terminal.",
  operands: ["terminals"],
  required: 0,
  flags: ["since", "cmd", "all", ...WAIT_FLAGS],
  meanings: {
    all: "Wait for every terminal named, not the first",
    cmd: "With --done: this command",
  },
  defaults: { timeout: "300s" },
  statuses: [
    ...[
      "done",
      "idle",
      "awaiting-input",
      "pattern-found",
      "screen-found",
      "screen-gone",
      "settled",
    ],
    ...[
      "ready",
      "server-error",
      "signalled",
      "server-lost",
      "note",
      "human-done",
      "dead",
      "timeout",
    ],
  ],
  examples: [
    "wait build --done",
    "wait web --pattern 'listening on' --since cmd",
    "wait watcher --settled",
    "wait lint,test --done --all --check",
    "wait --port 5432 --timeout 30s",
  ],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const DEFAULT_IDLE_MS = 800;

export async function operate(args: Args, context: Context): Promise<Draft> {
  const options = conditionsIn(args).length > 0
    ? args
    : { ...args, ...args.cmd ? { done: true } : { idle: DEFAULT_IDLE_MS } };
  if (!args.terminals && (needsTerminal(options) || args.since || args.cmd || args.all)) {
    throw usageError(record, "that wait needs a terminal's name");
  }
  const wait = await prepareWait(options, context);
  const links = (args.terminals ?? []).map((name) => new Link(context.home, name));
  try {
    const patienceMs = Math.min(PATIENCE_MS, Math.max(PATIENCE_MS / 2, args.timeout));
    const refresh = { signal: context.signal, subscribe: wait.subscribeTo, patienceMs };
    await Promise.all(links.map((link) => link.refresh(refresh)));
    const terminals = links.map((link) => waitOn(link, { wait, since: args.since, cmd: args.cmd }));
    // Otherwise the port of an old server, which `run` knew to ignore, would end this wait at once.
    for (const { initial, watched } of terminals) {
      const readyBefore = initial.running.find(({ id }) => id === watched)?.held;
      if (wait.external) Object.assign(wait.external.readyBefore, readyBefore);
    }
    const draft = await wait.whileArmed(() => awaitReply(wait, terminals));
    return args.maxBytes !== undefined || context.complete ? draft : await inSharedRoom(draft);
  } finally {
    await Promise.all(links.map((link) => link.close()));
  }
}

function waitOn(
  link: Link,
  { wait, since, cmd }: { wait: Wait; since?: string; cmd?: number },
): TerminalWait {
  const { state } = link;
  const start = since
    ? withView(link, (view) => resolveSince(since, view))
    // A state that was read from its file may be behind the journal.
    : link.dead || state.fromFile
    ? withView(link, (view) => cursorAt(state, { offset: view.end.offset }))
    : cursorAt(state);
  const named = cmd && withView(link, (view) => {
    const command = view.command(cmd);
    if (!command) throw noSuchCommand(state, cmd);
    return command.id;
  });
  const watched = named || since && start.command || watchedByDefault(state);
  // No command has the id `Infinity`, so a dead terminal answers `dead` and not an old result.
  const doneId = link.dead && !named ? Infinity : watched ?? state.last?.id;
  return new TerminalWait(wait, { link, origin: "wait", start, since: !!since, watched, doneId });
}

/**
 * The running command, or the latest if no reply has given its result. A nested one comes first.
 */
function watchedByDefault({ running, last, reported, phase }: TerminalState): number | undefined {
  const unreported = last && last.id !== reported.command && phase !== "dead" ? last.id : 0;
  return Math.max(running.at(-1)?.id ?? 0, unreported) || undefined;
}
