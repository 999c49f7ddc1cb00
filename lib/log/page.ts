/** Cuts a selection of lines to the caller's bounds, and says how to go on. */
import type { Args } from "../flags/table.ts";
import type { Command } from "../journal/command_index.ts";
import { type Output, outputOf } from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import type { Call } from "../system/errors.ts";
import { MIB } from "../system/limits.ts";
import { characterBoundary, decode } from "../system/text.ts";
import type { Span, View } from "../terminal/view.ts";

export interface Selection {
  span: Span;
  command?: Command;
  /** The call that selects this with no bounds. */
  whole: Call;
  /** This same call, for other lines. */
  again(lines: { first?: number; last?: number; skip?: number }): Call;
}

/** A head and a tail together are held in memory. */
const MOST_HELD = 64 * MIB;

export function page(view: View, selection: Selection, args: Args): Output & Pick<Draft, "next"> {
  const { command, whole, again } = selection;
  const { head, tail, maxBytes, skip = 0 } = args;
  const { start } = view.journal;
  const asked = selection.span;
  const span = asked.from.offset < start.offset && asked.to.offset > start.offset
    ? { ...asked, from: start }
    : asked;
  const { lost } = outputOf(view, asked, { bounds: undefined, command });
  const show = (part: Span): Output => ({ ...outputOf(view, part, { bounds: undefined }), lost });
  const cut = (shown: Span): Output["truncated"] => ({
    omitted_lines: span.to.lines - span.from.lines - (shown.to.lines - shown.from.lines),
    omitted_bytes: span.to.offset - span.from.offset - (shown.to.offset - shown.from.offset),
    get_full: whole,
  });

  if (tail !== undefined && (head ?? maxBytes) !== undefined) {
    const bounds = { head: head ?? 0, tail, maxBytes: maxBytes ?? MOST_HELD };
    return { ...outputOf(view, asked, { bounds, command, getFull: whole }) };
  }
  if (tail !== undefined && tail < span.to.lines - span.from.lines) {
    const shown = { from: view.locate({ lines: span.to.lines - tail }), to: span.to };
    return {
      ...show(shown),
      truncated: cut(shown),
      next: tail > 0 ? [again({ last: shown.from.lines })] : [],
    };
  }

  const firstEnd = skip > 0
    ? view.locate({ lines: span.from.lines + 1 }).offset - 1
    : span.from.offset;
  const from = {
    ...span.from,
    offset: Math.max(span.from.offset, Math.min(span.from.offset + skip, firstEnd)),
  };
  from.offset += skip > 0
    ? characterBoundary(view.read(from.offset - 1, from.offset + 4), 1, 1) - 1
    : 0;
  const limit = {
    offset: from.offset + (maxBytes ?? Infinity) + 1,
    lines: from.lines + (head ?? Infinity),
  };
  if (span.to.offset <= limit.offset && span.to.lines <= limit.lines) {
    return show({ from, to: span.to });
  }
  const to = view.locate(limit);
  if (to.offset > from.offset || head === 0) {
    const next = head === 0 ? [] : [again({ first: to.lines + 1 })];
    return { ...show({ from, to }), truncated: cut({ from: span.from, to }), next };
  }
  // Not even one line fits, so the page is a part of it.
  const bytes = view.read(from.offset, limit.offset);
  const length = characterBoundary(bytes, maxBytes!);
  const reached = { offset: from.offset + length, lines: from.lines + 1 };
  return {
    output: decode(bytes.subarray(0, length)),
    lost,
    truncated: cut({ from: span.from, to: reached }),
    next: [again({ first: from.lines + 1, skip: reached.offset - span.from.offset })],
  };
}
