/**
 * Which state dir is the default. Clients pass an MCP server few variables, so a caller that has
 * `XDG_STATE_HOME` and one that hasn't must arrive at the same folder. They meet at the usual place
 * under HOME, which is a link to the XDG place if that came first.
 */
import { attempt, listFolder, makeFolder } from "../../system/files.ts";
import { dirname, isAbsolute } from "../../vendor/path.js";

interface Places {
  usual?: string;
  xdg?: string;
}

function places(): Places {
  const [home, xdg] = [Deno.env.get("HOME"), Deno.env.get("XDG_STATE_HOME")];
  return {
    usual: home ? `${home}/.local/state/pairmux-ts` : undefined,
    // The XDG specification says to ignore a relative path.
    xdg: xdg && isAbsolute(xdg) ? `${xdg}/pairmux-ts` : undefined,
  };
}

export function defaultStateDir(): string | undefined {
  const { usual, xdg } = places();
  if (!usual || !xdg) return usual ?? xdg;
  // Version 0.1.0 may have filled both, and then the caller keeps the terminals that it had.
  if (exists(usual)) return holdsTerminals(xdg) ? xdg : usual;
  linkUsualPlace();
  return xdg;
}

/** Makes the default state dir, and the way to it for callers with fewer variables. */
export function makeDefaultStateDir(folder: string): void {
  const { usual } = places();
  if (usual && !exists(usual)) removeStaleLink(usual);
  makeFolder(folder);
  linkUsualPlace();
}

/** HOME may be read-only, and then each caller has the folder that it can write. */
function linkUsualPlace(): void {
  const { usual, xdg } = places();
  if (!usual || !xdg || exists(usual) || !exists(xdg)) return;
  attempt(() => {
    makeFolder(dirname(usual));
    removeStaleLink(usual);
    Deno.symlinkSync(xdg, usual);
  });
}

/** Only a link such as ours, to a folder that has gone. */
function removeStaleLink(path: string): void {
  attempt(() => Deno.readLinkSync(path).endsWith("/pairmux-ts") && Deno.removeSync(path));
}

function exists(path: string): boolean {
  return attempt(() => Deno.statSync(path)) !== undefined;
}

function holdsTerminals(stateDir: string): boolean {
  return listFolder(stateDir).some((set) =>
    attempt(() => listFolder(`${stateDir}/${set}/terminals`).length)
  );
}
