/** The shell's state machine. docs/architecture.md draws it. */
import { isBlank } from "./echo.ts";
import { onMark } from "./on_mark.ts";
import {
  type Effect,
  type Event,
  type Facts,
  type Input,
  isContested,
  isIdle,
  type ShellState,
} from "./state.ts";
import { HOLD_MS, MARK_PATIENCE_MS, Transition } from "./transition.ts";

/** Past this many lines, those that are held can't all be typing. */
const MOST_HELD = 1000;
/** Our own line's echo may come a key at a time amid a flood, and is known only when it is whole. */
const MOST_HELD_FOR_OWN_LINE = 50_000;
/** How long a shell that has read a line may take to mark it, before the line is journalled. */
const SLOWEST_MARK_MS = 1500;

/** Gives the next state, and what is to be done on the way to it, in order. It changes nothing. */
export function step(
  state: ShellState,
  event: Event & { facts: Facts },
): { state: ShellState; effects: Effect[] } {
  const next = new Transition(state, event.facts);
  if (state.place.name !== "dead") apply(next, event);
  return next;
}

function apply(next: Transition, event: Event): void {
  const { state } = next;
  switch (event.type) {
    case "mark":
      return onMark(next, event.mark);
    case "lines":
      return onLines(next, event.lines);
    case "bytes":
      return onBytes(next);
    case "input":
      return onInput(next, event.input);
    case "timer":
      return onTimer(next);
    case "look":
      if (state.place.name === "prompt") state.sharesTty ||= next.facts.hasJobs;
      if (isContested(state)) state.shellDrew ??= { ...next.facts.shellIo, at: 0 };
      return;
    case "news":
      if (isIdle(state)) next.journal(event.lines);
      else state.news = [...state.news, ...event.lines];
      return;
    case "missed-end":
      if (!isIdle(state)) next.finish(event.code);
      // Its prompt went with the mark.
      return next.arriveAtPrompt("dirty");
    case "death":
      return onDeath(next, event.code);
  }
}

function onLines(next: Transition, settled: string[]): void {
  const { state } = next;
  const lines = next.withoutTrimmings(settled);
  if (state.typingBlind) return next.journalUnlessTyped(lines);
  if (state.promptBreak && isBlank(lines[0] ?? "")) lines.shift();
  state.promptBreak = false;
  if (state.place.name === "between") {
    // Blank lines ahead of any text are judged alone, so that it doesn't matter how reads are cut.
    const text = lines.findIndex((line) => !isBlank(line));
    const rest = text < 0 ? [] : lines.splice(text);
    return next.journal([...next.withoutShellsBlanks(lines), ...rest]);
  }
  const most = state.ownEcho === "due" ? MOST_HELD_FOR_OWN_LINE : MOST_HELD;
  if (state.held.length > most) next.journal(next.takeHeld());
  if (state.held.length === 0) state.heldSince = next.facts.now;
  state.held = state.held.concat(lines);
  if (!lines.every(isBlank)) state.wakeAt ??= next.facts.now + HOLD_MS;
}

/** What comes while the shell writes nothing is a job's, and settles before the editor can erase it. */
function onBytes(next: Transition): void {
  const { state, facts: { shellIo, now } } = next;
  const { shellDrew, jobDrewAt = Infinity } = state;
  if (shellDrew && shellDrew.writes === shellIo.writes) {
    if (now - shellDrew.at >= HOLD_MS) state.jobDrewAt = now;
    return;
  }
  const answersKey = shellDrew?.reads !== shellIo.reads;
  // In a flood, a line is unfinished only because a read has cut it.
  if (answersKey && now - jobDrewAt >= HOLD_MS && !isBlank(next.facts.pending)) {
    next.journal([...next.takeHeld(), ...next.takePending()]);
  }
  state.shellDrew = { ...shellIo, at: now };
  state.jobDrewAt = undefined;
}

