import { lastExitCode, statusOf, type TerminalState } from "../../../protocol/state.ts";
import { attempt } from "../../../system/files.ts";
import { firstLine } from "../../../system/text.ts";
import { asTree, withTrueParents } from "../../../client/lifecycle/family.ts";
import type { Home } from "../../../client/connect/home.ts";
import { lastLines } from "../../../client/read/last_lines.ts";
import { peekNotes } from "../../../client/connect/notes.ts";
import { withView } from "../../../client/read/view.ts";
import { type Card, MOST_TAIL_LINES } from "./render.ts";

/** A state never changes, so the journal is read once for each. */
const tails = new WeakMap<TerminalState, string[]>();
const lastCommands = new WeakMap<TerminalState, string>();

/** The live terminals, each under its parent, and then the dead, latest first. */
export function cardsOf(home: Home, states: TerminalState[]): Card[] {
  const live = withTrueParents(states).filter(({ phase }) => phase !== "dead");
  const dead = states.filter(({ phase }) => phase === "dead")
    .sort((a, b) => b.lastActivity - a.lastActivity);
  const cards = [
    ...asTree(live.map((state) => ({ name: state.name, parent: state.parent, state })))
      .map(({ state, depth }) => cardOf(home, { state, depth })),
    ...dead.map((state) => cardOf(home, { state, depth: 0 })),
  ];
  const roots = cards.map(({ name }) => home.names.rootOf(name));
  const labels = labelsOf([...new Set(roots.flatMap((root) => root || []))]);
  if (labels.size > 1) cards.forEach((card, index) => card.project = labels.get(roots[index]!));
  return cards;
}

/** As few of each root's last folders as tell it from the others. */
function labelsOf(roots: string[]): Map<string, string> {
  return new Map(roots.map((root) => {
    const endings = root.split("/").map((_, at, folders) => folders.slice(-1 - at).join("/"));
    const isOwn = (ending: string): boolean =>
      ending !== "" && !roots.some((other) => other !== root && other.endsWith(`/${ending}`));
    return [root, endings.find(isOwn) ?? root];
  }));
}

function cardOf(home: Home, { state, depth }: { state: TerminalState; depth: number }): Card {
  const source = { folder: home.terminalFolder(state.name), state };
  const running = state.running.at(-1);
  const remembered = <T>(cache: WeakMap<TerminalState, T>, read: () => T): T => {
    if (!cache.has(state)) cache.set(state, read());
    return cache.get(state)!;
  };
  return {
    name: state.name,
    depth,
    status: statusOf(state),
    exitCode: lastExitCode(state),
    get command(): string {
      return running?.text ?? remembered(lastCommands, () => lastCommandOf(source));
    },
    since: running?.startedAt ?? state.lastActivity,
    notes: attempt(() => peekNotes(source.folder, state)) ?? [],
    tail: () => remembered(tails, () => lastLines(source, MOST_TAIL_LINES)),
  };
}

function lastCommandOf(source: { folder: string; state: TerminalState }): string {
  const { last } = source.state;
  const [command] = last &&
      attempt(() => withView(source, ({ journal }) => [...journal.commands(last.header)])) || [];
  return firstLine(command?.text ?? "");
}
