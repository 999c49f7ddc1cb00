/** Output is cut before a reply's notes are known, so with them its text may be too long. */
import { DEFAULT_INLINE_BYTES } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import type { Home } from "../connect/home.ts";
import { withoutOverflow } from "./overflow.ts";
import { type Draft, present, type Reply, type SpellCall } from "./reply.ts";
import { fits, readLess } from "./room.ts";
import { recut, textBytes } from "./shared_room.ts";

export interface NoteRoomOptions {
  home: Home;
  spellCall: SpellCall;
  /** What the caller asked for, of each terminal's output. */
  maxBytes?: number;
}

/** Output gives way first, since the journal has it. Notes that still don't fit go to a file. */
export async function withRoomForNotes(
  draft: Draft,
  { home, spellCall, maxBytes }: NoteRoomOptions,
): Promise<Reply> {
  const asked = (maxBytes ?? 0) * (draft.results?.length || 1);
  const room = { bytes: Math.max(DEFAULT_INLINE_BYTES, asked), sizeOf: allTextBytes };
  const reply = present(draft, spellCall);
  if (fits(reply, room)) return reply;
  const smaller = await readLess(
    async (less) => present(await recut(draft, less), spellCall),
    { reply, bytes: maxBytes ?? DEFAULT_INLINE_BYTES, room },
  );
  return smaller ?? withoutOverflow(reply, room, home);
}

function allTextBytes(draft: Draft): number {
  const { notes = [], results = [] } = draft;
  const own = textBytes(draft) + byteLength(notes.join(""));
  return results.reduce((sum, result) => sum + allTextBytes(result), own);
}
