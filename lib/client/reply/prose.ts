/** A reply as text for reading: what goes above its output, and what goes below. */
import type { Prompt } from "../../protocol/state.ts";
import { widthOf } from "../../shape/width.ts";
import { escapeControls, firstLine } from "../../system/text.ts";
import type { Lost } from "../read/lost.ts";
import type { CommandSummary, Reopened, Reply, TerminalSummary } from "./reply.ts";

type Result = Omit<Reply, "schema" | "ok">;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  const [unit, size] = ([["d", 86_400_000], ["h", 3_600_000], ["m", 60_000]] as const)
    .find(([, size]) => ms >= size)!;
  return `${(ms / size).toFixed(1)}${unit}`;
}

export function statusLine(reply: Result): string {
  const { matched } = reply;
  const facts = [
    reply.exit_code !== undefined && `exit ${reply.exit_code}`,
    reply.duration_ms !== undefined && formatDuration(reply.duration_ms),
    matched && (matched.row ? `row ${matched.row}` : `line ${matched.line}`),
    reply.held_before && "held before",
  ].filter(Boolean);
  const subject = reply.terminal ? `${reply.terminal}: ` : "";
  return `${subject}${reply.status}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
}

/** What a reader of the output must not miss, even under `--raw`. */
export function warnings(
  {
    truncated,
    cause = [],
    hook_output,
    nested_ended,
    replaced,
    lost = [],
    notes = [],
    reopened,
    warning,
    last_failure,
  }: Result,
): string[] {
  const amount = truncated?.omitted_lines
    ? `${truncated.omitted_lines} lines`
    : truncated?.omitted_bytes
    ? `${truncated.omitted_bytes} bytes`
    : "some";
  return [
    ...reopened ? [describeReopening(reopened)] : [],
    ...replaced ? [`stopped command ${replaced.cmd}: ${replaced.text}`] : [],
    ...nested_ended ? [`the nested shell has ended: ${nested_ended}`] : [],
    ...warning ? [`warning: ${warning}`] : [],
    ...last_failure ? [`last failure: ${last_failure}`] : [],
    ...truncated ? [`${amount} left out; all of it: ${truncated.get_full}`] : [],
    ...cause.map(({ line, text }) => `left out, from line ${line}:\n${text}`),
    ...hook_output ? [`after the command: ${hook_output}`] : [],
    ...lost.map(describeLoss),
    ...notes.map((note) => `note: ${note.replaceAll("\n", "\n      ")}`),
  ].map(escapeControls);
}

export function footer(reply: Result): string[] {
  const { prompt, earlier_match: earlier, for_human, cursor, survivors = [], next = [] } = reply;
  const lines = [
    prompt && `prompt (${prompt.kind}${prompt.certain ? "" : ", by its wording"}): ${prompt.text}`,
    ...prompt ? optionLines(prompt) : [],
    earlier && `matched before the wait began, at line ${earlier.line}: ${earlier.text}`,
    reply.in_other_projects && `${reply.in_other_projects} more in other projects`,
    ...(reply.elsewhere ?? []).map(({ last_line, ...other }) =>
      `elsewhere: ${statusLine(other)}${last_line ? `: ${last_line}` : ""}`
    ),
    ...survivors.map(({ pid, name }) => `survived: ${name} (pid ${pid})`),
    for_human && `for a person: ${for_human}`,
    cursor && `cursor: ${cursor}`,
    ...next.map((hint) => `next: ${hint}`),
  ];
  const before = reply.before ? [escapeControls(`before that:\n${reply.before}`)] : [];
  return [
    ...before,
    ...screenLines(reply),
    ...warnings(reply),
    ...lines.flatMap((line) => line ? escapeControls(line) : []),
  ];
}

function screenLines({ screen = "", screen_cursor: at }: Result): string[] {
  if (!at) return [];
  return [`screen (cursor at column ${at.column}, row ${at.row}):`, escapeControls(screen)];
}

function optionLines({ options, selected, ticked, scrolls }: Prompt): string[] {
  if (!options) return [];
  const list = (labels: string[]): string => labels.map((one) => JSON.stringify(one)).join(", ");
  return [
    `options: ${list(options)}${scrolls ? " and more" : ""}`,
    ticked ? `ticked: ${list(ticked) || "none"}` : selected ? `selected: ${list([selected])}` : "",
  ];
}

/** The reply's lists as tables. */
export function tables({ terminals, commands, results = [] }: Result): string[] {
  return [
    ...terminals
      ? table(["NAME", "STATUS", "EXIT", "ACTIVE", "CWD", "COMMAND"], terminals.map(terminalRow))
      : [],
    ...commands ? table(["ID", "EXIT", "TOOK", "LINES", "COMMAND"], commands.map(commandRow)) : [],
    ...results.flatMap((result) => [
      statusLine(result),
      ...result.output ? [escapeControls(result.output)] : [],
      ...footer(result),
    ]),
  ];
}

export function table(heading: string[], rows: string[][]): string[] {
  const cells = [heading, ...rows].map((row) =>
    row.map((cell) => escapeControls(cell).replace(/[\n\t]/g, " "))
  );
  const widths = heading.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column]!)), 0)
  );
  return cells.map((row) =>
    row.map((cell, column) => cell + " ".repeat(widths[column]! - widthOf(cell))).join("  ")
      .trimEnd()
  );
}

function terminalRow(terminal: TerminalSummary): string[] {
  const { status, exit_code, last_activity, cwd, current_cmd, notes, depth } = terminal;
  const name = terminal.address ?? terminal.name;
  return [
    depth ? `${"  ".repeat(depth - 1)}└ ${name}` : name,
    notes ? `${status}, ${notes} unread` : status,
    `${exit_code ?? ""}`,
    `${formatDuration(Math.max(0, Date.now() - Date.parse(last_activity)))} ago`,
    cwd,
    current_cmd ?? "",
  ];
}

function commandRow(
  { id, exit_code, duration_ms, first_line, last_line, text }: CommandSummary,
): string[] {
  const took = duration_ms === undefined ? "" : formatDuration(duration_ms);
  return [
    `${id}`,
    `${exit_code ?? ""}`,
    took,
    `${first_line}:${last_line}`,
    firstLine(text).slice(0, 200),
  ];
}

function describeReopening({ died, exit_code, cmd, unknown }: Reopened): string {
  const fate = died === "killed"
    ? "been killed"
    : died === "sandbox-ended"
    ? "died with its sandbox"
    : died;
  return `reopened: the terminal had ${fate}` +
    (exit_code === undefined ? "" : ` with ${exit_code}`) +
    (cmd === undefined ? "" : ` during command ${cmd}`) +
    (unknown ? `; these were not stored, and have their defaults: ${unknown.join(", ")}` : "");
}

function describeLoss({ reason, lines, after_line, bytes }: Lost): string {
  const what = lines
    ? `lines ${lines}`
    : `${bytes ? `${bytes} bytes` : "possibly output"} after line ${after_line}`;
  return `lost (${reason}): ${what}`;
}
