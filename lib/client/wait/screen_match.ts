import type { Pattern } from "../../pattern/pattern.ts";
import { escapeControls } from "../../system/text.ts";
import { Pacer } from "../../system/time.ts";
import type { Check, MakeCheck } from "./check.ts";
import type { WaitOptions } from "./options.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import { usersPattern } from "./users_pattern.ts";

/** Each look costs a tmux client, so a flood is sampled. */
const LOOK_EVERY_MS = 20;
/** How long a command that `run` has just started gets to draw the text that `--screen-gone` names. */
const FIRST_DRAW_MS = 300;

/** `--screen-text` and `--screen-gone`: a row of the visible screen matches, or none does. */
export async function prepareScreen(options: WaitOptions): Promise<MakeCheck> {
  const { screenText, screenGone } = options;
  const text = screenText === undefined ? undefined : await usersPattern(screenText, options);
  const gone = screenGone === undefined ? undefined : await usersPattern(screenGone, options);
  return (terminal) => screenCheck(terminal, { text, gone });
}

function screenCheck(
  terminal: TerminalWait,
  { text, gone }: { text?: Pattern; gone?: Pattern },
): Check {
  const { origin, watched } = terminal;
  const typed = typedText(terminal);
  let lookedAt = 0;
  let seen = origin !== "run";
  return async (state, signal) => {
    const ending = watched !== undefined && !terminal.isRunning(state, watched);
    // No look is skipped at a command's end or at a prompt: a later check would then end the wait,
    // though the screen may match.
    if (!ending && !state.prompt && !terminal.reached(lookedAt + LOOK_EVERY_MS)) return undefined;
    lookedAt = Date.now();
    const screen = await terminal.link.request("screen", {}, { signal }).catch(() =>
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
    const drawn = seen || ending || terminal.reached(state.lastActivity + FIRST_DRAW_MS);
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

function typedText(terminal: TerminalWait): string {
  const view = terminal.view();
  const command = view.command(terminal.watched ?? Infinity);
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
