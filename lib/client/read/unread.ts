/** How far the replies of `run`, `send` and `wait` have got in a terminal's text. */
import type { ReadTo, TerminalState } from "../../protocol/state.ts";
import { type Cursor, cursorAt } from "./cursor.ts";

export function readTo({ offset, seen, seenSum }: Cursor): ReadTo {
  return { offset, seen, seenSum };
}

/** Where the last reply left off. If none has been given, the latest command's start. */
export function firstUnread(state: TerminalState): Cursor {
  const { reported, running, last } = state;
  const offset = (running[0] ?? last)?.start.offset;
  return { ...cursorAt(state, { offset, pending: "" }), ...reported.text };
}
