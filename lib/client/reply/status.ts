/** The parts of a reply that describe a terminal's state. */
import { lastExitCode, type Prompt, statusOf, type TerminalState } from "../../protocol/state.ts";
import { badArgs, type Call, type PairmuxError } from "../../system/errors.ts";
import type { Home } from "../connect/home.ts";
import { peekNotes } from "../connect/notes.ts";
import { bareName } from "../connect/terminal_key.ts";
import { attachCommand } from "./attach_command.ts";
import type { Draft, TerminalSummary } from "./reply.ts";

/** Stands in a hint for the command that the reader has yet to choose. */
export const PLACEHOLDER = "...";

const MOST_HINTED_OPTIONS = 3;
/** It asks for Enter in order to go on, and not to take a choice that the reply may not show. */
const WANTS_ENTER =
  /^(?!.*\b(?:confirm|select|choose|choice|submit|accept|default)).*\b(?:press|hit)\b.*\b(?:enter|return|any key)\b/;

export function callOn(terminal: string, command: string, args: Call["args"] = {}): Call {
  return { command, args: { [command === "wait" ? "terminals" : "terminal"]: terminal, ...args } };
}

export function runHint(terminal: string): Call {
  return callOn(terminal, "run", { command: PLACEHOLDER });
}

/** The open prompt, and what to do about it. A secret is for a person, never for `send`. */
export function promptParts(
  home: Home,
  { name, prompt, atNestedPrompt }: TerminalState,
): Pick<Draft, "prompt" | "for_human" | "next"> {
  if (!prompt) return {};
  if (prompt.kind === "secret") {
    return {
      prompt,
      for_human: attachCommand(home, name),
      next: [callOn(name, "wait", { human: true })],
    };
  }
  if (atNestedPrompt) {
    return { prompt, next: [callOn(name, "run", { command: PLACEHOLDER, nested: true })] };
  }
  if (prompt.options) return { prompt, next: choiceHints(name, prompt) };
  const screen = callOn(name, "peek", { screen: true });
  const next = {
    // With no options it may be a toggle, which ignores a typed `n` and gives its default for Enter.
    confirm: [screen],
    // gdb's and Python's read a whole line.
    pager: /\b(ret|return|enter)\b/i.test(prompt.text)
      ? (/\bc to continue\b/.test(prompt.text) ? ["c", "q"] : [undefined, "q"])
        .map((text) => callOn(name, "send", { text, enter: true, done: true }))
      : [screen, callOn(name, "send", { key: "q", done: true })],
    fullscreen: [screen],
    // Only the caller knows what to type at a REPL or a question, and a bare Enter might accept anything.
    line: WANTS_ENTER.test(prompt.text.toLowerCase())
      ? [callOn(name, "send", { enter: true, done: true })]
      : [],
  }[prompt.kind];
  return { prompt, next };
}

/** A call for each option if they are few, and else one for the reader to complete. */
function choiceHints(name: string, { options = [], ticked }: Prompt): Call[] {
  const areFew = options.length <= MOST_HINTED_OPTIONS && new Set(options).size === options.length;
  return areFew && !ticked ? options.map((label) => choiceHint(name, label)) : [choiceHint(name)];
}

export function choiceHint(name: string, label = PLACEHOLDER): Call {
  return callOn(name, "send", { choose: label, done: true });
}

export function summaryOf(home: Home, state: TerminalState, everywhere?: boolean): TerminalSummary {
  const name = bareName(state.name);
  return {
    name,
    address: name === state.name ? undefined : state.name,
    project: everywhere ? home.names.rootOf(state.name) : undefined,
    status: statusOf(state),
    mode: state.mode,
    current_cmd: state.running.at(-1)?.text,
    exit_code: lastExitCode(state),
    cwd: state.cwd,
    last_activity: new Date(state.lastActivity).toISOString(),
    parent: state.parent,
    notes: peekNotes(home.terminalFolder(state.name), state).length || undefined,
  };
}

export function noSuchCommand({ name, lastCommand }: TerminalState, id: number): PairmuxError {
  const cause = lastCommand === 0
    ? "it has run none"
    : id > lastCommand && id !== Infinity
    ? `its latest is ${lastCommand}`
    : "its record is no longer in the journal";
  const which = id === Infinity ? "last command" : `command ${id}`;
  return badArgs(
    `terminal "${name}" has no ${which}: ${cause}`,
    callOn(name, "log", { cmds: true, tail: 20 }),
  );
}
