import type { Mark } from "../../shell/marks.ts";
import { isBlank, splitAtFirstLine, splitAtLastLine } from "./echo.ts";
import { isIdle } from "./state.ts";
import type { Transition } from "./transition.ts";

/** How a tty or a line editor shows the interrupt that cancelled a line. */
const INTERRUPT_ECHO = /\^C\s*$/;

export function onMark(next: Transition, mark: Mark): void {
  const { state } = next;
  switch (mark.kind) {
    case "hello":
      state.dialect = mark.dialect;
      return;
    case "start":
      return onStart(next, mark.serial);
    case "typed":
      return onTyped(next, mark.text);
    case "end":
      return onEnd(next, mark);
    case "line-end":
      if (isIdle(state) || !next.facts.wasReplaced) onEnd(next, mark);
      return;
    case "jobs":
      state.sharesTty ||= mark.listing !== "";
      return;
    case "hooks-done":
      state.hooksRunning = false;
      return;
    case "prompt":
      return onPrompt(next, mark.code);
    case "more":
      return onMore(next);
    case "ready":
      return onReady(next);
    case "caption":
      state.drawing = "caption";
      return;
    case "aside":
      // In the middle of a prompt, it goes on from a `break`.
      state.drawing = state.unfinishedPrompt ?? "repaint";
      state.unfinishedPrompt = undefined;
      return;
    case "shown":
      if (state.drawing === "repaint") state.drawing = undefined;
      return;
    case "break":
      state.unfinishedPrompt = state.drawing;
      state.drawing = undefined;
      state.promptBreak = true;
      return;
    case "far-start":
      if (state.offer?.serial !== mark.serial || state.place.name !== "running") return;
      state.levels = [...state.levels, mark.level];
      next.journalUnlessTyped(next.takePending());
      state.offer = undefined;
      next.effects.push({ type: "begin-offer" });
      return next.enterCommand();
    case "far-end": {
      const index = state.levels.indexOf(mark.level);
      if (index < 0) return;
      state.levels = state.levels.slice(0, index);
      next.effects.push({ type: "finish", code: mark.code, depth: index + 1 });
      return;
    }
  }
}

function onStart(next: Transition, serial: number): void {
  const { state } = next;
  state.drawing = undefined;
  if (state.offer?.serial !== serial || !isIdle(state)) return;
  state.held = [...state.held, ...next.takePending()];
  const lines = next.takeHeld();
  const { isShared, dialect: { line: text } } = next;
  // Only an echo that has been drawn beyond recognition is still there, as the last line.
  const withEcho = state.ownEcho === "seen" ? [...lines, text] : lines;
  next.journalAround(splitAtLastLine(withEcho, { text, isShared }), lines);
  state.offer = undefined;
  next.effects.push({ type: "begin-offer" });
  next.enterCommand();
}

function onTyped(next: Transition, text: string | undefined): void {
  const { state, dialect } = next;
  const { place } = state;
  if (!isIdle(state)) return;
  // Where our line stays out of the history, the text can be that of an earlier one.
  const isOurs = [text ?? "", ...state.held].some((line) => line.includes(dialect.line)) ||
    text === undefined && state.offer !== undefined;
  if (isOurs) {
    state.ownEcho ??= "due";
    return;
  }
  const sent = place.name === "submitted" ? place.sent : undefined;
  if (!text || dialect.joinsLines && state.earlierLines.length > 0) {
    return next.beginPersons(next.takeEnteredLine(sent || undefined));
  }
  next.takeEnteredLine(text.split("\n").slice(state.earlierLines.length).join("\n"));
  next.beginPersons(text, []);
}

function onEnd(next: Transition, { code, hooks }: { code: number; hooks?: boolean }): void {
  const { state } = next;
  const { place } = state;
  // An editor may draw a cancelled line once more, after this and before its next prompt.
  if (place.name === "between" || place.name === "submitted" && place.by === "interrupt") return;
  if (isIdle(state)) return leavePrompt(next, code);
  state.hooksRunning = !!hooks && state.place.name === "running";
  next.finish(code);
}

function onPrompt(next: Transition, code: number | undefined): void {
  const { state } = next;
  // fish's mark has no code, since it also repaints its prompt over a line that it is about to run.
  if (!isIdle(state) && code === undefined) return;
  if (!isIdle(state)) next.finish(code);
  const { place } = state;
  const wasInterrupted = place.name === "submitted" && place.by === "interrupt";
  if (place.name !== "between" && (wasInterrupted || !next.dialect.marksEnds)) {
    leavePrompt(next, code);
  }
  if (state.place.name === "between") {
    next.journal(next.takePending());
    state.earlierLines = [];
    state.drawing = "prompt";
  } else {
    if (next.dialect.editsInPlace) next.keepJobsLastLine();
    if (state.drawing !== "prompt") state.drawing = "repaint";
  }
}

/** The shell asks for another line of the same command. */
function onMore(next: Transition): void {
  const { state } = next;
  if (!isIdle(state)) return;
  const { place } = state;
  const sent = place.name === "submitted" ? place.sent : undefined;
  // With no line since the last prompt, this is that prompt again.
  if (state.held.length > 0) {
    state.earlierLines = [...state.earlierLines, next.takeEnteredLine(sent || undefined)];
  }
  state.drawing = "continuation";
}

function onReady(next: Transition): void {
  const { state } = next;
  const { drawing } = state;
  state.drawing = undefined;
  // After a prompt that fills its row, fish starts another.
  state.promptBreak = !!next.dialect.editsInPlace && next.facts.isAtEdge;
  if (drawing === "prompt") next.arriveAtPrompt("clean");
  else if (drawing === "continuation") next.arriveAtPrompt("continuing");
}

/** The shell has left its prompt with no command marked: the line was empty, cancelled or wrong. */
function leavePrompt(next: Transition, code: number | undefined): void {
  const { state, dialect } = next;
  const { place } = state;
  const by = place.name === "submitted" ? place.by : undefined;
  const sent = "sent" in place ? place.sent : undefined;
  const wasCancelled = by === "interrupt" || INTERRUPT_ECHO.test(state.held.at(-1) ?? "");
  const mayHaveRun = by === "person" && sent !== undefined
    ? !isBlank(sent) || state.earlierLines.length > 0
    : !dialect.marksTyping && state.offer === undefined;
  if (mayHaveRun && !wasCancelled && next.beginUnmarked(sent)) return next.finish(code);

  const wasEmpty = by === "person" && sent === "";
  const lines = [...next.takeHeld(), ...next.takePending()]
    .map((line) => wasCancelled ? line.replace(INTERRUPT_ECHO, "") : line);
  const split = wasEmpty
    ? undefined
    : splitAtFirstLine(lines, { text: sent, isShared: next.isShared });
  // All the rows of a cancelled line are typing, unless a job could have printed some.
  if (!wasCancelled || next.isShared()) next.journalAround(split, lines);
  next.moveTo({ name: "between" });
}
