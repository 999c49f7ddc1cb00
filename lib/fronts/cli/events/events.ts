import type { TerminalState } from "../../../protocol/state.ts";
import { summaryOf } from "../../../client/reply/status.ts";
import { Fleet } from "../../../client/connect/fleet.ts";
import type { Home } from "../../../client/connect/home.ts";
import { Chronicle, type EventDraft } from "./chronicle.ts";

export { EVENT_KINDS, type EventDraft } from "./chronicle.ts";

/** A snapshot, and then all that happens in any terminal. It ends only by the signal's abort. */
export async function* eventsOf(home: Home, signal: AbortSignal): AsyncGenerator<EventDraft> {
  const fleet = await Fleet.open(home, "state");
  try {
    const first = fleet.states;
    const chronicles = new Map(first.map((state) => [state.name, new Chronicle(home, state)]));
    const unread: TerminalState[] = [];
    // Taken as they come, since a dead terminal's last state is gone once its name is reused.
    fleet.onState = (state) => unread.push(state);
    const terminals = first.map((state) => summaryOf(home, state));
    yield { event: "snapshot", at: Date.now(), terminals };
    while (true) {
      await fleet.changes.until(() => unread.length > 0, Infinity, signal);
      for (const state of unread.splice(0)) {
        const chronicle = chronicles.get(state.name) ?? new Chronicle(home);
        chronicles.set(state.name, chronicle);
        yield* chronicle.advance(state);
      }
      signal.throwIfAborted();
    }
  } finally {
    await fleet.close();
  }
}
