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
  if (state.phase !== "idle") throw busy(state, asking);
}

/** Why a terminal that is not idle takes no command. */
export function busy(state: TerminalState, asking: Prompt | undefined): PairmuxError {
  if (state.phase === "dead") return notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
  const running = state.running.at(-1);
  const doing = running
    ? `running command ${running.id}: ${running.text}`
    : `still starting${asking ? `, and its rc file asks: ${asking.text}` : ""}`;
  return notDelivered("E_BUSY", `terminal "${state.name}" is ${doing}`);
}
