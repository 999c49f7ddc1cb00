import type { CallToolResult } from "@modelcontextprotocol/server";
import { resolveArgs } from "../../commands/flags/record.ts";
import { footer, statusLine, tables } from "../../client/reply/prose.ts";
import { collect, type Draft, errorDraft, present, type Reply } from "../../client/reply/reply.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { escapeControls } from "../../system/text.ts";
import type { Home } from "../../client/connect/home.ts";
import { argumentName, givenFrom, inToolTerms, toolCall } from "./arguments.ts";
import { outputBytes, withBoundedList } from "./bounds.ts";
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
  const reply = present(await draftOf(tool, options).catch(failure), toolCall);
  return {
    content: [{ type: "text", text: textOf(reply) }],
    structuredContent: { ...reply },
    ...reply.error && { isError: true },
  };
}

async function draftOf(
  { record, operate }: Tool,
  { input, findHome, signal, report }: CallOptions,
): Promise<Draft> {
  const given = givenFrom(record, input);
  const args = resolveArgs(record, given, argumentName);
  if (record.flags.includes("maxBytes")) args.maxBytes = outputBytes(args);
  const home = findHome();
  const terminal = args.terminal ?? args.terminals?.[0] ?? args.name;
  const endProgress = report && startProgress(report, { home, terminal });
  try {
    signal.throwIfAborted();
    return withBoundedList(
      await collect(await operate(args, { home, signal, lasts: true, given })),
    );
  } finally {
    endProgress?.();
  }
}

function failure(thrown: unknown): Draft {
  const error = asPairmuxError(thrown);
  return errorDraft(
    error.code === "E_BAD_ARGS" ? error.with({ reason: inToolTerms(error.reason) }) : error,
  );
}

/** For clients that show a model only the text. */
function textOf(reply: Reply): string {
  const output = reply.output ? [reply.output] : [];
  if (reply.error) {
    const { code, message, hint } = reply.error;
    const lines = [`error ${code}: ${message}`, ...output, ...hint ? [`hint: ${hint}`] : []];
    return escapeControls(lines.join("\n"));
  }
  return [statusLine(reply), ...output, ...tables(reply), ...footer(reply)].join("\n");
}
