import type { Shown } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import type { Draft } from "./reply.ts";

/**
 * Which question a reply has shown, and which commands it has shown to be over, if the recorder needs
 * to know. Text that is sent later is refused if it would go to anything else than its caller thinks.
 */
export function shownBy(draft: Partial<Draft>, state: TerminalState): Shown | undefined {
  const asks = draft.prompt !== undefined && state.prompt !== undefined;
  const showsEnd = draft.exit_code !== undefined || draft.status === "idle";
  if (!asks && !(showsEnd && state.addressees)) return undefined;
  const running = state.phase === "starting" ? [0] : state.running.map(({ id }) => id);
  return { asking: asks ? running.at(-1) : undefined, running, lastCommand: state.lastCommand };
}
