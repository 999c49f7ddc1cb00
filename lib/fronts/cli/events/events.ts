import type { TerminalState } from "../../../protocol/state.ts";
import { summaryOf } from "../../../client/reply/status.ts";
import { Fleet } from "../../../client/connect/fleet.ts";
import type { Home } from "../../../client/connect/home.ts";
import { type EventDraft, EventTracker } from "./event_tracker.ts";

export { EVENT_KINDS, type EventDraft } from "./event_tracker.ts";

/** A snapshot, and then all that happens in the terminals. It ends only by the signal's abort. */
export async function* eventsOf(
  home: Home,
  { everywhere, signal }: { everywhere?: boolean; signal: AbortSignal },
): AsyncGenerator<EventDraft> {
  const fleet = await Fleet.open(home, { subscribe: "state", everywhere });
  try {
    const first = fleet.states;
    const trackers = new Map(first.map((state) => [state.name, new EventTracker(home, state)]));
    const unread: TerminalState[] = [];
    // States are queued as they arrive. If read later, a dead terminal's last state would be gone
    // once its name was reused.
    fleet.onState = (state) => unread.push(state);
    const terminals = first.map((state) => summaryOf(home, state, everywhere));
    yield { event: "snapshot", at: Date.now(), terminals };
    while (true) {
      await fleet.changes.until(() => unread.length > 0, Infinity, signal);
      for (const state of unread.splice(0)) {
        const tracker = trackers.get(state.name) ?? new EventTracker(home);
        trackers.set(state.name, tracker);
        const project = everywhere ? home.names.rootOf(state.name) : undefined;
        for (const event of tracker.advance(state)) yield { ...event, project };
      }
      signal.throwIfAborted();
    }
  } finally {
    await fleet.close();
  }
}
