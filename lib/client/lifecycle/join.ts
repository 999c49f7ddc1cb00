import { requireSockets } from "../connect/confinement.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";
import { isAlive, processInfo, programOf } from "../../system/processes.ts";
import { within } from "../../system/time.ts";
import { attachClient, refuseMirror } from "../../tmux/attach.ts";
import { findPane, type FoundPane } from "../../tmux/pane.ts";
import type { Home } from "../connect/home.ts";
import { deadError } from "../connect/link.ts";
import { storedStates } from "../connect/stored_state.ts";

const TMUX_PATIENCE_MS = 5000;

/** Gives the caller's tty to a terminal, until the person leaves, it ends or the signal aborts. */
export async function join(
  home: Home,
  { state, readOnly, signal }: { state: TerminalState; readOnly?: boolean; signal: AbortSignal },
): Promise<void> {
  const { name } = state;
  if (state.phase === "dead") throw deadError(state);
  await requireSockets();
  const reach = async (program?: string): Promise<FoundPane> => {
    const found = await within(
      TMUX_PATIENCE_MS,
      async (signal) => ({ pane: await findPane(state, { signal, program, repair: true }) }),
    );
    if (found?.pane) return found.pane;
    const fault = found ? "cannot be reached from here" : "does not answer";
    throw new PairmuxError("E_TMUX", `the tmux server of "${name}" ${fault}`, {
      command: "doctor",
    });
  };
  // The person's PATH may have no tmux, or one that the server won't talk to.
  const pane = await reach().catch((error) => {
    const program = error.code === "E_TMUX" && serversProgram(state);
    if (!program) throw error;
    return reach(program);
  });
  const live = storedStates(home).filter(({ phase }) => phase !== "dead");
  const inside = live.find((other) => other.name === home.inside);
  await refuseMirror(name, { pane, inside, live });
  if (!signal.aborted) await attachClient(pane, { readOnly, signal });
}

/** The running server's own file, which can be run even after an upgrade has replaced it. */
function serversProgram({ processes: { pane } }: TerminalState): string | undefined {
  const server = isAlive(pane) ? processInfo(pane.pid)?.parent : undefined;
  return server ? programOf(server) : undefined;
}
