import type { TerminalState } from "../../protocol/state.ts";
import { peekNotes, takeNotes } from "../connect/notes.ts";
import type { Check, Outcome, Scope } from "./scope.ts";

/** After an answer, a program that rejects it may pause before it asks again, as sudo does. */
const VERDICT_MS = { silent: 3000, afterOutput: 1200 };

/** `--note`: a note is unread. Of several waiters, only the one that gets it has won. */
export function noteCheck({ link }: Scope, status: "note" | "human-done" = "note"): Check {
  const hasUnread = (state: TerminalState): boolean => peekNotes(link.folder, state).length > 0;
  const notes: string[] = [];
  const claim = async (): Promise<boolean> => {
    notes.push(...await takeNotes(link));
    return notes.length > 0 || hasUnread(link.state);
  };
  const outcome = { status, notes, claim };
  return (state) => hasUnread(state) ? outcome : undefined;
}

/** `--human`: a person has answered the prompt, and was not simply asked again. */
export function humanCheck(scope: Scope): Check {
  const isAnswered = hasUntoldAnswer(scope.initial);
  const awaited = awaitedQuestion(scope.initial);
  let answer: { question: number; lines: number; outputSeenAt?: number } | undefined;

  const done = (state: TerminalState): Outcome => ({
    status: "human-done",
    command: scope.ended(state, state.question?.command),
  });
  return (state) => {
    if (isAnswered) return done(state);
    const { question, prompt, end } = state;
    if (!question || question.id < awaited) return undefined;
    if (question.id > awaited && prompt) {
      return prompt.kind === "secret" ? { status: "awaiting-input" } : done(state);
    }
    if (question.answeredAt === undefined) return undefined;
    if (state.phase !== "starting" && !scope.isRunning(state, question.command)) return done(state);
    if (answer?.question !== question.id) answer = { question: question.id, lines: end.lines };
    if (end.lines > answer.lines) answer.outputSeenAt ??= Date.now();
    const verdictAt = Math.min(
      question.answeredAt + VERDICT_MS.silent,
      (answer.outputSeenAt ?? Infinity) + VERDICT_MS.afterOutput,
    );
    return scope.reached(verdictAt) ? done(state) : undefined;
  };
}

/** The latest command's question has been answered, and no reply has said so. */
function hasUntoldAnswer({ question, reported, running, last }: TerminalState): boolean {
  return question?.answeredAt !== undefined && question.id > reported.answer &&
    question.command >= (running[0]?.id ?? last?.id ?? 0);
}

/** The id of the question that the person is to answer, or has while nobody was looking. */
function awaitedQuestion({ question, prompt, reported }: TerminalState): number {
  // `prompt` would be no guide here: it is unset for a moment at each key that they type.
  if (!question || question.answeredAt !== undefined) return (question?.id ?? 0) + 1;
  const { id, firstOfCommand, afterSecret } = question;
  const follows = prompt?.kind === "secret"
    ? id > firstOfCommand
    : afterSecret && id - 1 > reported.answer;
  return follows && id > reported.prompt ? id - 1 : id;
}
