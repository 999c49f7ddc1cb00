/** Which project a folder is in. The files say, so no call has to start `git`. */
import type { Project } from "../../protocol/state.ts";
import { variable } from "../../system/environment.ts";
import { attempt } from "../../system/files.ts";

/** Where a call is made from. */
export interface Place {
  /** A real path, or "" if nothing is known of it. */
  folder: string;
  deleted?: boolean;
}

export function currentPlace(): Place {
  // The launcher has moved to / if the caller's directory was deleted.
  const left = variable("PAIRMUX_CWD_GONE");
  const folder = left ? undefined : attempt(Deno.cwd);
  if (folder) return { folder };
  const path = left ?? attempt(() => Deno.readLinkSync("/proc/self/cwd")) ?? "";
  return { folder: path.startsWith("/") ? path.replace(/ \(deleted\)$/, "") : "", deleted: true };
}

/** HOME and `/` hold everyone's work, so they enclose nothing, even with a `.git` of their own. */
export function isCommonGround(folder: string): boolean {
  return folder === "/" || folder === "" || folder === realHome();
}

/** A folder and those that enclose it, nearest first. */
export function enclosing(folder: string): string[] {
  const folders: string[] = [];
  for (let at = folder; !isCommonGround(at); at = at.slice(0, at.lastIndexOf("/"))) {
    folders.push(at);
  }
  return folders;
}

/** The git work tree that holds a folder, or else the folder itself. */
export function projectOf(folder: string): Project {
  const root = enclosing(folder).find(isWorkTree);
  return { root: root ?? folder, workTree: root !== undefined };
}

/** Whether `git worktree add` made this work tree. A submodule's git dir has no `commondir`. */
export function isLinkedWorkTree(root: string): boolean {
  const pointer = attempt(() => Deno.readTextFileSync(`${root}/.git`));
  const gitDir = pointer?.replace(/^gitdir: /, "").trimEnd();
  if (!gitDir) return false;
  const path = gitDir.startsWith("/") ? gitDir : `${root}/${gitDir}`;
  return attempt(() => Deno.statSync(`${path}/commondir`)) !== undefined;
}

/** An empty `.git` folder, such as a sandbox leaves, is no repository to git either. */
function isWorkTree(folder: string): boolean {
  const entry = attempt(() => Deno.statSync(`${folder}/.git`));
  if (!entry?.isDirectory) return entry?.isFile ?? false;
  return attempt(() => Deno.lstatSync(`${folder}/.git/HEAD`)) !== undefined;
}

let knownHome: { given?: string; real?: string } = {};

function realHome(): string | undefined {
  const given = variable("HOME");
  if (given !== knownHome.given) {
    knownHome = { given, real: given && attempt(() => Deno.realPathSync(given)) };
  }
  return knownHome.real;
}
