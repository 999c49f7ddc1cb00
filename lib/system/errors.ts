import { askThePerson, currentSandbox } from "./sandbox.ts";

export type ErrorCode =
  | "E_NO_TERMINAL"
  | "E_EXISTS"
  | "E_BUSY"
  | "E_DEAD"
  | "E_ENDED"
  | "E_BAD_ARGS"
  | "E_TMUX"
  | "E_STATE"
  | "E_SANDBOX"
  | "E_INTERNAL";

/** A pairmux call to suggest. Each front spells it in its own syntax. */
export interface Call {
  command: string;
  args?: Record<string, unknown>;
}

/** What became of the input of a `run` or `send` that failed. */
export type InputDelivery = keyof typeof DELIVERY_ENDINGS;

/** How an error's message ends for each. */
export const DELIVERY_ENDINGS = {
  "not-delivered": " (the input was not delivered)",
  "delivered": " (the input was delivered)",
  "maybe-running": " (the input was delivered, and may be running)",
  "maybe-partial": " (the input may have been delivered in part)",
  "unknown": " (the input may have been delivered)",
} as const;

/** How the terminal that `--create` opened again had died. */
export interface Reopened {
  /** `crashed` means that its recorder vanished, as when the machine restarts. */
  died: "exited" | "killed" | "crashed" | "sandbox-ended";
  exit_code?: number;
  /** The command that was running then. */
  cmd?: number;
  /** The settings that its files didn't keep, and that now have their defaults. */
  unknown?: string[];
}

/** What happened although a call failed, as fields of its reply. */
export interface ErrorResult {
  /** With `E_ENDED`, these three are of the command that the input was meant for. */
  cmd?: number;
  exit_code?: number;
  output?: string;
  /** The question that a refused `--choose` has left open, as a `Prompt`. */
  prompt?: {
    text: string;
    kind: "line" | "secret" | "confirm" | "pager" | "fullscreen";
    certain: boolean;
  };
  reopened?: Reopened;
  replaced?: { cmd: number; text: string };
}

/** A failure with a known cause. A command that exits non-zero or a timeout is not one. */
export class PairmuxError extends Error {
  override name = "PairmuxError";

  /**
   * @param reason The message, less its ending about the input.
   * @param hint What to run next: one of our calls, or a shell command.
   * @param delivery Only "not-delivered" makes it safe to send the same input again.
   */
  constructor(
    readonly code: ErrorCode,
    readonly reason: string,
    readonly hint?: Call | string,
    readonly delivery?: InputDelivery,
    readonly result?: ErrorResult,
  ) {
    super(delivery ? reason + DELIVERY_ENDINGS[delivery] : reason);
  }

  /** A copy with some fields changed. */
  with(
    changes: Partial<Pick<PairmuxError, "reason" | "hint" | "delivery" | "result">>,
  ): PairmuxError {
    const { reason = this.reason, hint = this.hint, delivery = this.delivery } = changes;
    return new PairmuxError(this.code, reason, hint, delivery, changes.result ?? this.result);
  }
}

/** Adds to an error what the call had already done, which no later reply would tell. */
export function afterDoing(error: unknown, done: ErrorResult): unknown {
  if (!(error instanceof PairmuxError)) return error;
  const facts = Object.entries(done).filter(([, value]) => value !== undefined);
  if (facts.length === 0) return error;
  return error.with({ result: { ...error.result, ...Object.fromEntries(facts) } });
}

export function badArgs(message: string, hint?: Call | string): PairmuxError {
  return new PairmuxError("E_BAD_ARGS", message, hint);
}

/** @param fault What the sandbox does, as the rest of a sentence. */
export function sandboxError(fault: string): PairmuxError {
  const sandbox = currentSandbox();
  const reason = `${sandbox?.name ?? "a sandbox"} ${fault}. ${askThePerson(sandbox)}`;
  return new PairmuxError("E_SANDBOX", reason, { command: "doctor" });
}

/** The error for a write that a sandbox refused, with EPERM or EROFS, if that is what this is. */
export function readOnlySandbox(error: unknown): PairmuxError | undefined {
  const message = messageOf(error);
  if (!/\(os error (1|30)\)/.test(message) || !currentSandbox()) return undefined;
  return sandboxError(`does not let pairmux write to its state dir (${message})`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An OS error's own words, without its number or the call that met it. */
export function causeOf(error: unknown): string {
  return messageOf(error).split(" (os error")[0]!;
}

/** Gives any thrown value a code. An OS error that gets this far came from our own files. */
export function asPairmuxError(error: unknown): PairmuxError {
  if (error instanceof PairmuxError) return error;
  const message = messageOf(error);
  // Deno has no one class for OS errors, so its wording is all that there is to go by.
  if (!message.includes("os error")) {
    return new PairmuxError("E_INTERNAL", message, { command: "doctor" });
  }
  return readOnlySandbox(error) ?? new PairmuxError(
    "E_STATE",
    `cannot use the state dir (PAIRMUX_STATE_DIR chooses another): ${message}`,
    { command: "doctor" },
  );
}
