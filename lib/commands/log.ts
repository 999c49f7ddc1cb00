import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { type Given, spell } from "./flags/table.ts";
import { page, type Selection } from "../client/log/page.ts";
import type { Context } from "../client/reply/context.ts";
import { outputOf } from "../client/reply/output.ts";
import type { Draft } from "../client/reply/reply.ts";
import { callOn, noSuchCommand } from "../client/reply/status.ts";
import { MIB } from "../system/limits.ts";
import { Link } from "../client/connect/link.ts";
import { lostIn } from "../client/read/lost.ts";
import { View } from "../client/read/view.ts";

export const record = {
  name: "log",
  summary: "Read or search a terminal's journal, live or dead",
  details:
    "By default it shows the last 500 lines of the last 4 MiB. --cmd, --range and --grep give" +
    " all that they select, however large; if you set a bound, next has the following page. " +
    "--cmd and --range also narrow --grep and --cmds. A match is shown as LINE:text, and its " +
    "context as LINE-text. --follow prints new lines until the terminal, the command or the " +
    "range ends.",
  operands: ["terminal"],
  required: 1,
  flags: [
    ...["cmd", "range", "grep", "context", "max", "fixed", "ignoreCase", "cmds"] as const,
    ...["head", "tail", "maxBytes", "skip", "follow", "cast", "raw"] as const,
  ],
  meanings: { cmd: "That command's output: an id, or last", max: "Stop after this many matches" },
  statuses: ["ok"],
  examples: [
    "log build --cmd last",
    "log build --grep 'error|FAIL' --context 2",
    "log build --range 400:460",
    "log web --follow",
  ],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const BARE = { lines: 500, bytes: 4 * MIB };

export async function operate(args: Args, context: Context): Promise<Draft> {
  refuseConflicts(args);
  const link = new Link(context.home, args.terminal);
  let view: View | undefined;
  let draft: Draft | undefined;
  try {
    // At a prompt the files have everything. Otherwise the recorder may hold an unfinished line.
    if (args.follow) await link.refresh({ signal: context.signal, subscribe: "output" });
    else if (link.state.phase !== "idle") await link.refresh(context);
    view = new View(link.folder, link.state);
    return draft = await select(view, { link, args, context });
  } finally {
    view?.close();
    if (!draft || !args.follow) await link.close();
  }
}

/** Each flag, and those that it can't go with. */
const CONFLICTS: [keyof Args, (keyof Args)[]][] = [
  ["cast", ["cmd", "range", "grep", "cmds", "head", "tail", "follow"]],
  ["follow", ["cmds", "head", "maxBytes"]],
  ["cmds", ["grep"]],
];

function refuseConflicts(args: Args): void {
  const has = (name: keyof Args): boolean => args[name] !== undefined;
  for (const [name, others] of CONFLICTS) {
    const other = has(name) && others.find(has);
    if (other) throw usageError(record, `--${name} can't go with --${spell(other)}`);
  }
  if (!has("grep") && (has("context") || has("max") && !has("cmds"))) {
    throw usageError(record, "--context and --max need --grep");
  }
  if ((has("grep") || has("cmds")) && has("head") && has("tail")) {
    throw usageError(record, "--grep and --cmds take --head or --tail, not both");
  }
}

async function select(
  view: View,
  { link, args, context }: { link: Link; args: Args; context: Context },
): Promise<Draft> {
  const { name, mode } = view.state;
  if (args.cmd !== undefined && args.cmd <= view.state.lastCommand && !view.command(args.cmd)) {
    const lost = lostIn(view, view.all).filter(({ lines }) => lines);
    if (lost.length > 0 && !args.follow) {
      return { status: "ok", terminal: name, mode, cmd: args.cmd, lost };
    }
  }
  const selection = selectionOf(view, args, context.given);
  const { command, span } = selection;
  const draft: Draft = { status: "ok", terminal: name, mode, exit_code: command?.exitCode };
  if (command) Object.assign(draft, { duration_ms: command.durationMs, cmd: command.id });
  const bare = (args.cmd ?? args.range ?? args.grep ?? args.head ?? args.tail) === undefined;
  const loadSearch = () => import("../client/log/search.ts");
  const grep = args.grep === undefined ? undefined : await (await loadSearch()).grepFor(view, {
    ...args,
    grep: args.grep,
    signal: context.signal,
  });

  if (args.follow) {
    const kept = Math.max(
      span.from.lines,
      view.settled.lines - (args.tail ?? (bare ? BARE.lines : Infinity)),
    );
    const from = view.locate({ offset: view.settled.offset, lines: kept });
    const { follow } = await import("../client/log/follow.ts");
    const lastLine = args.range?.last ?? Infinity;
    draft.body = follow(draft, {
      link,
      view,
      from,
      lastLine,
      command: command?.id,
      grep,
      ...context,
    });
    return draft;
  }
  if (grep) return (await loadSearch()).search(draft, { grep, selection, tail: args.tail });
  if (args.cast) return { ...draft, body: (await import("../client/log/cast.ts")).castOf(view) };
  if (args.cmds) {
    const { commandList } = await import("../client/log/command_list.ts");
    return { ...draft, ...commandList(view, selection, args), lost: lostIn(view, span, command) };
  }
  if (!bare || context.complete && args.maxBytes === undefined) {
    return { ...draft, ...page(view, selection, args) };
  }
  const bounds = { head: 0, tail: BARE.lines, maxBytes: args.maxBytes ?? BARE.bytes };
  return { ...draft, ...outputOf(view, span, { bounds, getFull: selection.whole }) };
}

function selectionOf(view: View, { cmd, range, grep, cmds }: Args, given: Given): Selection {
  const command = cmd === undefined ? undefined : view.command(cmd);
  if (cmd !== undefined && !command) throw noSuchCommand(view.state, cmd);
  const span = command ? view.outputOf(command) : view.all;
  if (range && range.first - 1 > span.from.lines) span.from = view.lineEnd(range.first - 1);
  if (range && range.last < span.to.lines) span.to = view.lineEnd(range.last);
  if (span.to.offset < span.from.offset) span.to = span.from;

  const { terminal: _terminal, head, tail, max, maxBytes, skip: _skip, ...selectors } = given;
  const call = (more: Given): ReturnType<typeof callOn> =>
    callOn(view.state.name, "log", { ...selectors, cmd: command?.id, ...more });
  const unselected = (cmd ?? range ?? grep ?? cmds) === undefined;
  return {
    span,
    command,
    whole: call(unselected ? { range: "1:end" } : {}),
    again: ({ first = range?.first ?? 1, last = range?.last ?? Infinity, skip }) =>
      call({
        range: `${first}:${last === Infinity ? "end" : last}`,
        skip,
        head,
        tail,
        max,
        maxBytes,
      }),
  };
}
