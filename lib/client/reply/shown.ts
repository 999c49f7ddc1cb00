import type { TerminalState } from "../../protocol/state.ts";
import type { Link } from "../connect/link.ts";
import type { Draft } from "./reply.ts";

/**
 * Tells the recorder which question a reply has shown, and which commands it has shown to be over.
 * Text that is sent later is refused if it would go to anything else than its caller thinks.
 */
export function reportShown(link: Link, state: TerminalState, draft: Partial<Draft>): void {
  const asks = draft.prompt !== undefined && state.prompt !== undefined;
  const showsEnd = draft.exit_code !== undefined || draft.status === "idle";
  if (!asks && !(showsEnd && state.addressees)) return;
  const running = state.phase === "starting" ? [0] : state.running.map(({ id }) => id);
  const asking = asks ? running.at(-1) : undefined;
  link.tell("report", { shown: { asking, running, lastCommand: state.lastCommand } });
}
