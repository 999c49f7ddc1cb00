/** What `run --create` does before it runs anything. It is no command of its own. */
import { shortLifeWarning } from "../client/connect/confinement.ts";
import { OPEN_FLAGS } from "./flags/table.ts";
import type { Opening } from "./new.ts";
import type { Reopened } from "../client/reply/reply.ts";
import type { TerminalState } from "../protocol/state.ts";
import { afterDoing, PairmuxError } from "../system/errors.ts";
import { claimName } from "../client/connect/not_found.ts";
import { Link } from "../client/connect/link.ts";
import { hasRecorder, storedState } from "../client/connect/stored_state.ts";

/** Links to the caller's own terminal of this name, which it opens if that is missing or dead. */
export async function linkOrOpen(
  given: string,
  { setup, context, deadline }: Opening,
): Promise<{ link: Link; reopened?: Reopened; warning?: string }> {
  const { home, signal } = context;
  // These load on use, since most calls find a live terminal and ask nothing of it.
  const loadSettings = (): Promise<typeof import("../client/lifecycle/settings.ts")> =>
    import("../client/lifecycle/settings.ts");
  const cwd = setup.cwd &&
    (await import("../client/lifecycle/open.ts")).workingDirectory(setup.cwd);
  const claim = claimName(home, given, cwd);
  const stored = storedState(home, claim.name);
  let link = stored && new Link(home, claim.name, stored);
  if (link && !link.dead && !hasRecorder(link.state)) await link.refresh(context);
  if (!link || link.dead) {
    const { options = setup, unknown = undefined } = link
      ? await (await loadSettings()).restoredOptions(link.state, setup, signal)
      : {};
    const reopened = link && { ...deathOf(link.state, stored!), unknown };
    try {
      const { openReady } = await import("./new.ts");
      const opened = await openReady(claim, { setup: options, context, deadline });
      return { link: opened, reopened, warning: shortLifeWarning(context) };
    } catch (error) {
      const code = error instanceof PairmuxError && error.code;
      // The terminal was opened, and its new shell died at once.
      if (code === "E_DEAD") throw afterDoing(error, { reopened });
      if (code !== "E_EXISTS") throw error;
      link = new Link(home, claim.name);
    }
  }
  try {
    const asksForSettings = OPEN_FLAGS.some((flag) => setup[flag] !== undefined);
    if (asksForSettings) await (await loadSettings()).requireSettings(link, setup, signal);
    return { link };
  } catch (error) {
    await link.close();
    throw error;
  }
}

/** Only a recorder that saw the end writes "dead" to its file. */
function deathOf(
  { exitCode, diedDuring, endedWith }: TerminalState,
  stored: TerminalState,
): Reopened {
  const sawEnd = stored.phase === "dead" && stored.id !== "";
  const unseen = endedWith ? "sandbox-ended" : "crashed";
  const died = exitCode !== undefined ? "exited" : sawEnd ? "killed" : unseen;
  return { died, exit_code: exitCode, cmd: diedDuring };
}
