/** What a terminal has printed that no reply has covered. */
import { DEFAULT_INLINE_BYTES, KIB } from "../../system/limits.ts";
import { byteLength, NEWLINE } from "../../system/text.ts";
import { spanAfter } from "../read/cursor.ts";
import type { Span, View } from "../read/view.ts";
import { boundsFor, explainedOutput, type Output, RESULT_LINES } from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import type { Outcome } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** A server names its address and its first error early, and a test run sums up late. */
export const LEAD_UP_LINES = { head: 20, tail: 60 };

export function unreadOutput(
  terminal: TerminalWait,
  { state }: Outcome,
  lines = RESULT_LINES,
): Promise<Output> {
  const { options, context } = terminal.wait;
  const view = terminal.view(state);
  const bounds = boundsFor(options, { ...lines, complete: context.complete });
  return explainedOutput(view, unreadSpan(terminal, view), { bounds });
}

/** The unread lines that led to a match or to readiness. They get what `shown` leaves of the budget. */
export async function linesBefore(
  terminal: TerminalWait,
  { state, matched }: Outcome,
  shown: Output,
): Promise<Pick<Draft, "before" | "truncated" | "cause" | "recut">> {
  const { options, context } = terminal.wait;
  // `send` gives them in `output`, and `--raw` prints nothing else.
  if (terminal.origin === "send" || context.given.raw || shown.truncated) return {};
  const view = terminal.view(state);
  const span = unreadSpan(terminal, view);
  if (matched?.line) span.to = view.lineEnd(matched.line - 1);
  if (span.to.offset <= span.from.offset) return {};
  const room = (maxBytes: number): number => Math.max(0, maxBytes - byteLength(shown.output ?? ""));
  const maxBytes = room(options.maxBytes ?? DEFAULT_INLINE_BYTES);
  const bounds = boundsFor({ ...options, maxBytes }, LEAD_UP_LINES);
  const lines = await explainedOutput(view, span, { bounds });
  return { ...asBefore(lines), recut: async (less) => asBefore(await lines.recut!(room(less))) };
}

function asBefore(
  { output, truncated, cause }: Output,
): Pick<Draft, "before" | "truncated" | "cause"> {
  return { before: output?.trim() && output, truncated, cause };
}

/** Without `--since`, what earlier commands left unread is no part of this one's story. */
function unreadSpan({ unread, since, watched }: TerminalWait, view: View): Span {
  const span = spanAfter(unread, view);
  const start = since || watched === undefined ? undefined : view.command(watched)?.start;
  const from = start && start.offset > span.from.offset ? start : span.from;
  return { ...span, from: pastEmptyLines(view, from) };
}

/** A watcher may clear the screen with a screenful of them, which would use up `head`. */
function pastEmptyLines(view: View, from: Span["from"]): Span["from"] {
  if (from.offset < view.journal.start.offset) return from;
  const bytes = view.read(from.offset, Math.min(view.end.offset, from.offset + KIB));
  const count = Math.max(0, bytes.findIndex((byte) => byte !== NEWLINE));
  return { offset: from.offset + count, lines: from.lines + count };
}
