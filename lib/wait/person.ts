import type { TerminalState } from "../protocol/state.ts";
import { peekNotes } from "../terminal/notes.ts";
import type { Check, Outcome, Scope } from "./scope.ts";

/** After an answer, a program that rejects it may pause before it asks again, as sudo does. */
const VERDICT_MS = { silent: 3000, afterOutput: 1200 };

/** `--note`: a note is unread. */
export function noteCheck(scope: Scope, status: "note" | "human-done" = "note"): Check {
  return (state) => peekNotes(scope.link.folder, state).length > 0 ? { status } : undefined;
}

/** `--human`: a person has answered the prompt, and was not simply asked again. */
export function humanCheck(scope: Scope): Check {
  const { initial } = scope;
  const { reported } = initial;
  const asked = initial.question;
  const isAskedAgain = initial.prompt?.kind === "secret" && asked!.id > reported.prompt &&
    asked!.id > asked!.firstOfCommand;
  const wasAnswered = !initial.prompt && asked?.answeredAt !== undefined &&
    asked.id > reported.answer &&
    asked.command >= (initial.running[0]?.id ?? initial.last?.id ?? 0);
  /** The question that the person is to answer. */
  const awaited = initial.prompt ? asked!.id : (asked?.id ?? 0) + 1;
  let answeredAtLine: number | undefined;
  let outputSeenAt: number | undefined;

  const answered = (state: TerminalState): Outcome => ({
    status: "human-done",
    command: scope.ended(state, state.question?.command),
  });
  return (state) => {
    if (isAskedAgain) return { status: "awaiting-input" };
    if (wasAnswered) return answered(state);
    const { question, prompt } = state;
    if (!question || question.id < awaited) return undefined;
    if (question.id > awaited) {
      return prompt?.kind === "secret" ? { status: "awaiting-input" } : answered(state);
    }
    if (question.answeredAt === undefined) return undefined;
    if (!scope.isRunning(state, question.command)) return answered(state);
    answeredAtLine ??= state.end.lines;
    if (state.end.lines > answeredAtLine) outputSeenAt ??= Date.now();
    const verdictAt = Math.min(
      question.answeredAt + VERDICT_MS.silent,
      (outputSeenAt ?? Infinity) + VERDICT_MS.afterOutput,
    );
    return scope.reached(verdictAt) ? answered(state) : undefined;
  };
}
