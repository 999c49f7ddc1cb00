import { sandboxWarning } from "../connect/confinement.ts";
import type { Command } from "../../journal/command_index.ts";
import { lastExitCode, type Prompt, type TerminalState } from "../../protocol/state.ts";
import {
  boundsFor,
  explainedOutput,
  hasFailed,
  type Output,
  outputOf,
  PROGRESS_LINES,
  RESULT_LINES,
} from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import { callOn, promptParts, runHint } from "../reply/status.ts";
import { DEFAULT_INLINE_BYTES } from "../../system/limits.ts";
import { clip } from "../../system/text.ts";
import { type Cursor, cursorAt, formatCursor, spanAfter } from "../read/cursor.ts";
import type { Span, View } from "../read/view.ts";
import { lostIn } from "../read/lost.ts";
import { takeNotes } from "../connect/notes.ts";
import type { Outcome } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";
import { shownBy } from "../reply/shown.ts";
import { hookOutput } from "./hook_output.ts";
import { LEAD_UP_LINES, linesBefore, unreadOutput } from "./unread_output.ts";
import { readTo } from "../read/unread.ts";
import { sinceInput } from "./since_input.ts";

const FAILURE_PATTERN = "(?i)error|fail|panic|exception";
/** The shell's own prompts are not recorded, so this stands for whatever it drew. */
const CONTINUATION: Prompt = { text: ">", kind: "line", certain: true };

/** The reply for how a wait ended on one terminal. No later wait reports the same thing again. */
export async function outcomeReply(terminal: TerminalWait, outcome: Outcome): Promise<Draft> {
  const { link, wait: { options, context, external } } = terminal;
  const { state } = outcome;
  const draft: Draft = {
    status: outcome.status,
    terminal: state.name,
    mode: state.mode,
    warning: sandboxWarning([state]),
    held_before: external?.wasReadyBefore || undefined,
    ...await partsFor(terminal, outcome),
  };
  if (outcome.status === "timeout" && terminal.origin !== "run") {
    draft.earlier_match = await terminal.findEarlierMatch?.(context.signal);
  }
  if (terminal.origin === "send") {
    Object.assign(
      draft,
      { output: undefined, body: undefined, truncated: undefined, cause: undefined },
      await sinceInput(terminal, outcome),
    );
  }
  if (outcome.command?.end) draft.hook_output = await hookOutput(terminal, outcome.command);
  if (draft.exit_code !== undefined) draft.nested_ended = state.endedShell;
  const reported = {
    command: draft.exit_code === undefined ? undefined : (outcome.command ?? state.last)?.id,
    prompt: draft.prompt && state.prompt && state.question?.id,
    answer: outcome.status === "human-done" ? state.question?.id : undefined,
    drawn: state.fullScreen && state.lastActivity || undefined,
    text: readTo(reachedBy(terminal, outcome)),
    shown: shownBy(draft, state),
  };
  if (reported.command !== state.last?.id) reported.command = undefined;
  link.tell("report", reported);
  if (terminal.origin !== "send" || options.note || options.human) {
    draft.notes = [...outcome.notes ?? [], ...await takeNotes(link)];
  }
  // A check of the screen may have seen a later state than the one that it was given.
  if (!link.state.fullScreen || draft.status === "done") return draft;
  const { withScreen } = await import("../reply/full_screen.ts");
  return withScreen(draft, link, { maxBytes: options.maxBytes, signal: context.signal });
}

function reachedBy(terminal: TerminalWait, { cursor, state }: Outcome): Cursor {
  return cursor ?? terminal.undecidedFrom ?? cursorAt(state);
}

async function partsFor(terminal: TerminalWait, outcome: Outcome): Promise<Partial<Draft>> {
  const { state } = outcome;
  const { context } = terminal.wait;
  const { name } = state;
  const peek = callOn(name, "peek");
  const running = state.running.at(-1);
  const cursor = formatCursor(reachedBy(terminal, outcome));
  switch (outcome.status) {
    case "done":
      return resultOf(terminal, { state, command: outcome.command! });
    case "dead":
      if (!outcome.command) return deathOf(terminal, state);
      return {
        ...await resultOf(terminal, { state, command: outcome.command }),
        next: [callOn(name, "log", { cmd: outcome.command.id })],
      };
    case "idle": {
      const own = terminal.origin === "run" && terminal.ended(state, terminal.watched);
      const result = own
        ? await resultOf(terminal, { state, command: own })
        : { exit_code: idleExitCode(terminal, state) };
      return { ...result, next: [peek, runHint(name)] };
    }
    case "awaiting-input":
      if (state.continuing) {
        return { cursor, ...promptParts(context.home, { ...state, prompt: CONTINUATION }) };
      }
      return {
        ...await latest(terminal, { state, lines: RESULT_LINES }),
        cmd: running?.id,
        cursor,
        ...promptParts(context.home, state),
      };
    case "running": {
      const cmd = terminal.watched;
      const next = [peek, callOn(name, "log", { cmd }), callOn(name, "wait", { done: true, cmd })];
      return { ...await latest(terminal, { state, lines: PROGRESS_LINES }), cmd, cursor, next };
    }
    case "timeout":
      return {
        ...await latest(terminal, { state, lines: PROGRESS_LINES }),
        cmd: running?.id,
        cursor,
        prompt: state.prompt,
        next: [peek],
      };
    case "human-done":
      return outcome.command
        ? resultOf(terminal, { state, command: outcome.command })
        : { cursor, prompt: state.prompt, next: [peek] };
    case "settled": {
      const asks = promptParts(context.home, state);
      return { ...await unreadOutput(terminal, outcome), cursor, ...asks };
    }
    case "server-error":
      return {
        ...await unreadOutput(terminal, outcome, LEAD_UP_LINES),
        cursor,
        last_failure: terminal.wait.external?.lastFailure,
      };
    case "pattern-found":
    case "screen-found":
    case "screen-gone":
    case "ready": {
      const shown = matchedText(terminal, outcome);
      const before = await linesBefore(terminal, outcome, shown);
      // After `ready`, a look would only repeat `before`.
      const next = outcome.status === "ready" ? [] : [peek];
      return { ...shown, ...before, matched: outcome.matched, cursor, next };
    }
    default:
      return { cursor, next: [peek] };
  }
}

