import type { Project } from "../../protocol/state.ts";
import { isAlive } from "../../system/processes.ts";
import type { Catalog } from "./catalog.ts";
import { enclosing, isLinkedWorkTree, type Place, projectOf } from "./project.ts";
import { bareName, keyIn } from "./terminal_key.ts";

export interface Caller extends Place {
  /** The key of the terminal that it runs in. */
  inside?: string;
  /**
   * Set for an MCP server that was started in HOME or `/`, and so has no project to go by: the
   * roots of those that it has opened terminals in.
   */
  adopted?: Set<string>;
}

/** The rules for which terminals a name means to one caller. More than one is an ambiguity. */
export class Viewpoint {
  #project: Project | undefined;

  constructor(readonly catalog: Catalog, readonly caller: Caller) {}

  get project(): Project {
    return this.#project ??= this.#deletedWorkTree() ?? projectOf(this.caller.folder);
  }

  /** The key under which this caller would open a name. */
  newKey(name: string): string {
    return keyIn(this.project.root, name);
  }

  /** The terminals of this name that `new` and `--create` may take as the caller's own. */
  own(name: string): string[] {
    // The usual cases, which must not cost a listing: this very folder's terminal, or the project's.
    if (!this.caller.adopted) {
      const here = keyIn(this.caller.folder, name);
      if (this.catalog.has(here)) return [here];
      const key = this.newKey(name);
      if (key !== here && this.catalog.has(key)) return [key];
    }
    return this.nearest(this.catalog.named(name));
  }

  /** The terminals that a name reaches. */
  find(name: string): string[] {
    const own = this.own(name);
    if (own.length > 0) return own;
    const keys = this.catalog.named(name);
    const { inside } = this.caller;
    const around = inside ? this.catalog.entry(inside) : {};
    const family = keys.filter((key) =>
      inside && (key === inside || key === around.parent || this.#parentOf(key) === inside)
    );
    if (family.length > 0) return family;
    const workTrees = [this.project, ...Array.from(this.caller.adopted ?? [], projectOf)]
      .filter(({ workTree }) => workTree);
    if (workTrees.length > 0) {
      const above = [...new Set(workTrees.flatMap(({ root }) => this.#aboveWorkTree(root, keys)))];
      return above.length > 0 ? above : keys.filter((key) => this.#isNobodys(key));
    }
    const siblings = around.project ? this.#firstIn([around.project.root], keys) : [];
    return siblings.length > 0 ? siblings : keys;
  }

  /** Those of these terminals that are in the caller's project, or else in the nearest above it. */
  nearest(keys: string[]): string[] {
    const { root, workTree } = this.project;
    return this.#firstIn([root, ...workTree ? [] : enclosing(root).slice(1)], keys);
  }

  /** A clone or a submodule is somewhere that one moves to. A linked work tree is another's desk. */
  #aboveWorkTree(root: string, keys: string[]): string[] {
    const isLinked = keys.length > 0 && (this.caller.deleted || isLinkedWorkTree(root));
    const reachable = keys.filter((key) =>
      !(isLinked && this.catalog.entry(key).project?.workTree)
    );
    return this.#firstIn(enclosing(root).slice(1), reachable);
  }

  #firstIn(roots: string[], keys: string[]): string[] {
    for (const root of roots) {
      const found = keys.filter((key) => this.#belongs(key, root));
      if (found.length > 0) return found;
    }
    return [];
  }

  #belongs(key: string, root: string): boolean {
    // The key is enough, so a terminal whose state is damaged or yet to be written is not lost.
    if (key === keyIn(root, bareName(key))) return true;
    const { project } = this.catalog.entry(key);
    if (!project) return false;
    const { adopted } = this.caller;
    const isAdopted = adopted?.size ? adopted.has(project.root) : isOrphanOf(root, project);
    return project.root === root || isAdopted && root === this.project.root;
  }

  /** A journal of format 1 that has lost its state. It is dead, so anyone may read it. */
  #isNobodys(key: string): boolean {
    return key === bareName(key) && !this.catalog.entry(key).project;
  }

  #parentOf(key: string): string | undefined {
    return this.catalog.entry(key).parent;
  }

  /** Its `.git` has gone with it, so only its terminals still say that it was a project. */
  #deletedWorkTree(): Project | undefined {
    const { catalog, caller: { folder, deleted } } = this;
    if (!deleted) return undefined;
    const known = new Set(
      catalog.listed.map((key) => catalog.entry(key).project)
        .flatMap((project) => project?.workTree ? [project.root] : []),
    );
    const standing = projectOf(folder);
    const root = enclosing(folder).find((one) =>
      known.has(one) || standing.workTree && one === standing.root
    );
    return root ? { root, workTree: true } : undefined;
  }
}

/**
 * A server that has adopted nothing yet may have been restarted, so it takes on what an earlier one
 * in its folder opened. While that one runs, its terminals are another agent's.
 */
function isOrphanOf(folder: string, { via, server }: Project): boolean {
  return via === folder && !(server && isAlive(server));
}
