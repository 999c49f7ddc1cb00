import type { Operation } from "../../commands/operation.ts";
import { nearest } from "../../commands/flags/nearest.ts";
import type { ArgsOf, CommandRecord } from "../../commands/flags/record.ts";
import type { Context } from "../../client/reply/context.ts";
import { badArgs } from "../../system/errors.ts";

/** A command that takes over the process's output, and gives an exit code in place of a reply. */
export interface Program {
  record: CommandRecord;
  perform(args: ArgsOf<CommandRecord>, context: ProgramContext): Promise<number>;
}

export interface ProgramContext extends Context {
  /** `--json` was given. */
  json: boolean;
}

export type Command = Operation | Program;

/** In the order of the help. Each is loaded on use. */
export const COMMANDS: Record<string, () => Promise<Command>> = {
  new: () => import("../../commands/new.ts"),
  run: () => import("../../commands/run.ts"),
  wait: () => import("../../commands/wait.ts"),
  peek: () => import("../../commands/peek.ts"),
  send: () => import("../../commands/send.ts"),
  log: () => import("../../commands/log.ts"),
  ls: () => import("../../commands/ls.ts"),
  kill: () => import("../../commands/kill.ts"),
  resize: () => import("../../commands/resize.ts"),
  prune: () => import("../../commands/prune.ts"),
  signal: () => import("../../commands/signal.ts"),
  note: () => import("../../commands/note.ts"),
  report: () => import("../../commands/report.ts"),
  attach: () => import("./attach.ts"),
  watch: () => import("./dashboard/command.ts"),
  events: () => import("./events/command.ts"),
  mcp: () => import("./mcp.ts"),
  skill: () => import("./skill/command.ts"),
  doctor: () => import("./doctor/command.ts"),
  completions: () => import("./completions/command.ts"),
  version: () => import("../../commands/version.ts"),
  help: () => import("./help.ts"),
};

export function allRecords(): Promise<CommandRecord[]> {
  return Promise.all(Object.values(COMMANDS).map(async (load) => (await load()).record));
}

export function findCommand(typed: string): Promise<Command> {
  const name = typed.toLowerCase();
  if (Object.hasOwn(COMMANDS, name)) return COMMANDS[name]!();
  const topic = nearest(name, Object.keys(COMMANDS));
  throw badArgs(`no command "${typed.slice(0, 80)}"${topic ? `; did you mean ${topic}?` : ""}`, {
    command: "help",
    args: { topic },
  });
}
