import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { listSegments } from "../journal/segment.ts";
import { leftBehind } from "../protocol/members.ts";
import type { TerminalState } from "../protocol/state.ts";
import type { Context } from "../client/reply/context.ts";
import { type Draft, errorDraft } from "../client/reply/reply.ts";
import { callOn, summaryOf } from "../client/reply/status.ts";
import { survivorParts } from "../client/reply/survivors.ts";
import { messageOf, PairmuxError } from "../system/errors.ts";
import { attempt, writePrivate } from "../system/files.ts";
import { isAlive } from "../system/processes.ts";
import type { Home } from "../client/connect/home.ts";
import { withLink } from "../client/connect/link.ts";
import { observeAll } from "../client/connect/observe.ts";
import { emptyTrash, removeAbandoned, removeTerminal } from "../client/lifecycle/remove.ts";
import { type Skipped, skippedText } from "../client/connect/stored_state.ts";

export const record = {
  name: "prune",
  summary: "Delete the journals of this project's dead terminals",
  details: "A terminal that has left processes running is kept, and they are named in survivors, " +
    "because kill --daemons could not reach them afterwards.",
  operands: ["terminal"],
  required: 0,
  flags: ["olderThan", "dryRun", "everywhere", "force"],
  meanings: { force: "Delete those that have left processes running too" },
  statuses: ["pruned"],
  examples: ["prune", "prune build", "prune --older-than 7d --dry-run"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const KEPT = "it has left processes running; end them first, or leave them with --force";

export async function operate(args: Args, { home, signal }: Context): Promise<Draft> {
  const { terminal, olderThan = 0, dryRun, everywhere, force } = args;
  if (terminal && everywhere) throw usageError(record, "give a name or --everywhere, not both");
  const skipped: Skipped[] = [];
  const states = terminal
    ? [await withLink(home, terminal, (link) => link.refresh({ signal }))]
    : await observeAll(home, { everywhere, signal, skipped });
  const due: TerminalState[] = [];
  for (const state of states) {
    if (state.phase !== "dead" && !terminal) continue;
    try {
      requirePrunable(home, state);
    } catch (error) {
      if (terminal) throw error;
      skipped.push({ name: state.name, reason: messageOf(error) });
      continue;
    }
    if (olderThan === 0 || Date.now() - state.lastActivity >= olderThan) due.push(state);
  }
  const folderOf = ({ name }: TerminalState): string => home.terminalFolder(name);
  const survivors = leftBehind(due.map((state) => ({ folder: folderOf(state), state })));
  const held = new Set(force ? [] : survivors.map(({ daemonOf }) => daemonOf));
  const kept = due.filter((state) => held.has(folderOf(state)));
  const left = survivorParts(home, survivors, kept);
  if (terminal && kept.length > 0) {
    const error = new PairmuxError("E_BUSY", `terminal "${terminal}": ${KEPT}`, left.next![0]);
    return { ...errorDraft(error), survivors: left.survivors };
  }
  skipped.push(...kept.map(({ name }) => ({ name, reason: KEPT })));
  const terminals = [];
  for (const state of due.filter((state) => !held.has(folderOf(state)))) {
    const summary = summaryOf(home, state, everywhere);
    if (dryRun || await removeTerminal(home, state, signal)) terminals.push(summary);
  }
  if (!dryRun) {
    emptyTrash(home);
    if (!terminal) removeAbandoned(home);
    attempt(() => writePrivate(home.changeFile, ""));
  }
  const data = dryRun && { dry_run: true };
  const output = [skippedText(skipped), left.output].filter(Boolean).join("\n");
  return { status: "pruned", ...left, output, terminals, data };
}

function requirePrunable(home: Home, state: TerminalState): void {
  const { name, phase, processes } = state;
  const busy = (fault: string): PairmuxError =>
    new PairmuxError("E_BUSY", `terminal "${name}" ${fault}`, callOn(name, "kill"));
  if (phase !== "dead") throw busy("is alive; only a dead one can be pruned");
  // `kill` finds processes by the terminal's files, so deleting those would leave the shell running
  // for good.
  if (processes.shell && isAlive(processes.shell) && isAlive(processes.pane)) {
    throw busy("has lost its recorder, but its shell still runs; kill it first");
  }
  // Called for its error: a journal of a newer format must not be deleted.
  listSegments(`${home.terminalFolder(name)}/journal`);
}
