import { EVENT_KINDS, type EventDraft, eventsOf } from "./events.ts";
import { nearest } from "../../../commands/flags/nearest.ts";
import { type ArgsOf, type CommandRecord, usageError } from "../../../commands/flags/record.ts";
import { commandLine } from "../../../commands/flags/command_line.ts";
import type { Context } from "../../../client/reply/context.ts";
import { present } from "../../../client/reply/reply.ts";
import { within } from "../../../system/time.ts";
import { exitWhenUnread } from "../closed_pipe.ts";
import { print } from "../stdio.ts";

export const record = {
  name: "events",
  summary: "Stream what happens in this project's terminals, as JSON lines",
  details: "The first line is a snapshot, which lists the terminals. --status leaves it out " +
    "unless it is named, and --max counts the lines printed. Notes are shown and stay unread.",
  operands: [],
  required: 0,
  flags: ["status", "max", "timeout", "everywhere"],
  meanings: {
    status: `Only these kinds: ${EVENT_KINDS.join(", ")}`,
    max: "Stop after this many lines",
    timeout: "Stop after this long",
  },
  defaults: { timeout: "none" },
  statuses: [...EVENT_KINDS],
  examples: ["events", "events --status awaiting-input,died", "events --status finished --max 1"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function perform(
  { status: kinds = [...EVENT_KINDS], max = Infinity, timeout, everywhere }: Args,
  { home }: Context,
): Promise<number> {
  requireKnown(kinds);
  exitWhenUnread();
  await within(timeout, async (signal) => {
    for await (const event of eventsOf(home, { everywhere, signal })) {
      if (!kinds.includes(event.event)) continue;
      print(lineFor(event));
      if (--max === 0) break;
    }
  });
  return 0;
}

function requireKnown(kinds: string[]): void {
  const known: string[] = [...EVENT_KINDS];
  const unknown = kinds.length === 0 ? "" : kinds.find((kind) => !known.includes(kind));
  if (unknown === undefined) return;
  const like = nearest(unknown, known);
  throw usageError(
    record,
    `no kind of event "${unknown.slice(0, 80)}"; ${like ? `did you mean ${like}? ` : ""}` +
      `--status takes ${known.join(", ")}`,
  );
}

function lineFor({ event, at, command, parent, project, ...fields }: EventDraft): string {
  const reply = present({ ...fields, status: "ok" }, commandLine);
  const time = new Date(at).toISOString();
  return JSON.stringify({ ...reply, status: event, event, command, parent, project, time }) + "\n";
}
