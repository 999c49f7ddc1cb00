import type { CallToolResult } from "@modelcontextprotocol/server";
import { resolveArgs } from "../../commands/flags/record.ts";
import { collect, type Draft, errorDraft, present, type Reply } from "../../client/reply/reply.ts";
import { withoutOverflow } from "../../client/reply/overflow.ts";
import { fits, readLess } from "../../client/reply/room.ts";
import { recut } from "../../client/reply/shared_room.ts";
import { textOf } from "../../client/reply/text_form.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import type { Home } from "../../client/connect/home.ts";
import { argumentName, givenFrom, inToolTerms, toolCall } from "./arguments.ts";
import { asksForMore, outputBytes, RESULT_ROOM, withBoundedList } from "./bounds.ts";
import { type ReportProgress, startProgress } from "./progress.ts";
import type { Tool } from "./tools.ts";

export interface CallOptions {
  input: Record<string, unknown>;
  findHome(): Home;
  signal: AbortSignal;
  /** Missing unless the client asked for progress. */
  report?: ReportProgress;
}

/** Never rejects: every failure is a result that the model can read and act on. */
export async function callTool(tool: Tool, options: CallOptions): Promise<CallToolResult> {
  const reply = await replyOf(tool, options).catch((thrown) =>
    withoutOverflow(failure(thrown), RESULT_ROOM, attempt(options.findHome))
  );
  return {
    content: [{ type: "text", text: textOf(reply) }],
    structuredContent: { ...reply },
    ...reply.error && { isError: true },
  };
}

async function replyOf(
  { record, operate, annotations }: Tool,
  { input, findHome, signal, report }: CallOptions,
): Promise<Reply> {
  const given = givenFrom(record, input);
  const args = resolveArgs(record, given, argumentName);
  const home = findHome();
  const context = { home, signal, lasts: true, given };
  const draftWithin = async (maxBytes: number | undefined): Promise<Draft> => {
    signal.throwIfAborted();
    return collect(await operate({ ...args, ...maxBytes && { maxBytes } }, context));
  };
  const terminal = args.terminal ?? args.terminals?.[0] ?? args.name;
  const endProgress = report && startProgress(report, { home, terminal });
  try {
    const bytes = record.flags.includes("maxBytes") ? outputBytes(args) : undefined;
    const draft = await draftWithin(bytes);
    const reply = present(draft, toolCall);
    if (asksForMore(args) || fits(reply, RESULT_ROOM)) return reply;
    // A read is made again, because cutting a page would leave a gap before the next.
    const again = annotations.readOnlyHint ? draftWithin : (less: number) => recut(draft, less);
    const toldOnce = draft.elsewhere && { elsewhere: draft.elsewhere, next: draft.next };
    const smaller = bytes === undefined ? undefined : await readLess(
      async (less) => present({ ...await again(less), ...toldOnce }, toolCall),
      { reply, bytes, room: RESULT_ROOM },
    );
    return smaller ??
      withoutOverflow(record.name === "ls" ? withBoundedList(reply) : reply, RESULT_ROOM, home);
  } finally {
    endProgress?.();
  }
}

function failure(thrown: unknown): Reply {
  const error = asPairmuxError(thrown);
  const reason = error.code === "E_BAD_ARGS" ? inToolTerms(error.reason) : error.reason;
  return present(errorDraft(error.with({ reason })), toolCall);
}
