import type { Delivery, Operations } from "../../protocol/messages.ts";
import { readState } from "../../protocol/state_file.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import { randomId } from "../../system/text.ts";
import { deadError, type Link, silentRecorder } from "../connect/link.ts";
import type * as Replying from "./replying.ts";
import type { Wait } from "./wait.ts";

/** However short the deadline, a shell gets this long to take its input. */
const SHORTEST_MS = 1000;
/** At the deadline the recorder withdraws the input. It gets this long to say that it has. */
const WITHDRAWAL_MS = 400;
/** A wait with no deadline still needs one that JSON can carry. */
const YEAR_MS = 365 * 24 * 3600 * 1000;

type Typing = "run" | "send" | "sendSteps" | "choose";
type Input<Name extends Typing> = Omit<Operations[Name][0], keyof Delivery>;

let replying: Promise<typeof Replying> | undefined;

export function loadReplying(): Promise<typeof Replying> {
  return replying ??= import("./replying.ts");
}

/** Has the recorder type something, at most once. An error says whether it did. */
export async function deliver<Name extends Typing>(
  link: Link,
  [operation, input]: [Name, Input<Name>],
  wait: Wait,
): Promise<Operations[Name][1]> {
  const { deadline, context, conditions } = wait;
  const now = Date.now();
  const token = randomId(10);
  const startBy = Math.min(Math.max(deadline, now + SHORTEST_MS), now + YEAR_MS);
  const request = { ...input, token, startBy } as Operations[Name][0];
  const subscribe = conditions.length > 0 ? wait.subscribeTo : undefined;
  const { command, nested } = input as Partial<Input<"run">>;
  const patienceMs = startBy + WITHDRAWAL_MS - now;
  const result = await link.request(operation, request, {
    signal: context.signal,
    subscribe,
    patienceMs,
    onSent: subscribe && (() => void loadReplying().catch(() => {})),
  }).catch(async (error) => {
    const { explainRefusal } = await loadReplying();
    throw explainRefusal(error, { link, command: nested ? undefined : command });
  });
  if (result !== undefined) return result;
  // The recorder saves a token before it types, and types nothing after `startBy`. So if the token
  // is not in its file, the input can no longer go in.
  const begun = JSON.stringify(attempt(() => readState(link.folder)?.resume) ?? "").includes(token);
  const error = link.dead ? deadError(link.state) : silentRecorder(link);
  throw error.with({ delivery: begun ? "unknown" : "not-delivered" });
}

/** Makes sure that an error from `run` or `send` says what became of the input. */
export function withDelivery(error: unknown, delivered: boolean, signal?: AbortSignal): unknown {
  if (signal?.aborted) return error;
  const known = asPairmuxError(error);
  return known.delivery
    ? known
    : known.with({ delivery: delivered ? "delivered" : "not-delivered" });
}
