import type { TerminalState } from "../../protocol/state.ts";
import { peekNotes, takeNotes } from "../connect/notes.ts";
import type { Check, CheckResult } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** After an answer, a program that rejects it may pause before it asks again, as sudo does. */
const ASK_AGAIN_MS = { silent: 3000, afterOutput: 1200 };

/** `--note`: a note is unread. Of several waiters, only the one that gets it has won. */
export function noteCheck({ link }: TerminalWait, status: "note" | "human-done" = "note"): Check {
  const hasUnread = (state: TerminalState): boolean => peekNotes(link.folder, state).length > 0;
  const notes: string[] = [];
  const claim = async (): Promise<boolean> => {
    notes.push(...await takeNotes(link));
    return notes.length > 0 || hasUnread(link.state);
  };
  const result = { status, notes, claim };
  return (state) => hasUnread(state) ? result : undefined;
}

/** `--human`: a person has left a note, or answered the prompt. */
export function humanCheck(terminal: TerminalWait): Check {
  const [note, answer] = [noteCheck(terminal, "human-done"), answerCheck(terminal)];
  return (state, signal) => note(state, signal) ?? answer(state, signal);
}

/** A person has answered the prompt, and was not simply asked again. */
function answerCheck(terminal: TerminalWait): Check {
  const isAnswered = hasUnreportedAnswer(terminal.initial);
  const awaited = awaitedQuestion(terminal.initial);
  let answer: { question: number; lines: number; outputSeenAt?: number } | undefined;

  const done = (state: TerminalState): CheckResult => ({
    status: "human-done",
    command: terminal.ended(state, state.question?.command),
  });
  return (state) => {
    if (isAnswered) return done(state);
    const { question, prompt, end } = state;
    if (!question || question.id < awaited) return undefined;
    if (question.id > awaited && prompt) {
      return prompt.kind === "secret" ? { status: "awaiting-input" } : done(state);
    }
    if (question.answeredAt === undefined) return undefined;
    if (state.phase !== "starting" && !terminal.isRunning(state, question.command)) {
      return done(state);
    }
    if (answer?.question !== question.id) answer = { question: question.id, lines: end.lines };
    if (end.lines > answer.lines) answer.outputSeenAt ??= Date.now();
    const acceptedAt = Math.min(
      question.answeredAt + ASK_AGAIN_MS.silent,
      (answer.outputSeenAt ?? Infinity) + ASK_AGAIN_MS.afterOutput,
    );
    return terminal.reached(acceptedAt) ? done(state) : undefined;
  };
}

/** The latest command's question has been answered, and no reply has said so. */
function hasUnreportedAnswer({ question, reported, running, last }: TerminalState): boolean {
  return question?.answeredAt !== undefined && question.id > reported.answer &&
    question.command >= (running[0]?.id ?? last?.id ?? 0);
}

/** The question that the person is to answer. They may have done so before this wait began. */
function awaitedQuestion({ question, prompt, reported }: TerminalState): number {
  // `prompt` would be no guide here: it is unset for a moment at each key that they type.
  if (!question || question.answeredAt !== undefined) return (question?.id ?? 0) + 1;
  const { id, firstOfCommand, afterSecret } = question;
  const follows = prompt?.kind === "secret"
    ? id > firstOfCommand
    : afterSecret && id - 1 > reported.answer;
  return follows && id > reported.prompt ? id - 1 : id;
}