/** A `send` answers only for a command that its input reached or started. */
function idleExitCode(terminal: TerminalWait, state: TerminalState): number | undefined {
  const { origin, watched, batch } = terminal;
  const { last } = state;
  const isOwn = last && (last.id === watched || !batch && last.header >= terminal.start.offset);
  return origin !== "send" || isOwn && !state.continuing ? lastExitCode(state) : undefined;
}

async function resultOf(
  terminal: TerminalWait,
  { state, command }: { state: TerminalState; command: Command },
): Promise<Partial<Draft>> {
  const output = await commandOutput(terminal, { state, command, lines: RESULT_LINES });
  const startsEarlier = terminal.since && command.start.offset < terminal.start.offset;
  const search = { cmd: command.id, grep: FAILURE_PATTERN, max: 20 };
  return {
    exit_code: command.exitCode,
    duration_ms: command.durationMs,
    ...output,
    next: command.exitCode !== 0 && (output.truncated || startsEarlier)
      ? [callOn(state.name, "log", search)]
      : undefined,
  };
}

async function deathOf(terminal: TerminalWait, state: TerminalState): Promise<Partial<Draft>> {
  const command = state.diedDuring === undefined
    ? undefined
    : terminal.view(state).command(state.diedDuring);
  return {
    exit_code: state.exitCode,
    duration_ms: command?.durationMs,
    ...command && await commandOutput(terminal, { state, command, lines: RESULT_LINES }),
    next: [callOn(state.name, "log"), { command: "new", args: { name: state.name } }],
  };
}

type Lines = typeof RESULT_LINES;

function commandOutput(
  terminal: TerminalWait,
  { state, command, lines }: { state: TerminalState; command: Command; lines: Lines },
): Promise<Output> {
  const { options, context } = terminal.wait;
  const view = terminal.view(state);
  const bounds = boundsFor(options, { ...lines, complete: context.complete });
  const failed = hasFailed(view.command(command.id));
  const whole = view.outputOf(command);
  const span = wanted(terminal, { view, span: whole });
  const range = `${span.from.lines + 1}:${span.to.lines}`;
  const getFull = span === whole ? undefined : callOn(state.name, "log", { range });
  return explainedOutput(view, span, { bounds, command, failed, getFull });
}

/** Under `--since` or `--settled`, only the part of a span that is new. */
function wanted(terminal: TerminalWait, { view, span }: { view: View; span: Span }): Span {
  if (!terminal.since && !terminal.wait.options.settled) return span;
  const { from } = spanAfter(terminal.unread, view);
  if (from.offset <= span.from.offset) return span;
  return { from: from.offset < span.to.offset ? from : span.to, to: span.to };
}

/** What the current command, or else the terminal, has printed lately. */
async function latest(
  terminal: TerminalWait,
  { state, lines }: { state: TerminalState; lines: Lines },
): Promise<Output> {
  // A `send` shows what followed its input, and a REPL's whole session may be long.
  if (terminal.origin === "send") return {};
  const { options } = terminal.wait;
  const view = terminal.view(state);
  const command = state.running.at(-1) ?? view.command(Infinity);
  if (!command) {
    const span = wanted(terminal, { view, span: view.all });
    return outputOf(view, span, { bounds: boundsFor(options, PROGRESS_LINES) });
  }
  return await commandOutput(terminal, { state, command: { ...command, end: undefined }, lines });
}

function matchedText(terminal: TerminalWait, { text, matched, state }: Outcome): Output {
  const { options, context } = terminal.wait;
  const view = terminal.view(state);
  const lost = matched &&
    lostIn(view, spanAfter(terminal.start, view));
  const limit = options.maxBytes ?? (context.complete ? Infinity : DEFAULT_INLINE_BYTES);
  const output = text === undefined ? undefined : clip(text, limit);
  if (output === text || !matched?.line) return { output, lost };
  const get_full = callOn(state.name, "log", { range: `${matched.line}:${matched.line}` });
  return { output, truncated: { get_full }, lost };
}
