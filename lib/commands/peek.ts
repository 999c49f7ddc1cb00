import { sandboxWarning } from "../client/connect/confinement.ts";
import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { lastExitCode, statusOf } from "../protocol/state.ts";
import { shownBy } from "../client/reply/shown.ts";
import type { Context } from "../client/reply/context.ts";
import { boundsFor, explainedOutput, hasFailed, type Output } from "../client/reply/output.ts";
import type { Draft } from "../client/reply/reply.ts";
import { withElsewhere } from "../client/reply/elsewhere.ts";
import { callOn, promptParts } from "../client/reply/status.ts";
import { badArgs, messageOf } from "../system/errors.ts";
import { userPath, writePrivate } from "../system/files.ts";
import { DEFAULT_INLINE_BYTES } from "../system/limits.ts";
import { clip } from "../system/text.ts";
import { cursorAt, formatCursor, resolveSince, spanAfter } from "../client/read/cursor.ts";
import { ask, type Link, withLink } from "../client/connect/link.ts";
import { peekNotes } from "../client/connect/notes.ts";
import { View } from "../client/read/view.ts";

export const record = {
  name: "peek",
  summary: "Look at a terminal without blocking or changing it",
  details:
    "It shows the last 60 lines, the unfinished one included, from at most the last 16 KiB. " +
    "A full-screen program's screen comes too. --screen shows only what a person would see.",
  operands: ["terminal"],
  required: 1,
  flags: ["tail", "since", "maxBytes", "screen", "ansi", "svg", "raw"],
  statuses: ["idle", "running", "awaiting-input", "dead"],
  examples: ["peek build", "peek build --tail 5", "peek ed --screen --svg ed.svg"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const TAIL_LINES = 60;

export function operate(args: Args, context: Context): Promise<Draft> {
  const onScreen = args.screen || args.ansi || args.svg !== undefined;
  if (onScreen && args.since) throw usageError(record, "--since can't go with --screen");
  return withLink(context.home, args.terminal, async (link) => {
    await link.refresh(context);
    const screen = onScreen && (!link.dead || args.svg)
      ? await screenOf(link, args, context)
      : undefined;
    const { state } = link;
    const looked = shownBy({ status: statusOf(state), prompt: state.prompt }, state);
    if (looked) link.tell("report", { shown: looked });
    const view = new View(link.folder, state);
    try {
      const span = args.since ? spanAfter(resolveSince(args.since, view), view) : view.all;
      const bounds = boundsFor(args, {
        tail: TAIL_LINES,
        complete: context.complete && !!args.since,
      });
      const getFull = callOn(state.name, "log", { range: `${span.from.lines + 1}:end` });
      // What went wrong in an earlier command is no news.
      const latest = state.running.at(-1) ?? view.command(Infinity);
      const searched = latest && latest.start.offset > span.from.offset
        ? { ...span, from: latest.start }
        : span;
      const failed = hasFailed(latest);
      const draft: Draft = {
        status: statusOf(state),
        terminal: state.name,
        mode: state.mode,
        exit_code: lastExitCode(state),
        ...screen ?? await explainedOutput(view, span, { bounds, getFull, searched, failed }),
        nested_ended: state.endedShell,
        cmd: state.running.at(-1)?.id,
        cursor: formatCursor(cursorAt(state, { offset: view.settled.offset })),
        warning: sandboxWarning([state]),
        notes: peekNotes(link.folder, state),
        ...promptParts(context.home, state),
      };
      const shown = state.fullScreen && !onScreen
        ? await (await import("../client/reply/full_screen.ts"))
          .withScreen(draft, link, { maxBytes: args.maxBytes, signal: context.signal })
        : draft;
      return await withElsewhere(shown, { links: [link], context, isLook: true });
    } finally {
      view.close();
    }
  });
}

async function screenOf(link: Link, args: Args, { signal, complete }: Context): Promise<Output> {
  const capture = (ansi?: boolean): Promise<string> => ask(link, ["screen", { ansi }], signal);
  const [text, drawn] = await Promise.all([capture(args.ansi), args.svg && capture(true)]);
  if (args.svg) {
    const svg = (await import("../client/screen/svg.ts")).renderSvg(drawn!, link.state.size);
    try {
      writePrivate(userPath(args.svg), svg);
    } catch (error) {
      throw badArgs(`cannot write ${args.svg}: ${messageOf(error)}`);
    }
  }
  const whole = text.trimEnd().split("\n").slice(
    args.tail === undefined ? 0 : -args.tail || Infinity,
  ).join("\n");
  const output = clip(whole, args.maxBytes ?? (complete ? Infinity : DEFAULT_INLINE_BYTES));
  const get_full = callOn(link.name, "peek", {
    screen: true,
    ansi: args.ansi,
    maxBytes: 3 * whole.length,
  });
  return { output, truncated: output === whole ? undefined : { get_full } };
}
