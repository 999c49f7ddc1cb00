import type { TerminalState } from "../../protocol/state.ts";
import { badArgs } from "../../system/errors.ts";
import { MIB } from "../../system/limits.ts";
import { checksum, encode, NEWLINE } from "../../system/text.ts";
import type { Span, View } from "./view.ts";

/** How far a journal had got. */
export interface Cursor {
  journalId: string;
  /** The end of the settled lines. */
  offset: number;
  /** The command that was running, or 0. */
  command: number;
  /** The length and checksum of the pending text that followed. */
  seen: number;
  seenSum: number;
}

const LONGEST_PENDING = 16 * MIB;
/** A cursor carries four digits of a checksum, as each costs the reader a part of a token. */
const SUMS = 36 ** 4;

export function cursorAt(
  state: TerminalState,
  { offset = state.end.offset, pending = state.pending ?? "", command = state.running.at(-1)?.id }:
    {
      offset?: number;
      pending?: string;
      command?: number;
    } = {},
): Cursor {
  const seen = encode(pending);
  const { journalId } = state;
  return { journalId, offset, command: command ?? 0, seen: seen.length, seenSum: checksum(seen) };
}

export function formatCursor({ journalId, offset, command, seen, seenSum }: Cursor): string {
  const numbers = seen > 0 ? [offset, command, seen, seenSum % SUMS] : [offset, command];
  return [journalId, ...numbers.map((number) => number.toString(36))].join(".");
}

export function parseCursor(text: string): Cursor {
  const [journalId, ...digits] = text.trim().toLowerCase().split(".");
  const [offset = 0, command = 0, seen = 0, seenSum = 0] = digits.map((part) => parseInt(part, 36));
  const wellFormed = (digits.length === 2 || digits.length === 4) && seen <= LONGEST_PENDING &&
    [journalId!, ...digits].every((part) => /^[0-9a-z]{1,10}$/.test(part));
  if (!wellFormed) {
    throw badArgs(`bad --since "${text.slice(0, 80)}": give a reply's cursor, "cmd" or "start"`);
  }
  return { journalId: journalId!, offset, command, seen, seenSum };
}

/** Turns `--since` into a cursor of this terminal's. Cursors for several are joined by commas. */
export function resolveSince(since: string, view: View): Cursor {
  const { state } = view;
  const word = since.trim().toLowerCase();
  if (word === "start" || word === "cmd") {
    const command = word === "cmd" ? view.command(Infinity) : undefined;
    return cursorAt(state, {
      offset: command?.start.offset ?? 0,
      pending: "",
      command: command?.id ?? 0,
    });
  }
  const cursor = since.split(",").map(parseCursor).find((one) => one.journalId === state.journalId);
  const hint = { command: "peek", args: { terminal: state.name } };
  if (!cursor) throw badArgs(`that cursor is another terminal's, not "${state.name}"'s`, hint);
  if (cursor.offset > Math.max(view.end.offset, state.end.offset)) {
    throw badArgs(`that cursor is past the end of "${state.name}"'s journal`, hint);
  }
  return cursor;
}

/** The offset at which new text starts. Pending text that has since been redrawn is all new. */
export function firstUnseen({ offset, seen, seenSum }: Cursor, view: View): number {
  return seen > 0 && checksum(view.read(offset, offset + seen)) % SUMS === seenSum % SUMS
    ? offset + seen
    : offset;
}

/** The text that follows a cursor. It may start in the middle of a line. */
export function spanAfter(cursor: Cursor, view: View): Span {
  let offset = firstUnseen(cursor, view);
  // A line that has only gained its newline has nothing new.
  if (offset > cursor.offset && view.read(offset, offset + 1)[0] === NEWLINE) offset++;
  return { from: { offset, lines: view.locate({ offset }).lines }, to: view.end };
}
