/** A tool's result lands in a model's context, and a client cuts one that is large. */
import type { Reply, TerminalSummary } from "../../client/reply/reply.ts";
import { ENVELOPE_BYTES, fits, largestFitting, type Room } from "../../client/reply/room.ts";
import { textOf } from "../../client/reply/text_form.ts";
import { DEFAULT_INLINE_BYTES, KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";

const MOST_OUTPUT_BYTES = 256 * KIB;

/** A result is measured in its larger form, escapes and all. */
export const RESULT_ROOM: Room = {
  bytes: DEFAULT_INLINE_BYTES,
  sizeOf: (reply) => Math.max(byteLength(JSON.stringify(reply)), byteLength(textOf(reply))),
};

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

/** Cuts what `ls` lists to what fits. The dead go first, and of those the oldest. */
export function withBoundedList(reply: Reply): Reply {
  const { terminals } = reply;
  if (!terminals || fits(reply, RESULT_ROOM)) return reply;
  const isDead = ({ status }: TerminalSummary): number => Number(status === "dead");
  const ranked = terminals
    .toSorted((a, b) => isDead(a) - isDead(b) || b.last_activity.localeCompare(a.last_activity));
  const get_full = terminals.some(({ project }) => project)
    ? "pairmux ls --everywhere"
    : "pairmux ls";
  const keeping = (count: number): Reply => {
    const kept = new Set(ranked.slice(0, count));
    return {
      ...reply,
      terminals: terminals.filter((one) => kept.has(one)),
      truncated: { omitted_lines: terminals.length - count, get_full },
    };
  };
  return largestFitting(keeping, [1, terminals.length - 1], RESULT_ROOM) ?? reply;
}
