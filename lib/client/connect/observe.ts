import { PROTOCOL } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Home } from "./home.ts";
import { Link } from "./link.ts";
import { hasRecorder, type Skipped, storedStates } from "./stored_state.ts";

/** Terminals are read this many at a time, or a long list would exceed the limit on open files. */
const AT_ONCE = 128;

/**
 * The states of this project's terminals, or of all. A recorder is asked only if its terminal may
 * be waiting for input. `skipped` gets the terminals that can't be read.
 */
export async function observeAll(
  home: Home,
  { everywhere, signal, skipped }: {
    everywhere?: boolean;
    signal?: AbortSignal;
    skipped?: Skipped[];
  },
): Promise<TerminalState[]> {
  const states: TerminalState[] = storedStates(home, {
    names: home.terminalNames(everywhere),
    skipped,
  });
  const unsure = states.keys();
  const ask = async (): Promise<void> => {
    for (const index of unsure) {
      const state = states[index]!;
      const goesByFile = state.phase === "idle" || state.protocol > PROTOCOL;
      if (state.phase === "dead" || goesByFile && hasRecorder(state)) continue;
      const link = new Link(home, state.name, state);
      states[index] = await link.refresh({ signal }).finally(() => link.close());
    }
  };
  await Promise.all(Array.from({ length: Math.min(AT_ONCE, states.length) }, ask));
  return states;
}
