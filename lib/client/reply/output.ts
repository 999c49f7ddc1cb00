/** The output-bearing parts of a reply. */
import type { Command } from "../../journal/command_index.ts";
import type { Call } from "../../system/errors.ts";
import { DEFAULT_INLINE_BYTES, DEFAULT_RAW_BYTES } from "../../system/limits.ts";
import { type Bounds, excerpt } from "../read/excerpt.ts";
import { joinedBlocks } from "../read/long_lines.ts";
import { lostIn } from "../read/lost.ts";
import type { Line } from "../read/printed_lines.ts";
import type { Span, View } from "../read/view.ts";
import type { Draft } from "./reply.ts";

export type Output = Pick<Draft, "output" | "body" | "truncated" | "cause" | "lost" | "recut">;

/** The bounds that a caller gave. */
export type OutputLimits = Partial<Omit<Bounds, "linesGiven">>;

export const RESULT_LINES = { head: 50, tail: 200 };
export const PROGRESS_LINES = { head: 0, tail: 20 };

function isBounded({ head, tail, maxBytes }: OutputLimits): boolean {
  return (head ?? tail ?? maxBytes) !== undefined;
}

/** The caller's bounds over the defaults, or none if it wants everything and gave none. */
export function boundsFor(
  limits: OutputLimits,
  defaults: Partial<Bounds> & { complete?: boolean },
): Bounds | undefined {
  if (defaults.complete && !isBounded(limits)) return undefined;
  return {
    head: limits.head ?? defaults.head ?? 0,
    tail: limits.tail ?? defaults.tail ?? 0,
    maxBytes: limits.maxBytes ?? defaults.maxBytes ??
      (defaults.complete ? DEFAULT_RAW_BYTES : DEFAULT_INLINE_BYTES),
    linesGiven: (limits.head ?? limits.tail) !== undefined,
  };
}

export interface OutputOptions {
  bounds: Bounds | undefined;
  /** The span is this command's. */
  command?: Command;
  /** The call that gives all of it. By default, that is the command's log or the span's lines. */
  getFull?: Call;
  /** Lines that the first and last give way to. Those that lie between them are the `cause`. */
  picked?: Line[];
}

type ExplainOptions = OutputOptions & { failed?: boolean; searched?: Span };

/**
 * As `outputOf`, but what is cut is searched for the cause of a failure. `failed` says how the
 * command ended, if it has: after a success nothing is looked for.
 */
export async function explainedOutput(
  view: View,
  span: Span,
  options: ExplainOptions,
): Promise<Output> {
  const recut = (maxBytes: number): Promise<Output> =>
    outputWithCause(view, span, { ...options, bounds: { ...options.bounds!, maxBytes } })
      .finally(() => view.close());
  return { ...await outputWithCause(view, span, options), recut: options.bounds && recut };
}

async function outputWithCause(view: View, span: Span, options: ExplainOptions): Promise<Output> {
  const { bounds, failed, searched = span } = options;
  const plain = outputOf(view, span, options);
  if (!plain.truncated || !bounds || failed === false) return plain;
  const lines = bounds.head + bounds.tail;
  if (lines === 0) return plain;
  const brief = !failed || lines < RESULT_LINES.head + RESULT_LINES.tail;
  const { findCause } = await import("../cause/find.ts");
  const { maxBytes, head, tail } = bounds;
  const found = await findCause(view, searched, { maxBytes, brief, ends: { head, tail } });
  if (found.picked.length === 0) return plain;
  const narrowed = bounds.linesGiven ? bounds : { ...bounds, ...found.ends };
  return outputOf(view, span, { ...options, bounds: narrowed, picked: found.picked });
}

/** Unknown while the command runs. One that ended with no exit code was cut short. */
export function hasFailed(command: Command | undefined): boolean | undefined {
  return command?.end && command.exitCode !== 0;
}

export function outputOf(view: View, span: Span, options: OutputOptions): Output {
  const { bounds, command, picked } = options;
  const lost = lostIn(view, span, command);
  if (!bounds) return { body: streamSpan(view, span), lost };
  const { text, omitted, between } = excerpt(view, span, { ...bounds, picked });
  if (!omitted) return { output: text, lost };
  const selector = command
    ? { cmd: command.id }
    : { range: `${span.from.lines + 1}:${span.to.lines}` };
  const get_full = options.getFull ??
    { command: "log", args: { terminal: view.state.name, ...selector } };
  return {
    output: text,
    truncated: { omitted_lines: omitted.lines, omitted_bytes: omitted.bytes, get_full },
    cause: between,
    lost,
  };
}

/** The view opens its files again as needed, so this may be read after its owner has closed it. */
export function* streamSpan(view: View, { from, to }: Span): Generator<Uint8Array> {
  try {
    yield* joinedBlocks(view, { from: from.offset, to: to.offset });
  } finally {
    view.close();
  }
}
