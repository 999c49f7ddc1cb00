/** The table of conditions. The flags, the order of checking and what is loaded all follow from it. */
import type { Prompt } from "../../protocol/state.ts";
import type { MakeCheck } from "./check.ts";
import { doneCheck } from "./done.ts";
import { idleCheck } from "./idle.ts";
import type { ConditionOptions, WaitOptions } from "./options.ts";

export type ConditionName = keyof ConditionOptions;

export interface Condition {
  /**
   * What it looks at. Conditions on the `command` are checked after the others, since whatever a
   * command printed or a person did came before its end. An `external` one needs no terminal.
   */
  subject: "command" | "text" | "person" | "external";
  /** It must hear of each new line, and not just of changes of status. */
  followsOutput?: true;
  /** It asks another process, so even a wait with no time at all must allow for one answer. */
  slow?: true;
  /** Prompts that are part of what it waits for, and so must not end the wait. */
  expectsPrompts?: Prompt["kind"][] | "all";
  /** Checks the options before anything is typed. Names that share a row share one check. */
  prepare?(options: WaitOptions): MakeCheck | Promise<MakeCheck>;
}

const SCREEN: Condition = {
  subject: "text",
  followsOutput: true,
  slow: true,
  expectsPrompts: ["fullscreen", "pager"],
  prepare: async (options) => (await import("./screen_match.ts")).prepareScreen(options),
};
const EXTERNAL: Condition = { subject: "external", slow: true };

/**
 * When several hold at once, the earlier row wins, apart from the rule about `subject`. A call loads
 * only the checks that it uses.
 */
export const CONDITIONS: Record<ConditionName, Condition> = {
  done: { subject: "command", prepare: () => doneCheck },
  idle: {
    subject: "command",
    followsOutput: true,
    prepare: ({ idle = 0 }) => (terminal) => idleCheck(terminal, idle),
  },
  pattern: {
    subject: "text",
    followsOutput: true,
    prepare: async (options) => (await import("./line_match.ts")).preparePattern(options),
  },
  screenText: SCREEN,
  screenGone: SCREEN,
  settled: {
    subject: "text",
    followsOutput: true,
    slow: true,
    expectsPrompts: ["fullscreen", "pager"],
    prepare: async () => (await import("./settled.ts")).settledCheck,
  },
  port: EXTERNAL,
  http: { ...EXTERNAL, prepare: async () => (await import("./server_error.ts")).serverErrorCheck },
  file: EXTERNAL,
  probe: EXTERNAL,
  channel: EXTERNAL,
  note: { subject: "person", prepare: async () => (await import("./person.ts")).noteCheck },
  human: {
    subject: "person",
    followsOutput: true,
    expectsPrompts: "all",
    prepare: async () => (await import("./person.ts")).humanCheck,
  },
};

export const CONDITION_NAMES = Object.keys(CONDITIONS) as ConditionName[];

/** The conditions that were asked for, in the table's order. */
export function conditionsIn(options: Partial<Record<ConditionName, unknown>>): ConditionName[] {
  return CONDITION_NAMES.filter((name) => options[name] !== undefined);
}

export function needsTerminal(options: ConditionOptions): boolean {
  return conditionsIn(options).some((name) => CONDITIONS[name].subject !== "external");
}
