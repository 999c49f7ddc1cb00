import type { CommandRecord } from "../flags/record.ts";
import type { Args } from "../flags/table.ts";
import { listSegments } from "../journal/segment.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Context } from "../reply/context.ts";
import type { Draft } from "../reply/reply.ts";
import { callOn, summaryOf } from "../reply/status.ts";
import { PairmuxError } from "../system/errors.ts";
import { attempt, listFolder, remove, writePrivate } from "../system/files.ts";
import { lockFile } from "../system/lock.ts";
import { randomId } from "../system/text.ts";
import { within } from "../system/time.ts";
import type { Home } from "../terminal/home.ts";
import { withLink } from "../terminal/link.ts";
import { observeAll } from "../terminal/observe.ts";
import { storedState } from "../terminal/stored_state.ts";

export const record: CommandRecord = {
  name: "prune",
  summary: "Delete dead terminals' journals",
  operands: ["terminal"],
  required: 0,
  flags: ["olderThan", "dryRun"],
  statuses: ["pruned"],
  examples: ["prune", "prune build", "prune --older-than 7d --dry-run"],
};

const LOCK_PATIENCE_MS = 1000;
/** A run dir that no terminal owns after this long was left by a `new` that was killed. */
const ABANDONED_AFTER_MS = 60_000;
const TRASH = ".pruned-";

export async function operate(args: Args, { home, signal }: Context): Promise<Draft> {
  const { terminal, olderThan = 0, dryRun } = args;
  const states = terminal
    ? [await withLink(home, terminal, (link) => link.refresh({ signal }))]
    : await observeAll(home, signal);
  if (terminal && states[0]!.phase !== "dead") {
    throw new PairmuxError(
      "E_BUSY",
      `terminal "${terminal}" is alive; only a dead one can be pruned`,
      callOn(terminal, "kill"),
    );
  }
  const dead = states.filter(({ phase, lastActivity }) =>
    phase === "dead" && Date.now() - lastActivity >= olderThan
  );
  // Throws on a newer format, before anything has gone.
  for (const { name } of dead) listSegments(`${home.terminalFolder(name)}/journal`);
  const terminals = [];
  for (const state of dead) {
    const summary = summaryOf(home, state);
    if (dryRun || await removeTerminal(home, state, signal)) terminals.push(summary);
  }
  if (!dryRun) sweep(home, states.filter(({ phase }) => phase !== "dead"), !terminal);
  return { status: "pruned", terminals, data: dryRun && { dry_run: true } };
}

/** Takes the recorder's lock first, so that a name that is being opened again is left alone. */
async function removeTerminal(
  home: Home,
  { name, id, runDir }: TerminalState,
  parent?: AbortSignal,
): Promise<boolean> {
  const folder = home.terminalFolder(name);
  const lock = await within(
    LOCK_PATIENCE_MS,
    async (signal) => await lockFile(`${folder}/lock`, signal),
    parent,
  )
    .catch((error) => error instanceof Deno.errors.NotFound ? undefined : Promise.reject(error));
  try {
    if (!lock || storedState(home, name)?.id !== id) return false;
    // Moved first, so that no reader meets half a journal.
    Deno.renameSync(folder, home.terminalFolder(TRASH + randomId(8)));
    if (runDir === `${home.runDir}/${id}`) remove(runDir);
    return true;
  } finally {
    lock?.close();
  }
}

function sweep(home: Home, live: TerminalState[], everything: boolean): void {
  for (const name of listFolder(home.terminalFolder(""))) {
    if (name.startsWith(TRASH)) remove(home.terminalFolder(name));
  }
  for (const id of everything ? listFolder(home.runDir) : []) {
    const launch = attempt(() => Deno.statSync(`${home.runDir}/${id}/launch`));
    const abandoned = launch && Date.now() - launch.mtime!.getTime() > ABANDONED_AFTER_MS;
    if (abandoned && !live.some((state) => state.id === id)) remove(`${home.runDir}/${id}`);
  }
  attempt(() => writePrivate(home.changeFile, ""));
}
