export type ErrorCode =
  | "E_NO_TERMINAL"
  | "E_EXISTS"
  | "E_BUSY"
  | "E_DEAD"
  | "E_BAD_ARGS"
  | "E_TMUX"
  | "E_STATE"
  | "E_INTERNAL";

/** A pairmux call to suggest. Each front spells it in its own syntax. */
export interface Call {
  command: string;
  args?: Record<string, unknown>;
}

/** A failure with a known cause. A command that exits non-zero or a timeout is not one. */
export class PairmuxError extends Error {
  override name = "PairmuxError";

  /** @param hint What to run next: one of our calls, or a shell command. */
  constructor(readonly code: ErrorCode, message: string, readonly hint?: Call | string) {
    super(message);
  }
}

/** Ends the message of an error from `run` or `send` that came before anything was typed. */
export const NOT_DELIVERED = " (the input was not delivered)";

export function badArgs(message: string, hint?: Call | string): PairmuxError {
  return new PairmuxError("E_BAD_ARGS", message, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives any thrown value a code. An OS error that gets this far came from our own files. */
export function asPairmuxError(error: unknown): PairmuxError {
  if (error instanceof PairmuxError) return error;
  const message = messageOf(error);
  if (!message.includes("os error")) {
    return new PairmuxError("E_INTERNAL", message, { command: "doctor" });
  }
  return new PairmuxError(
    "E_STATE",
    `cannot use the state dir (PAIRMUX_STATE_DIR chooses another): ${message}`,
    { command: "doctor" },
  );
}
