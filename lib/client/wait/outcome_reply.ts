import type { Command } from "../../journal/command_index.ts";
import { lastExitCode, type Prompt, type TerminalState } from "../../protocol/state.ts";
import type { Context } from "../reply/context.ts";
import { boundsFor, type Output, outputOf, PROGRESS_LINES, RESULT_LINES } from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import { callOn, promptParts, runHint } from "../reply/status.ts";
import { DEFAULT_INLINE_BYTES } from "../../system/limits.ts";
import { clip } from "../../system/text.ts";
import { cursorAt, formatCursor, spanAfter } from "../read/cursor.ts";
import { lostIn } from "../read/lost.ts";
import { takeNotes } from "../connect/notes.ts";
import type { Plan } from "./plan.ts";
import type { Outcome, Scope } from "./scope.ts";
import { sinceInput } from "./since_input.ts";

const FAILURE_PATTERN = "(?i)error|fail|panic|exception";
/** The shell's own prompts are not recorded, so this stands for whatever it drew. */
const CONTINUATION: Prompt = { text: ">", kind: "line", certain: true };

export interface Scene {
  scope: Scope;
  state: TerminalState;
  plan: Plan;
  context: Context;
}

/** The reply for how a wait ended on one terminal. It is then on record as having been told. */
export async function outcomeReply(
  outcome: Outcome,
  { scope, plan, context }: Omit<Scene, "state">,
): Promise<Draft> {
  const { link } = scope;
  const state = outcome.state ?? link.state;
  const scene = { scope, state, plan, context };
  const draft: Draft = {
    status: outcome.status,
    terminal: state.name,
    mode: state.mode,
    held_before: plan.outside?.heldBefore || undefined,
    ...partsFor(outcome, scene),
  };
  if (outcome.status === "timeout" && scope.options.origin !== "run") {
    draft.earlier_match = await plan.earlierMatch(scope, context.signal);
  }
  if (scope.options.origin === "send") {
    Object.assign(
      draft,
      { output: undefined, body: undefined, truncated: undefined },
      sinceInput(outcome, scene),
    );
  }
  const told = {
    command: draft.exit_code === undefined ? undefined : (outcome.command ?? state.last)?.id,
    prompt: draft.prompt && state.prompt && state.question?.id,
    answer: outcome.status === "human-done" ? state.question?.id : undefined,
  };
  if (told.command !== state.last?.id) told.command = undefined;
  if (Object.values(told).some(Boolean)) link.tell("report", told);
  if (scope.options.origin !== "send" || plan.args.note || plan.args.human) {
    draft.notes = [...outcome.notes ?? [], ...await takeNotes(link)];
  }
  return draft;
}

function partsFor(outcome: Outcome, scene: Scene): Partial<Draft> {
  const { scope, state, context } = scene;
  const { name } = state;
  const peek = callOn(name, "peek");
  const running = state.running.at(-1);
  const cursor = formatCursor(outcome.cursor ?? scope.undecidedFrom ?? cursorAt(state));
  switch (outcome.status) {
    case "done":
      return resultOf(outcome.command!, scene);
    case "dead":
      return deathOf(scene);
    case "idle": {
      const own = scope.options.origin === "run" && scope.ended(state, scope.options.watched);
      const result = own ? resultOf(own, scene) : { exit_code: idleExitCode(scene) };
      return { ...result, next: [peek, runHint(name)] };
    }
    case "awaiting-input":
      if (state.continuing) {
        return { cursor, ...promptParts(context.home, { ...state, prompt: CONTINUATION }) };
      }
      return {
        ...latest(scene, RESULT_LINES),
        cmd: running?.id,
        cursor,
        ...promptParts(context.home, state),
      };
    case "running": {
      const cmd = scope.options.watched;
      const next = [peek, callOn(name, "log", { cmd }), callOn(name, "wait", { done: true, cmd })];
      return { ...latest(scene, PROGRESS_LINES), cmd, cursor, next };
    }
    case "timeout":
      return {
        ...latest(scene, PROGRESS_LINES),
        cmd: running?.id,
        cursor,
        prompt: state.prompt,
        next: [peek],
      };
    case "human-done":
      return outcome.command
        ? resultOf(outcome.command, scene)
        : { cursor, prompt: state.prompt, next: [peek] };
    default:
      return { ...matchedText(outcome, scene), matched: outcome.matched, cursor, next: [peek] };
  }
}

/** A `send` answers only for a command that its input reached or started. */
function idleExitCode({ scope, state }: Scene): number | undefined {
  const { origin, watched, batch } = scope.options;
  const { last } = state;
  const isOwn = last && (last.id === watched || !batch && last.header >= scope.start.offset);
  return origin !== "send" || isOwn && !state.continuing ? lastExitCode(state) : undefined;
}

function resultOf(command: Command, scene: Scene): Partial<Draft> {
  const output = commandOutput(command, scene, RESULT_LINES);
  const search = { cmd: command.id, grep: FAILURE_PATTERN, max: 20 };
  return {
    exit_code: command.exitCode,
    duration_ms: command.durationMs,
    ...output,
    next: command.exitCode !== 0 && output.truncated
      ? [callOn(scene.state.name, "log", search)]
      : undefined,
  };
}

function deathOf(scene: Scene): Partial<Draft> {
  const { scope, state } = scene;
  const command = state.diedDuring === undefined
    ? undefined
    : scope.view(state).command(state.diedDuring);
  return {
    exit_code: state.exitCode,
    duration_ms: command?.durationMs,
    ...command && commandOutput(command, scene, RESULT_LINES),
    next: [callOn(state.name, "log"), { command: "new", args: { name: state.name } }],
  };
}

type Lines = typeof RESULT_LINES;

function commandOutput(
  command: Command,
  { scope, state, plan, context }: Scene,
  lines: Lines,
): Output {
  const view = scope.view(state);
  const bounds = boundsFor(plan.args, { ...lines, complete: context.complete });
  return outputOf(view, view.outputOf(command), { bounds, command });
}

/** What the current command, or else the terminal, has printed lately. */
function latest(scene: Scene, lines: Lines): Output {
  const { scope, state, plan } = scene;
  const view = scope.view(state);
  const command = state.running.at(-1) ?? view.command(Infinity);
  if (!command) return outputOf(view, view.all, { bounds: boundsFor(plan.args, PROGRESS_LINES) });
  return commandOutput({ ...command, end: undefined }, scene, lines);
}

function matchedText({ text, matched }: Outcome, { scope, state, plan, context }: Scene): Output {
  const view = scope.view(state);
  const lost = matched &&
    lostIn(view, spanAfter(scope.start, view));
  const limit = plan.args.maxBytes ?? (context.complete ? Infinity : DEFAULT_INLINE_BYTES);
  const output = text === undefined ? undefined : clip(text, limit);
  if (output === text || !matched) return { output, lost };
  const get_full = callOn(state.name, "log", { range: `${matched.line}:${matched.line}` });
  return { output, truncated: { get_full }, lost };
}
