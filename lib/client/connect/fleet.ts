import { requireSockets } from "./confinement.ts";
import type { Subscription } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { attempt } from "../../system/files.ts";
import { Changes } from "../../system/time.ts";
import { watchFolder } from "../../system/watch.ts";
import type { Home } from "./home.ts";
import { Link } from "./link.ts";
import { storedState } from "./stored_state.ts";

interface FleetOptions {
  subscribe: Subscription;
  /** Every project's terminals, and not just the caller's. */
  everywhere?: boolean;
}

/** A live view of terminals, present and future. It subscribes first and reads second. */
export class Fleet {
  /** Fires when a terminal appears, changes or is pruned. */
  readonly changes = new Changes();
  /** Hears each state of each terminal, before `changes` fires. */
  onState: (state: TerminalState) => void = () => {};
  readonly #links = new Map<string, Link>();
  readonly #closing = new Set<Promise<unknown>>();
  readonly #stopWatching: () => void;
  #closed = false;

  private constructor(readonly home: Home, readonly options: FleetOptions) {
    home.create();
    this.#stopWatching = watchFolder(home.folder, () => this.#scan());
  }

  /** Resolves once every live recorder has answered. */
  static async open(home: Home, options: FleetOptions): Promise<Fleet> {
    await requireSockets();
    const fleet = new Fleet(home, options);
    await fleet.#scan();
    return fleet;
  }

  /** By name. */
  get states(): TerminalState[] {
    return [...this.#links.values()].map((link) => link.state)
      .sort((a, b) => a.name < b.name ? -1 : 1);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#stopWatching();
    await Promise.all([...this.#links.values()].map((link) => link.close()));
    await Promise.all(this.#closing);
  }

  async #scan(): Promise<void> {
    if (this.#closed) return;
    const names = new Set(attempt(() => this.home.terminalNames(this.options.everywhere)));
    const joining: Promise<unknown>[] = [];
    let changed = false;
    for (const name of new Set([...names, ...this.#links.keys()])) {
      const known = this.#links.get(name);
      if (known && !known.dead) continue;
      const state = attempt(() => storedState(this.home, name));
      if (state?.id === known?.state.id) continue;
      changed = true;
      this.#links.delete(name);
      const link = state && attempt(() => new Link(this.home, name, state));
      if (!link) continue;
      this.#links.set(name, link);
      this.onState(link.state);
      link.changes.listen(() => {
        if (this.#links.get(name) !== link) return;
        this.onState(link.state);
        this.changes.notify();
        // A new terminal may already have taken the name, and would otherwise be missed.
        if (link.dead) queueMicrotask(() => this.#scan());
      });
      const joined = link.refresh({ subscribe: this.options.subscribe }).catch(() => {})
        .finally(() => this.#closing.delete(joined));
      this.#closing.add(joined);
      joining.push(joined);
    }
    if (changed) this.changes.notify();
    await Promise.all(joining);
  }
}
