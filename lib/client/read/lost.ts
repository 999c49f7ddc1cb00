import type { Command } from "../../journal/command_index.ts";
import type { Position } from "../../journal/segment.ts";
import type { Gap } from "../../protocol/state.ts";
import type { Span, View } from "./view.ts";

/** Output that a reply should have covered and can't. */
export interface Lost {
  reason: "rotated" | "damaged" | Gap["reason"];
  /** The numbers of lines that were recorded and are gone, as `A:B`. */
  lines?: string;
  /** Output went unrecorded somewhere after this line, or up to `before_line` if that is given. */
  after_line?: number;
  before_line?: number;
  bytes?: number;
}

/** @param command The span is this command's, so a gap that began after it ended is not in it. */
export function lostIn(view: View, { from, to }: Span, command?: Command): Lost[] {
  const gone = (reason: Lost["reason"], start: Position, end: Position): Lost => {
    const last = end.offset > to.offset ? to : end;
    // A cursor holds no line number, so one that points into the hole can't narrow it.
    const first = start.offset < from.offset && from.lines < last.lines ? from : start;
    return { reason, lines: `${first.lines + 1}:${last.lines}` };
  };
  const lost = view.journal.holes(from.offset, to.offset).map(([start, end]) =>
    gone(
      start.offset === 0 && end.offset === view.journal.start.offset ? "rotated" : "damaged",
      start,
      end,
    )
  );
  const reached = view.state.end;
  if (reached.offset > view.settled.offset && to.offset >= view.settled.offset) {
    lost.push({ reason: "damaged", lines: `${view.settled.lines + 1}:${reached.lines}` });
  }
  const endedAt = command?.end ? command.startedAt + command.durationMs! : Infinity;
  for (const gap of view.state.gaps) {
    if (gap.to.offset < from.offset || gap.from.offset > to.offset || gap.since > endedAt) continue;
    lost.push({
      reason: gap.reason,
      after_line: gap.from.lines,
      before_line: gap.to.lines > gap.from.lines ? gap.to.lines + 1 : undefined,
      bytes: gap.bytes,
    });
  }
  if (view.state.crashed && !command?.end && to.offset >= view.settled.offset) {
    lost.push({ reason: "crash", after_line: view.settled.lines });
  }
  return lost;
}
