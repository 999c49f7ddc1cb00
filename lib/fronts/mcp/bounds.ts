/** A tool's result lands in a model's context, so none is unbounded, whatever was asked for. */
import type { Draft, TerminalSummary } from "../../client/reply/reply.ts";
import { DEFAULT_INLINE_BYTES, KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";

const MOST_OUTPUT_BYTES = 256 * KIB;

/** The terminals of one wait share the maximum. */
export function outputBytes(
  { maxBytes = DEFAULT_INLINE_BYTES, terminals }: { maxBytes?: number; terminals?: string[] },
): number {
  return Math.min(maxBytes, Math.floor(MOST_OUTPUT_BYTES / (terminals?.length ?? 1)));
}

/** Cuts a list of terminals that is too long. The dead go first, and of those the oldest. */
export function withBoundedList(draft: Draft): Draft {
  if (!draft.terminals) return draft;
  const isDead = ({ status }: TerminalSummary): number => Number(status === "dead");
  let bytes = 0;
  const kept = new Set(
    draft.terminals
      .toSorted((a, b) => isDead(a) - isDead(b) || b.last_activity.localeCompare(a.last_activity))
      .filter((one) => (bytes += byteLength(JSON.stringify(one)) + 1) <= DEFAULT_INLINE_BYTES),
  );
  const omitted_lines = draft.terminals.length - kept.size;
  if (omitted_lines === 0) return draft;
  const spansProjects = draft.terminals.some(({ project }) => project);
  return {
    ...draft,
    terminals: draft.terminals.filter((one) => kept.has(one)),
    truncated: {
      omitted_lines,
      get_full: spansProjects ? "pairmux ls --everywhere" : "pairmux ls",
    },
  };
}
