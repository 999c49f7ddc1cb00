import type { Pattern } from "../../pattern/pattern.ts";
import { escapeControls } from "../../system/text.ts";
import { Pacer } from "../../system/time.ts";
import type { Check, Scope } from "./scope.ts";

/** Each look costs a tmux client, so a flood is sampled. */
const LOOK_EVERY_MS = 20;
/** How long a command that `run` has just started gets to draw what is then to go. */
const FIRST_DRAW_MS = 300;

/** `--screen-text` and `--screen-gone`: a row of the visible screen matches, or none does. */
export function screenCheck(
  scope: Scope,
  { text, gone }: { text?: Pattern; gone?: Pattern },
): Check {
  const { origin, watched } = scope.options;
  const typed = typedText(scope);
  let lookedAt = 0;
  let seen = origin !== "run";
  return async (state, signal) => {
    const ending = watched !== undefined && !scope.isRunning(state, watched);
    // What follows this check may end the wait, and must not do so on an unread screen.
    if (!ending && !state.prompt && !scope.reached(lookedAt + LOOK_EVERY_MS)) return undefined;
    lookedAt = Date.now();
    const screen = await scope.link.request("screen", {}, { signal }).catch(() =>
      signal.throwIfAborted()
    );
    if (screen === undefined) return undefined;
    const rows = withoutCommand(screen.split("\n"), typed);
    const find = (pattern: Pattern): Promise<string | undefined> =>
      firstRow(rows, { pattern, unfinished: state.pending, pacer: new Pacer(signal) });
    const row = text && await find(text);
    if (row !== undefined) return { status: "screen-found", text: row };
    if (!gone) return undefined;
    if (await find(gone) !== undefined) return void (seen = true);
    const drawn = seen || ending || scope.reached(state.lastActivity + FIRST_DRAW_MS);
    return drawn ? { status: "screen-gone" } : undefined;
  };
}

/** tmux drops a row's trailing blanks, but those of the unfinished line (`>>> `) are known. */
async function firstRow(
  rows: string[],
  { pattern, unfinished = "", pacer }: { pattern: Pattern; unfinished?: string; pacer: Pacer },
): Promise<string | undefined> {
  for (const row of rows) {
    if (await pattern.test(row, { pacer })) return row;
    const isUnfinished = row !== "" && row === unfinished.trimEnd();
    if (isUnfinished && await pattern.test(unfinished, { pacer })) return row;
  }
  return undefined;
}

function typedText(scope: Scope): string {
  const view = scope.view();
  const command = view.command(scope.options.watched ?? Infinity);
  for (const { text } of command ? view.journal.commands(command.header) : []) return text;
  return "";
}

/** The screen shows the command itself, which may well spell out what it is to print. */
function withoutCommand(rows: string[], command: string): string[] {
  const squeeze = (text: string): string => text.replace(/\s|…$/g, "");
  const whole = squeeze(`$ ${escapeControls(command)}`);
  let rest = "";
  return rows.filter((row) => {
    const text = squeeze(row);
    if (row.startsWith("$ ") && whole.startsWith(text)) rest = whole;
    const isCommand = rest !== "" && rest.startsWith(text);
    rest = isCommand ? rest.slice(text.length) : "";
    return !isCommand;
  });
}
