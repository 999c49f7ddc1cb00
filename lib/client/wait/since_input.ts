import {
  boundsFor,
  explainedOutput,
  hasFailed,
  type Output,
  PROGRESS_LINES,
  RESULT_LINES,
} from "../reply/output.ts";
import { decode } from "../../system/text.ts";
import { spanAfter } from "../read/cursor.ts";
import { joinedBlocks } from "../read/long_lines.ts";
import type { Span, View } from "../read/view.ts";
import type { Outcome } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** All that was printed since `send`'s input, or by the command that the input started. */
export async function sinceInput(terminal: TerminalWait, outcome: Outcome): Promise<Output> {
  const { options, context } = terminal.wait;
  const view = terminal.view(outcome.state);
  const span = spanAfter(terminal.start, view);
  const started = view.command(terminal.start.command);
  if (started && started.header >= terminal.start.offset) span.from = started.start;
  if (outcome.command?.end) span.to = outcome.command.end;
  const lines = outcome.status === "timeout" ? PROGRESS_LINES : RESULT_LINES;
  const bounds = boundsFor(options, { ...lines, complete: context.complete });
  const whole = await explainedOutput(view, span, { bounds, failed: hasFailed(outcome.command) });
  // A cut excerpt keeps its headers, or it would not fit together with the `log --range` that it
  // suggests.
  if (!terminal.batch || whole.truncated) return whole;
  const body = withoutHeaders(view, span);
  if (!bounds) return { ...whole, body };
  return { ...whole, output: Array.from(body, decode).join("").replace(/\n$/, "") };
}

function* withoutHeaders(view: View, { from, to }: Span): Generator<Uint8Array> {
  const stretches: [number, number][] = [];
  let end = to.offset;
  for (let command = view.command(Infinity); command && command.header >= from.offset;) {
    if (command.header < end) stretches.push([command.start.offset, end]);
    end = Math.min(end, command.header);
    command = view.command(command.id - 1);
  }
  stretches.push([from.offset, end]);
  try {
    for (const [start, stop] of stretches.reverse()) {
      yield* joinedBlocks(view, { from: start, to: stop });
    }
  } finally {
    view.close();
  }
}
