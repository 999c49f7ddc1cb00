import type { Project } from "../../protocol/state.ts";
import { identify } from "../../system/processes.ts";
import { Catalog } from "./catalog.ts";
import { addressOfKey, bareName, keyOfAddress } from "./terminal_key.ts";
import { type Caller, Viewpoint } from "./viewpoint.ts";

/** Where `new` or `--create` may open a name. */
export interface Claim {
  /** How the caller names the terminal from now on. */
  name: string;
  /** Missing in a flat set. */
  project?: Project;
}

/**
 * Between the names that one caller uses and the terminals' keys. The rest of the client knows a
 * terminal by the shortest name that reaches it from here, so every hint that repeats it works. A
 * name keeps its first meaning, so a call never changes terminals half-way.
 */
export class Names {
  readonly #catalog: Catalog;
  readonly #keys = new Map<string, string>();
  readonly #names = new Map<string, string>();
  #viewpoint: Viewpoint | undefined;

  /** @param caller Missing for a flat set, where a name is its own key. */
  constructor(folder: string, readonly caller?: Caller) {
    this.#catalog = new Catalog(folder);
  }

  /** A name that reaches no terminal, or several, gives a key that doesn't exist. */
  keyOf(name: string): string {
    if (!this.caller) return name;
    if (name.includes("@")) return keyOfAddress(name);
    if (!this.#keys.has(name)) {
      const found = this.#view.find(name);
      if (found.length !== 1) return found.length > 1 ? `${name}@-` : this.#view.newKey(name);
      this.#keys.set(name, found[0]!);
    }
    return this.#keys.get(name)!;
  }

  nameOf(key: string): string {
    if (!this.caller) return key;
    if (!this.#names.has(key)) {
      const name = bareName(key);
      this.#names.set(key, this.keyOf(name) === key ? name : addressOfKey(key));
    }
    return this.#names.get(key)!;
  }

  /** The shortest name for a terminal that the caller named in any way. */
  shortest(name: string): string {
    return name.includes("@") ? this.nameOf(this.keyOf(name)) : name;
  }

  /** What reaches this terminal from anywhere. */
  addressOf(name: string): string {
    return this.caller ? addressOfKey(this.keyOf(name)) : name;
  }

  /** The root of a terminal's project. */
  rootOf(name: string): string | undefined {
    return this.caller && this.#catalog.entry(this.keyOf(name)).project?.root;
  }

  /** The terminals of every project, read afresh. */
  everywhere(): string[] {
    return this.#catalog.list().map((key) => this.nameOf(key)).sort();
  }

  /** This project's terminals, read afresh. */
  here(): string[] {
    const keys = this.#catalog.list();
    return (this.caller ? this.#view.nearest(keys) : keys).map((key) => this.nameOf(key)).sort();
  }

  countElsewhere(): number {
    const keys = this.caller ? this.#catalog.listed : [];
    return keys.length && keys.length - this.#view.nearest(keys).length;
  }

  /** The addresses of all terminals that share a name. */
  namesakes(name: string): string[] {
    return this.caller ? this.#catalog.named(bareName(name)).map(addressOfKey) : [];
  }

  /** Whether a terminal is among those that its name alone could mean. */
  isInReach(name: string): boolean {
    return !this.caller || this.#view.find(bareName(name)).includes(this.keyOf(name));
  }

  /** Whether a name reaches several terminals. */
  isAmbiguous(name: string): boolean {
    return !!this.caller && this.#view.find(name).length > 1;
  }

  /**
   * Gives a name the meaning that it has for opening: never another project's terminal. There is no
   * claim to an address that doesn't exist, or to a name that the caller has twice.
   *
   * @param cwd The real path of the folder to open it in, if one was given.
   */
  claim(name: string, cwd?: string): Claim | undefined {
    const { caller } = this;
    if (!caller) return name.includes("@") ? undefined : { name };
    const byCwd = cwd && (caller.adopted || !caller.folder);
    const view = byCwd ? new Viewpoint(this.#catalog, { folder: cwd }) : this.#view;
    const keys = name.includes("@") ? [keyOfAddress(name)] : view.own(name);
    const key = keys[0] ?? view.newKey(name);
    const isLocal = key === view.newKey(bareName(name));
    if (keys.length > 1 || !isLocal && !this.#catalog.has(key)) return undefined;
    const project = isLocal ? { ...view.project } : this.#catalog.entry(key).project;
    if (byCwd && project && caller.adopted) {
      caller.adopted.add(project.root);
      project.via = caller.folder;
      project.server = identify(Deno.pid);
    }
    if (name.includes("@")) return { name: this.nameOf(key), project };
    const rivals = byCwd ? this.#view.own(name) : [];
    const isTaken = [this.#keys.get(name) ?? key, ...rivals].some((other) => other !== key);
    if (!isTaken) this.#keys.set(name, key);
    this.#names.set(key, isTaken ? addressOfKey(key) : name);
    return { name: this.nameOf(key), project };
  }

  get #view(): Viewpoint {
    return this.#viewpoint ??= new Viewpoint(this.#catalog, this.caller!);
  }
}
