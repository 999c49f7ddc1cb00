/** A terminal that was opened from inside another is its child. */
import type { TerminalState } from "../../protocol/state.ts";

interface Relative {
  name: string;
  parent?: string;
}

/** The same terminals, with no parent for those whose parent's name has been opened again. */
export function withTrueParents<T extends TerminalState>(all: T[]): T[] {
  const openings = new Map(all.map(({ name, id }) => [name, id]));
  return all.map((state) => {
    const opening = state.parent && state.parentId && openings.get(state.parent);
    return opening && opening !== state.parentId ? { ...state, parent: undefined } : state;
  });
}

/** The roots and all below them, each parent before its children. Reused names can form a loop. */
export function withChildren<T extends Relative>(roots: T[], all: T[]): (T & { depth: number })[] {
  const children = new Map<string | undefined, T[]>();
  for (const one of all) children.get(one.parent)?.push(one) ?? children.set(one.parent, [one]);
  const found = new Map<string, T & { depth: number }>();
  const visit = (terminal: T, depth: number): void => {
    if (found.has(terminal.name)) return;
    found.set(terminal.name, { ...terminal, depth });
    for (const child of children.get(terminal.name) ?? []) visit(child, depth + 1);
  };
  for (const root of roots) visit(root, 0);
  return [...found.values()];
}

export function asTree<T extends Relative>(all: T[]): (T & { depth: number })[] {
  const names = new Set<string | undefined>(all.map(({ name }) => name));
  return withChildren([...all.filter(({ parent }) => !names.has(parent)), ...all], all);
}
