import type { TerminalState } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";
import { allProcesses } from "../../system/processes.ts";
import { within } from "../../system/time.ts";
import { attachClient, refuseMirror } from "../../tmux/attach.ts";
import { tmuxCommand } from "../../tmux/server.ts";
import type { Home } from "../connect/home.ts";
import { deadError } from "../connect/link.ts";

const TMUX_PATIENCE_MS = 5000;

/** Gives the caller's tty to a terminal, until the person leaves, it ends or the signal aborts. */
export async function join(
  home: Home,
  { state, readOnly, signal }: { state: TerminalState; readOnly?: boolean; signal: AbortSignal },
): Promise<void> {
  const { name } = state;
  if (state.phase === "dead") throw deadError(name);
  const reach = async (program?: string): Promise<string[]> => {
    const tmux = tmuxCommand(home, program);
    const answered = await within(
      TMUX_PATIENCE_MS,
      (signal) => refuseMirror(name, { tmux, inside: home.inside, signal }).then(() => true),
    );
    if (answered) return tmux;
    throw new PairmuxError("E_TMUX", "the tmux server does not answer", { command: "doctor" });
  };
  // The person's PATH may have no tmux, or one that the server won't talk to.
  const tmux = await reach().catch((error) => {
    const program = error.code === "E_TMUX" && serversProgram(state);
    if (!program) throw error;
    return reach(program);
  });
  if (!signal.aborted) await attachClient(name, { tmux, readOnly, signal });
}

/** The running server's own file, which can be run even after an upgrade has replaced it. */
function serversProgram({ processes }: TerminalState): string | undefined {
  const pane = allProcesses().find(({ pid }) => pid === processes.pane.pid);
  return pane && `/proc/${pane.parent}/exe`;
}
