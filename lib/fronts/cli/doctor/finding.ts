import type { Context } from "../../../client/reply/context.ts";
import { asPairmuxError, type ErrorCode } from "../../../system/errors.ts";
import { within } from "../../../system/time.ts";
import { NEW_STATE_DIR } from "../../../client/connect/home.ts";

export interface Finding {
  name: string;
  /** A warning is something that pairmux can work without. */
  result: "ok" | "warning" | "failed";
  detail: string;
  code?: ErrorCode;
  /** A command to run, or else advice. */
  fix?: string;
}

export type Verdict = Omit<Finding, "name">;
export type Check = (context: Context, signal: AbortSignal) => Verdict | Promise<Verdict>;

const PATIENCE_MS = 15_000;

/** Makes a check, which fails if it throws or hangs. */
export async function examine(name: string, check: Check, context: Context): Promise<Finding> {
  try {
    const verdict = await within(
      PATIENCE_MS,
      async (signal) => await check(context, signal),
      context.signal,
    );
    return { name, ...verdict ?? { result: "failed", detail: "it did not finish in time" } };
  } catch (error) {
    context.signal?.throwIfAborted();
    const { code, message, hint } = asPairmuxError(error);
    const fix = typeof hint === "string" ? hint : code === "E_STATE" ? NEW_STATE_DIR : undefined;
    return { name, result: "failed", detail: message, code, fix };
  }
}
