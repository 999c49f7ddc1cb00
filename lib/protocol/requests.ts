/** A recorder checks each request's shape, so that nonsense can't reach its state or its shell. */
import { badArgs } from "../system/errors.ts";
import type { Operation } from "./messages.ts";

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === "string";
const number: Test = Number.isFinite;
const optional = (test: Test): Test => (value) => value === undefined || test(value);
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);

const shown: Test = (value) => {
  const { asking, running, lastCommand } = Object(value);
  return optional(number)(asking) && listOf(number)(running) && number(lastCommand);
};

const DELIVERY = { token: text, startBy: number };
const STEP = {
  text: optional(text),
  keys: optional(listOf(text)),
  click: optional(listOf(number)),
  scroll: optional(number),
};
const step: Test = (value) =>
  Object(value) === value &&
  Object.entries(STEP).every(([name, test]) => test(Object(value)[name]));
const SEND = { ...DELIVERY, ...STEP, steps: optional(listOf(step)) };

const FIELDS: Partial<Record<Operation, Record<string, Test>>> = {
  run: { ...DELIVERY, command: text },
  send: SEND,
  sendSteps: SEND,
  choose: { ...DELIVERY, labels: (value) => listOf(text)(value) && Object(value).length > 0 },
  resize: { columns: number, rows: number },
  note: { text },
  end: { daemons: optional((value) => typeof value === "boolean") },
  report: {
    text: optional((to) => ["offset", "seen", "seenSum"].every((key) => number(Object(to)[key]))),
    command: optional(number),
    prompt: optional(number),
    answer: optional(number),
    drawn: optional(number),
    screen: optional(text),
    shown: optional(shown),
  },
};

export function requireWellFormed(operation: Operation, args: unknown): void {
  for (const [name, test] of Object.entries(FIELDS[operation] ?? {})) {
    if (!test(Object(args)[name])) throw badArgs(`a ${operation} request has a bad "${name}"`);
  }
}
