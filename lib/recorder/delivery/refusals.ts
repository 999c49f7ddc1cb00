/** The errors of `run` and `send`, each of which says what became of the input. */
import type { Prompt, TerminalState } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";

export function notDelivered(code: PairmuxError["code"], cause: string): PairmuxError {
  return new PairmuxError(code, cause).with({ delivery: "not-delivered" });
}

export function mayHaveStarted(cause: string): PairmuxError {
  return new PairmuxError("E_INTERNAL", cause).with({ delivery: "maybe-running" });
}

/** @param asking The question that is open, if there is one. */
export function requireIdle(state: TerminalState, asking: Prompt | undefined): void {
  const running = state.running.at(-1);
  if (state.phase === "idle") return;
  if (state.phase === "dead") throw notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
  const doing = running
    ? `running command ${running.id}: ${running.text}`
    : `still starting${asking ? `, and its rc file asks: ${asking.text}` : ""}`;
  throw notDelivered("E_BUSY", `terminal "${state.name}" is ${doing}`);
}
