/** What a caller's sandbox denies it, and does to the terminals that it opens. */
import type { Confinement, TerminalState } from "../../protocol/state.ts";
import { messageOf, type PairmuxError, sandboxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import { identify, isAlive } from "../../system/processes.ts";
import { askThePerson, currentSandbox } from "../../system/sandbox.ts";
import type { Home } from "./home.ts";
import { storedState } from "./stored_state.ts";

/** Nothing can be there and no file's mode guards it, so only a policy can refuse it. */
const NO_SOCKET = "/dev/null/none";
const MOST_NAMES = 10;

export const DENIES_SOCKETS = "denies Unix sockets, without which pairmux can read terminals " +
  "(ls, peek, log) but cannot open, drive or wait for one";

export function socketsDenied(): PairmuxError {
  return sandboxError(DENIES_SOCKETS);
}

/** Whether a failure to connect was a policy's doing, and not the socket's own mode. */
export async function isDenial(error: unknown): Promise<boolean> {
  // EPERM, or Linux's EAFNOSUPPORT, which is how systemd refuses.
  if (/\(os error (1|97)\)/.test(messageOf(error))) return true;
  const isRefusal = (error: unknown): boolean => error instanceof Deno.errors.PermissionDenied;
  return isRefusal(error) && isRefusal(await tryNoSocket());
}

function tryNoSocket(): Promise<unknown> {
  return Deno.connect({ transport: "unix", path: NO_SOCKET }).catch((error) => error);
}

export async function socketsAreDenied(): Promise<boolean> {
  return isDenial(await tryNoSocket());
}

/** A policy may allow the use of sockets, and deny only the making of one. */
export async function makingSocketsIsDenied(folder: string): Promise<boolean> {
  try {
    Deno.listen({ transport: "unix", path: `${folder}/trial` }).close();
    return false;
  } catch (error) {
    return await isDenial(error);
  }
}

export async function requireSockets(): Promise<void> {
  if (await socketsAreDenied()) throw socketsDenied();
}

/** For a terminal that is about to be opened: the sandbox that it would die with, if any. */
export function ownConfinement(): Confinement | undefined {
  const sandbox = currentSandbox();
  return sandbox?.takesAllAlong ? { name: sandbox.name, init: identify(1) } : undefined;
}

interface Caller {
  home: Home;
  /** It is a server, so a sandbox around it outlasts the call. */
  lasts?: boolean;
}

/** Says that a terminal opened by this caller won't last, unless its sandbox outlives its calls. */
export function shortLife({ home, lasts }: Caller): string | undefined {
  const sandbox = currentSandbox();
  if (!sandbox?.takesAllAlong || lasts || isInTerminalOfSameSandbox(home)) return undefined;
  const ends = sandbox.isPerCall ? "ends" : "may end";
  return `a terminal opened here dies with ${sandbox.name}, which ${ends} with this call`;
}

export function shortLifeWarning(caller: Caller): string | undefined {
  const fault = shortLife(caller);
  return fault && `${fault}. ${askThePerson(currentSandbox())}`;
}

function isInTerminalOfSameSandbox(home: Home): boolean {
  const { inside } = home;
  const state = inside ? attempt(() => storedState(home, inside)) : undefined;
  return state !== undefined && isAlive(state.processes.pane);
}

/** Says which of these terminals died with a sandbox, and which can't be asked about a prompt. */
export function sandboxWarning(states: TerminalState[]): string | undefined {
  const lost = states.filter(({ endedWith }) => endedWith);
  const unasked = states.filter(({ outOfReach, phase, prompt }) =>
    outOfReach && phase !== "idle" && !prompt
  );
  const sandbox = lost.length > 0 ? currentSandbox() : undefined;
  return [
    unasked.length > 0 &&
    `${namesOf(unasked)} may be waiting for input, which cannot be seen from here`,
    lost.length > 0 &&
    `${namesOf(lost)} died when the sandbox that it was opened in ended: ${lost[0]!.endedWith}`,
    sandbox?.takesAllAlong && `a terminal opened here will do the same. ${askThePerson(sandbox)}`,
  ].filter(Boolean).join("; ") || undefined;
}

function namesOf(states: TerminalState[]): string {
  const names = states.slice(0, MOST_NAMES).map(({ name }) => `"${name}"`).join(", ");
  return states.length === 1
    ? names
    : `each of ${names}${states.length > MOST_NAMES ? " and others" : ""}`;
}
