import { type TerminalState, unreadNotes } from "../../protocol/state.ts";
import { attempt, PRIVATE_FILE, sizeOf } from "../../system/files.ts";
import { ask, type Link } from "./link.ts";

/**
 * A dead terminal has no recorder to hand out its notes, so whoever creates this file gets them.
 */
function receipt(folder: string, { id }: TerminalState): string {
  return `${folder}/notes-read-${id}`;
}

/** The unread notes, which stay unread. */
export function peekNotes(folder: string, state: TerminalState): string[] {
  const notes = unreadNotes(state).map((note) => note.text);
  return notes.length > 0 && state.phase === "dead" && sizeOf(receipt(folder, state)) > 0
    ? []
    : notes;
}

/** The unread notes, which nobody else will then get. */
export async function takeNotes(link: Link): Promise<string[]> {
  if (unreadNotes(link.state).length === 0) return [];
  const taken = await ask(link, ["takeNotes", {}]).catch(() => undefined);
  if (taken || !link.dead) return taken ?? [];
  const options = { createNew: true, mode: PRIVATE_FILE };
  return attempt(() => {
    Deno.writeTextFileSync(receipt(link.folder, link.state), "\n", options);
    return unreadNotes(link.state).map((note) => note.text);
  }) ?? [];
}
