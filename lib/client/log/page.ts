/** Cuts a selection of lines to the caller's bounds, and says how to go on. */
import type { Command } from "../../journal/command_index.ts";
import { type Output, type OutputLimits, outputOf, streamSpan } from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import type { Call } from "../../system/errors.ts";
import { MIB } from "../../system/limits.ts";
import { characterBoundary, decode } from "../../system/text.ts";
import { endOfHead, startOfTail } from "../read/long_lines.ts";
import { lostIn } from "../read/lost.ts";
import type { Span, View } from "../read/view.ts";

export interface Selection {
  span: Span;
  command?: Command;
  /** The call that selects this with no bounds. */
  whole: Call;
  /** This same call, for other lines. */
  again(lines: { first?: number; last?: number; skip?: number }): Call;
}

export interface PageOptions extends OutputLimits {
  /** Bytes to leave out at the start of the first line. */
  skip?: number;
}

type Page = Output & Pick<Draft, "next">;

/** A head and a tail together are read into memory, and not streamed, so they need a limit. */
const MAX_BYTES_IN_MEMORY = 64 * MIB;

export function page(view: View, selection: Selection, options: PageOptions): Page {
  const { span, command, whole } = selection;
  const { head, tail, maxBytes } = options;
  if (head !== undefined && tail !== undefined) {
    const bounds = { head, tail, maxBytes: maxBytes ?? MAX_BYTES_IN_MEMORY };
    const ends = outputOf(view, span, { bounds, command, getFull: whole });
    const between = { first: endOfHead(view, span, head) + 1, last: startOfTail(view, span, tail) };
    const hasMiddle = ends.truncated && between.first <= between.last;
    return { ...ends, next: hasMiddle ? [selection.again(between)] : [] };
  }
  const { start } = view.journal;
  const startIsGone = span.from.offset < start.offset && start.offset < span.to.offset;
  const kept = { ...selection, span: startIsGone ? { ...span, from: start } : span };
  const cut = tail === undefined ? firstPage(view, kept, options) : lastPage(view, kept, options);
  return { ...cut, lost: lostIn(view, span, command) };
}

function firstPage(view: View, selection: Selection, options: PageOptions): Page {
  const { span, again } = selection;
  const { head = Infinity, maxBytes = Infinity, skip = 0 } = options;
  const from = { ...span.from, offset: afterSkipping(view, span, skip) };
  const limit = { offset: from.offset + maxBytes + 1, lines: endOfHead(view, span, head) };
  if (span.to.offset <= limit.offset && span.to.lines <= limit.lines) {
    return { body: streamSpan(view, { from, to: span.to }) };
  }
  const to = view.locate(limit);
  if (to.offset > from.offset || head === 0) {
    return {
      body: streamSpan(view, { from, to }),
      truncated: omitted(selection, { from: span.from, to }),
      next: head === 0 ? [] : [again({ first: to.lines + 1 })],
    };
  }
  // Not even one line fits, so the page is a part of it.
  const bytes = view.read(from.offset, limit.offset);
  const length = characterBoundary(bytes, maxBytes);
  const reached = { offset: from.offset + length, lines: from.lines + 1 };
  return {
    output: decode(bytes.subarray(0, length)),
    truncated: omitted(selection, { from: span.from, to: reached }),
    next: [again({ first: reached.lines, skip: reached.offset - span.from.offset })],
  };
}

/** Pages run backwards from here. */
function lastPage(
  view: View,
  selection: Selection,
  { tail = 0, maxBytes = Infinity }: PageOptions,
): Page {
  const { span: { from: first, to }, again, whole } = selection;
  const earliest = to.offset - maxBytes - 1;
  let skipped = startOfTail(view, selection.span, tail);
  if (earliest > first.offset) {
    skipped = Math.max(skipped, view.locate({ offset: earliest - 1 }).lines + 1);
  }
  if (skipped === first.lines) return { body: streamSpan(view, selection.span) };
  const before = (last: number): Call[] => tail > 0 && last > first.lines ? [again({ last })] : [];
  if (skipped === to.lines && tail > 0) {
    // Not even the last line fits, so the page is its end.
    const bounds = { head: 0, tail, maxBytes };
    return {
      ...outputOf(view, selection.span, { bounds, getFull: whole }),
      next: before(skipped - 1),
    };
  }
  const shown = { from: view.locate({ lines: skipped }), to };
  return {
    body: streamSpan(view, shown),
    truncated: omitted(selection, shown),
    next: before(skipped),
  };
}

/** The offset of a whole character that far into the first line, or of that line's end. */
function afterSkipping(view: View, { from }: Span, skip: number): number {
  if (skip === 0) return from.offset;
  const lineEnd = view.locate({ lines: from.lines + 1 }).offset - 1;
  const offset = Math.min(from.offset + skip, lineEnd);
  if (offset <= from.offset) return from.offset;
  return offset - 1 + characterBoundary(view.read(offset - 1, offset + 4), 1, 1);
}

function omitted({ span, whole }: Selection, shown: Span): Output["truncated"] {
  const rest = (field: "lines" | "offset"): number =>
    shown.from[field] - span.from[field] + span.to[field] - shown.to[field];
  return { omitted_lines: rest("lines"), omitted_bytes: rest("offset"), get_full: whole };
}
