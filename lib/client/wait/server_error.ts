import { KIB } from "../../system/limits.ts";
import { shapeOf } from "../cause/evidence.ts";
import { printedLines, textOf } from "../read/printed_lines.ts";
import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

const LOOK_EVERY_MS = 250;
const PATIENCE_MS = 3000;
/** These are what a server or its proxy says while it starts. */
const STARTING = { statuses: [502, 503, 504], patienceMs: 15_000 };
const READ_BYTES = 64 * KIB;
const MOST_SHAPES = 10_000;

/**
 * Ends a wait for `--http` once the server keeps answering 5xx and prints nothing new. A line that
 * differs from an earlier one only in its numbers and paths, as the log of our own requests does,
 * is not new.
 */
export function serverErrorCheck(terminal: TerminalWait): Check {
  const shapes = new Set<string>();
  let readTo = terminal.start.offset;
  let newsAt = 0;
  let nextLook = 0;
  return async (known, signal) => {
    if (known.running.length === 0 || !terminal.reached(nextLook)) return undefined;
    terminal.reached(nextLook = Date.now() + LOOK_EVERY_MS);
    const error = terminal.wait.external?.serverError;
    if (!error) return undefined;
    // Output is not pushed to a wait for `--http`.
    const view = terminal.view(await terminal.link.refresh({ signal }));
    const from = view.locate({ offset: Math.max(readTo, view.settled.offset - READ_BYTES) });
    for (const line of printedLines(view, { from, to: view.end }, KIB)) {
      const shape = shapeOf(textOf(line));
      if (shapes.has(shape)) continue;
      if (shapes.size < MOST_SHAPES) shapes.add(shape);
      newsAt = Date.now();
    }
    readTo = view.settled.offset;
    const patience = STARTING.statuses.includes(error.status) ? STARTING.patienceMs : PATIENCE_MS;
    const isStuck = Date.now() >= Math.max(error.since, newsAt) + patience;
    return isStuck ? { status: "server-error" } : undefined;
  };
}
