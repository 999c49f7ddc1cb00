/** What every way of delivering input shares: announcing a command, and saying how far it got. */
import type { Operations } from "../protocol/messages.ts";
import { PairmuxError } from "../system/errors.ts";
import { clip } from "../system/text.ts";
import type { InputParts } from "./parts.ts";
import type { Typed } from "./store.ts";

export type RunRequest = Operations["run"][0];

/** Input such as Ctrl-C gets this long to end a command before `run` calls the terminal busy. */
export const AFTER_INPUT_MS = 1000;

export function announce(parts: InputParts, { token, command, held }: RunRequest): Typed {
  const { store: { resume }, commands, redactor } = parts;
  commands.typedText = redactor.mask(command);
  return resume.typed = {
    token,
    serial: ++resume.serial,
    text: clip(commands.typedText, 1000),
    held,
  };
}

export function requireIdle({ store: { state }, prompts }: InputParts): void {
  const running = state.running.at(-1);
  if (state.phase === "idle") return;
  if (state.phase === "dead") throw notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
  const asking = prompts.current;
  const doing = running
    ? `running command ${running.id}: ${running.text}`
    : `still starting${asking ? `, and its rc file asks: ${asking.text}` : ""}`;
  throw notDelivered("E_BUSY", `terminal "${state.name}" is ${doing}`);
}

export function notDelivered(code: PairmuxError["code"], cause: string): PairmuxError {
  return new PairmuxError(code, cause).with({ delivery: "not-delivered" });
}

export function mayHaveStarted(cause: string): PairmuxError {
  return new PairmuxError("E_INTERNAL", cause).with({ delivery: "maybe-running" });
}
