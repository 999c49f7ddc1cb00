/** A tool's result lands in a model's context, and a client cuts one that is large. */
import type { Reply, TerminalSummary } from "../../client/reply/reply.ts";
import { LEAST_OUTPUT_BYTES } from "../../client/reply/shared_room.ts";
import { DEFAULT_INLINE_BYTES, KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import { textOf } from "./text_form.ts";

const MOST_OUTPUT_BYTES = 256 * KIB;
/** Room for what surrounds one terminal's output: its status, cursor and hints. */
const ENVELOPE_BYTES = 768;

interface Asked {
  maxBytes?: number;
  terminals?: string[];
}

/** How much output to ask of each terminal. Those of one wait share the maximum. */
export function outputBytes({ maxBytes, terminals }: Asked): number {
  return maxBytes === undefined
    ? DEFAULT_INLINE_BYTES - ENVELOPE_BYTES
    : Math.min(maxBytes, Math.floor(MOST_OUTPUT_BYTES / (terminals?.length ?? 1)));
}

export function asksForMore({ maxBytes = 0, terminals }: Asked): boolean {
  return maxBytes * (terminals?.length ?? 1) > DEFAULT_INLINE_BYTES;
}

/** Reads for less than the `bytes` that gave `reply`, until a result fits or none can. */
export async function readLess(
  read: (bytes: number) => Promise<Reply>,
  { reply, bytes }: { reply: Reply; bytes: number },
): Promise<Reply | undefined> {
  while (bytes > LEAST_OUTPUT_BYTES) {
    const scale = (DEFAULT_INLINE_BYTES - ENVELOPE_BYTES) / sizeOf(reply);
    bytes = Math.max(LEAST_OUTPUT_BYTES, Math.floor(bytes * scale));
    reply = await read(bytes);
    if (fits(reply)) return reply;
  }
}

/** The bytes of a result's larger form, escapes and all. */
function sizeOf(reply: Reply): number {
  return Math.max(byteLength(JSON.stringify(reply)), byteLength(textOf(reply)));
}

export function fits(reply: Reply): boolean {
  return sizeOf(reply) <= DEFAULT_INLINE_BYTES;
}

/** The version for the greatest amount from `least` to `most` that fits, if one does. */
export function largestFitting(
  versionFor: (amount: number) => Reply,
  [least, most]: [number, number],
): Reply | undefined {
  let best: Reply | undefined;
  while (least <= most) {
    const amount = (least + most) >> 1;
    const version = versionFor(amount);
    if (fits(version)) [best, least] = [version, amount + 1];
    else most = amount - 1;
  }
  return best;
}

/** Cuts what `ls` lists to what fits. The dead go first, and of those the oldest. */
export function withBoundedList(reply: Reply): Reply {
  const { terminals } = reply;
  if (!terminals || fits(reply)) return reply;
  const isDead = ({ status }: TerminalSummary): number => Number(status === "dead");
  const ranked = terminals
    .toSorted((a, b) => isDead(a) - isDead(b) || b.last_activity.localeCompare(a.last_activity));
  const get_full = terminals.some(({ project }) => project)
    ? "pairmux ls --everywhere"
    : "pairmux ls";
  return largestFitting((count) => {
    const kept = new Set(ranked.slice(0, count));
    return {
      ...reply,
      terminals: terminals.filter((one) => kept.has(one)),
      truncated: { omitted_lines: terminals.length - count, get_full },
    };
  }, [1, terminals.length - 1]) ?? reply;
}
