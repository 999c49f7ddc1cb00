/** The results of several terminals are one reply, and so share its room. */
import { DEFAULT_INLINE_BYTES } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import type { Draft } from "./reply.ts";

/** Enough for a line. */
export const LEAST_OUTPUT_BYTES = 128;

/** The same outcome, with at most this much of each terminal's output. */
export async function recut(draft: Draft, maxBytes: number): Promise<Draft> {
  const results = await Promise.all((draft.results ?? []).map((one) => recut(one, maxBytes)));
  return { ...draft, ...await draft.recut?.(maxBytes), results };
}

/** Short outputs stay whole, and the long ones share the rest equally. */
export function inSharedRoom(draft: Draft): Draft | Promise<Draft> {
  const sizes = (draft.results ?? []).map(textBytes).sort((a, b) => a - b);
  let room = DEFAULT_INLINE_BYTES;
  for (const [at, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - at));
    if (size > share) return recut(draft, Math.max(LEAST_OUTPUT_BYTES, share));
    room -= size;
  }
  return draft;
}

export function hasNotes({ notes, results }: Draft): boolean {
  return !!notes?.length || !!results?.some(hasNotes);
}

export function textBytes({ output = "", before = "", screen = "", cause = [] }: Draft): number {
  return cause.reduce(
    (sum, { text }) => sum + byteLength(text),
    byteLength(output + before + screen),
  );
}
