/** Finds the fullest version of a reply that is not too large. Each front measures in its own way. */
import type { Reply } from "./reply.ts";
import { LEAST_OUTPUT_BYTES } from "./shared_room.ts";

export interface Room {
  bytes: number;
  sizeOf(reply: Reply): number;
}

/** Room for what surrounds one terminal's output: its status, cursor and hints. */
export const ENVELOPE_BYTES = 768;

export function fits(reply: Reply, { bytes, sizeOf }: Room): boolean {
  return sizeOf(reply) <= bytes;
}

/** Reads for less than the `bytes` that gave `reply`, until a result fits or none can. */
export async function readLess(
  read: (bytes: number) => Promise<Reply>,
  { reply, bytes, room }: { reply: Reply; bytes: number; room: Room },
): Promise<Reply | undefined> {
  while (bytes > LEAST_OUTPUT_BYTES) {
    const scale = (room.bytes - ENVELOPE_BYTES) / room.sizeOf(reply);
    bytes = Math.max(LEAST_OUTPUT_BYTES, Math.floor(bytes * scale));
    // The call has had its effect, so a failure to read less must not cost it its reply.
    const smaller = await read(bytes).catch(() => undefined);
    if (!smaller || fits(smaller, room)) return smaller;
    reply = smaller;
  }
}

/** The version for the greatest amount from `least` to `most` that fits, if one does. */
export function largestFitting(
  versionFor: (amount: number) => Reply,
  [least, most]: [number, number],
  room: Room,
): Reply | undefined {
  let best: Reply | undefined;
  while (least <= most) {
    const amount = (least + most) >> 1;
    const version = versionFor(amount);
    if (fits(version, room)) [best, least] = [version, amount + 1];
    else most = amount - 1;
  }
  return best;
}
