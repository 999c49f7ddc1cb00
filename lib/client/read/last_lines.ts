import type { Command } from "../../journal/command_index.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { attempt } from "../../system/files.ts";
import { KIB } from "../../system/limits.ts";
import { excerpt } from "./excerpt.ts";
import { withView } from "./view.ts";

/** Blank lines are passed over, but only so many. */
const SPARE_LINES = 20;

/**
 * For a glance: the last lines that aren't blank, from the latest command's output on. A journal
 * that can't be read has none.
 *
 * @param ended Only this command's output counts, and not a nested shell's prompt after it.
 */
export function lastLines(
  source: { folder: string; state: TerminalState },
  count: number,
  ended?: Command,
): string[] {
  const { running, last } = source.state;
  const bounds = { head: 0, tail: count + SPARE_LINES, maxBytes: 16 * KIB };
  const text = attempt(() =>
    withView(source, (view) => {
      const from = (running[0] ?? last)?.start ?? view.all.from;
      return excerpt(view, ended ? view.outputOf(ended) : { from, to: view.end }, bounds).text;
    })
  );
  return (text ?? "").split("\n").filter((line) => line.trim() !== "").slice(-count);
}
