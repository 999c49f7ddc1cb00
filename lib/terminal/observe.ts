import type { TerminalState } from "../protocol/state.ts";
import type { Home } from "./home.ts";
import { Link } from "./link.ts";
import { hasRecorder, storedState } from "./stored_state.ts";

/** Keeps a long list of terminals within the limit on open files. */
const AT_ONCE = 128;

/** Every terminal's state. Only those that may be asking for input need their recorder's word. */
export async function observeAll(home: Home, signal?: AbortSignal): Promise<TerminalState[]> {
  const states = home.terminalNames().flatMap((name) => storedState(home, name) ?? []);
  const unsure = states.keys();
  const ask = async (): Promise<void> => {
    for (const index of unsure) {
      const state = states[index]!;
      if (state.phase === "dead" || state.phase === "idle" && hasRecorder(state)) continue;
      const link = new Link(home, state.name, state);
      states[index] = await link.refresh({ signal }).finally(() => link.close());
    }
  };
  await Promise.all(Array.from({ length: Math.min(AT_ONCE, states.length) }, ask));
  return states;
}
