import type { Command } from "../../journal/command_index.ts";
import { KIB } from "../../system/limits.ts";
import { excerpt } from "../read/excerpt.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** A hook that is slower than this, or asks a question, must not hold up the command's result. */
const HOOKS_MS = 1000;
const BOUNDS = { head: 5, tail: 10, maxBytes: 2 * KIB };

/** What the user's prompt hooks printed after a command, such as direnv's word on a new directory. */
export async function hookOutput(
  terminal: TerminalWait,
  { id, end }: Command,
): Promise<string | undefined> {
  const { link, wait: { context } } = terminal;
  const hooks = (): typeof link.state.hooks =>
    link.state.last?.id === id && !link.state.fromFile ? link.state.hooks : undefined;
  await link.changes.until(() => !hooks() || !!hooks()!.end, HOOKS_MS, context.signal);
  const to = hooks()?.end;
  if (!end || !to || to.offset <= end.offset) return undefined;
  return excerpt(terminal.view(), { from: end, to }, BOUNDS).text;
}
