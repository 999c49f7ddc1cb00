/** The parts of a reply that describe a terminal's state. */
import { lastExitCode, statusOf, type TerminalState } from "../../protocol/state.ts";
import { badArgs, type Call, type PairmuxError } from "../../system/errors.ts";
import type { Home } from "../connect/home.ts";
import { peekNotes } from "../connect/notes.ts";
import { bareName } from "../connect/terminal_key.ts";
import { attachCommand } from "./attach_command.ts";
import type { Draft, TerminalSummary } from "./reply.ts";

/** Stands in a hint for the command that the reader has yet to choose. */
export const PLACEHOLDER = "...";

const WANTS_ENTER = /\b(?:press|hit)\b.*\b(?:enter|return|any key)\b/;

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
  const screen = callOn(name, "peek", { screen: true });
  const next = {
    confirm: ["y", "n"].map((text) => callOn(name, "send", { text, enter: true, done: true })),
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
