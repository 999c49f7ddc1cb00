import type { Operation } from "../../commands/operation.ts";
import { resolveArgs } from "../../commands/flags/record.ts";
import type { Kind } from "../../commands/flags/kinds.ts";
import { FLAGS, type Given } from "../../commands/flags/table.ts";
import { commandLine } from "../../commands/flags/command_line.ts";
import {
  collect,
  type Draft,
  present,
  type Reply,
  type SpellCall,
} from "../../client/reply/reply.ts";
import { hasNotes } from "../../client/reply/shared_room.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { DEFAULT_SOCKET, Home, type HomeOptions } from "../../client/connect/home.ts";
import type { Cancellable, Duration } from "./options.ts";

type Options = HomeOptions & Cancellable & object;

const DURATION_KINDS: Kind[] = ["duration", "deadline", "quiet"];

/** A number means milliseconds here, where the command line would refuse to guess. */
export function durationText(duration: Duration): string {
  if (typeof duration === "string") return duration;
  return duration === Infinity ? "none" : `${Number(Math.max(0, duration).toFixed(3))}ms`;
}

export function homeFor(options: HomeOptions): Home {
  try {
    return new Home(options);
  } catch (error) {
    throw asPairmuxError(error);
  }
}

/** Runs an operation. Its draft's body, if it has one, is still to be read. */
export async function start(
  { record, operate }: Operation,
  { stateDir, socket, project, signal, ...options }: Options,
  { complete, home }: { complete?: boolean; home?: Home } = {},
): Promise<Draft> {
  const given: Given = options;
  for (const name of record.flags) {
    const isDuration = DURATION_KINDS.includes(FLAGS[name].kind) && given[name] !== undefined;
    if (isDuration) given[name] = durationText(given[name] as Duration);
  }
  try {
    signal?.throwIfAborted();
    const args = resolveArgs(record, given, (name) => name);
    home ??= new Home({ stateDir, socket, project });
    const draft = await operate(args, { home, signal, given, complete });
    if (!hasNotes(draft)) return draft;
    const { withRoomForNotes } = await import("../../client/reply/room_for_notes.ts");
    return await withRoomForNotes(draft, { ...args, home, spellCall: spellingFor({ socket }) });
  } catch (error) {
    signal?.throwIfAborted();
    throw asPairmuxError(error);
  }
}

function spellingFor({ socket }: HomeOptions): SpellCall {
  return (hint) => commandLine(hint, socket === DEFAULT_SOCKET ? undefined : socket);
}

export function replyOf(draft: Draft, options: HomeOptions): Reply {
  return present(draft, spellingFor(options));
}

/** @param home Given by a caller that needs to know afterwards which terminal a name meant. */
export async function call<T extends Options>(
  operation: Operation,
  options: T,
  home?: Home,
): Promise<Reply> {
  return replyOf(await collect(await start(operation, options, { home })), options);
}