function onInput(next: Transition, input: Input): void {
  const { state } = next;
  const { place } = state;
  switch (input.kind) {
    case "offer":
      state.offer = { serial: input.serial, nested: input.nested, besideJob: input.besideJob };
      if (input.nested) return typeBlind(next);
      // Half-typed text is about to be erased by our keys.
      if (!isBlank(next.facts.pending) && !(state.sharesTty = next.isShared())) next.takePending();
      next.journal(next.takeHeld());
      state.ownEcho = "due";
      state.ownLinesTaken = next.facts.cutLines - 1;
      return next.moveTo({ name: "submitted", by: "us" });
    case "withdrawal":
      // A far shell can't be stopped from taking its lines later.
      if (state.offer?.nested) state.typingBlind = false;
      else state.offer = undefined;
      if (place.name === "submitted") next.moveTo({ name: "prompt", line: "dirty" });
      return;
    case "keys": {
      if (!isIdle(state)) return;
      next.keepJobsLastLine({ isPaintedOver: next.dialect.editsInPlace });
      const sent = ("sent" in place && place.name === "prompt" ? place.sent ?? "" : "") +
        input.text;
      if (input.submits) return next.moveTo({ name: "submitted", by: "person", sent });
      if (place.name !== "prompt") return;
      state.place = { ...place, line: place.line === "clean" ? "dirty" : place.line, sent };
      return;
    }
    case "interrupt":
      next.keepJobsLastLine({ isPaintedOver: next.dialect.editsInPlace });
      // What has settled by now is no part of the line that is being cancelled.
      next.journal(next.takeHeld());
      state.sharesTty ||= next.facts.hasJobs;
      return next.moveTo({
        name: "submitted",
        by: "interrupt",
        sent: "sent" in place ? place.sent : undefined,
      });
    case "rehook":
      return typeBlind(next);
  }
}

function typeBlind(next: Transition): void {
  next.journalUnlessTyped(next.takePending());
  next.state.typingBlind = true;
}

/** No mark has come to say what the held lines or the silence mean, so the kernel is asked. */
function onTimer(next: Transition): void {
  const { state, facts, dialect } = next;
  const { place } = state;
  state.wakeAt = undefined;
  if (!isIdle(state)) return;
  const by = place.name === "submitted" ? place.by : undefined;
  const sent = place.name === "submitted" ? place.sent : undefined;
  const isOverdue = facts.now - state.since >= MARK_PATIENCE_MS;

  // Something has taken the tty from a shell that has not said so: a person's line got in.
  const mayBeUnmarked = by === "us" || !dialect.marksTyping && by !== "interrupt";
  if (place.name !== "between" && mayBeUnmarked && state.held.length > 0) {
    const hasLeft = by === "person"
      ? facts.jobInForeground || isOverdue && !isBlank(sent ?? "")
      : (by !== "us" || isOverdue) && facts.jobInForeground;
    if (hasLeft && next.beginUnmarked(sent)) return;
  }

  if (place.name === "prompt") return releaseAtPrompt(next);
  const isSilent = isOverdue && facts.now - facts.lastOutput >= MARK_PATIENCE_MS;
  if (by !== "us" && isSilent && facts.shellReads) {
    // Its prompt has lost our marks, or it wants more of a command and has no prompt for that.
    const line = by !== "person" ? "clean" : dialect.editsInPlace ? "continuing" : "dirty";
    const held = line === "continuing" ? [] : next.takeHeld();
    // The rows of a cancelled line are typing, unless a job could have printed some.
    if (by !== "interrupt" || next.isShared()) next.journal(held);
    if (line === "clean") next.takePending();
    state.drawing = undefined;
    return next.arriveAtPrompt(line);
  }
  if (facts.now - Math.max(state.since, state.heldSince) >= SLOWEST_MARK_MS) {
    next.journal(next.takeHeld());
  }
  state.wakeAt = facts.now + (isOverdue ? MARK_PATIENCE_MS : HOLD_MS);
}

function releaseAtPrompt(next: Transition): void {
  const { state, facts, dialect } = next;
  if (state.held.length === 0) return;
  if (!facts.shellReads && facts.now - state.heldSince < SLOWEST_MARK_MS) {
    // It is at work on a line, and its mark may be late. With no mark to come, that is a builtin.
    const isOverdue = facts.now - state.heldSince >= MARK_PATIENCE_MS;
    if (!dialect.marksTyping && isOverdue && next.beginUnmarked(undefined)) return;
    state.wakeAt = facts.now + HOLD_MS;
    return;
  }
  state.sharesTty = next.isShared();
  // It may have been a builtin that is now reading the tty.
  if (!dialect.marksTyping && !state.sharesTty) state.place = { name: "prompt", line: "dirty" };
  next.journal(next.takeHeld());
}

function onDeath(next: Transition, code: number | undefined): void {
  const { state } = next;
  if (isIdle(state)) {
    next.keepJobsLastLine();
    next.takePending();
    next.journalAround(undefined, next.takeHeld());
  }
  next.finish(code);
  next.moveTo({ name: "dead" });
}
