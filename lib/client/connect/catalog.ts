import type { Project } from "../../protocol/state.ts";
import { readState } from "../../protocol/state_file.ts";
import { attempt, listFolder } from "../../system/files.ts";
import { projectOf } from "./project.ts";
import { bareName, namesTerminal } from "./terminal_key.ts";

export interface Entry {
  /** Missing while the terminal has no state that can be read. */
  project?: Project;
  /** Its parent's key. */
  parent?: string;
}

/** Which terminals a set has, and whose they are. It reads no more than it is asked for. */
export class Catalog {
  #keys: string[] | undefined;
  #byName: Map<string, string[]> | undefined;
  readonly #entries = new Map<string, Entry>();
  readonly #projects = new Map<string, Project>();

  constructor(readonly folder: string) {}

  has(key: string): boolean {
    if (this.#byName?.get(bareName(key))?.includes(key)) return true;
    return attempt(() => Deno.statSync(`${this.folder}/${key}`)) !== undefined;
  }

  /** Every key, read afresh. */
  list(): string[] {
    const keys = this.#keys = listFolder(this.folder).filter(namesTerminal).sort();
    const byName = this.#byName = new Map<string, string[]>();
    for (const key of keys) {
      byName.get(bareName(key))?.push(key) ?? byName.set(bareName(key), [key]);
    }
    return keys;
  }

  /** Every key, as of the latest listing. */
  get listed(): string[] {
    return this.#keys ?? this.list();
  }

  /** The keys that had this name at the latest listing. */
  named(name: string): string[] {
    if (!this.#byName) this.list();
    return this.#byName!.get(name) ?? [];
  }

  entry(key: string): Entry {
    if (!this.#entries.has(key)) {
      const state = attempt(() => readState(`${this.folder}/${key}`));
      if (!state?.origin) return {};
      this.#entries.set(key, { project: this.#today(state.origin.project), parent: state.parent });
    }
    return this.#entries.get(key)!;
  }

  /** A plain folder may have become part of a work tree. A work tree stays itself, even deleted. */
  #today(project: Project | undefined): Project | undefined {
    if (!project || project.workTree) return project;
    const { root } = project;
    if (!this.#projects.has(root)) this.#projects.set(root, projectOf(root));
    return { ...project, ...this.#projects.get(root)! };
  }
}
