import { YES } from "../../commands/flags/kinds.ts";
import {
  type ArgsOf,
  type CommandRecord,
  resolveArgs,
  usageError,
} from "../../commands/flags/record.ts";
import type { Given } from "../../commands/flags/table.ts";
import { commandLine } from "../../commands/flags/command_line.ts";
import { type Draft, errorDraft, type SpellCall } from "../../client/reply/reply.ts";
import { hasNotes } from "../../client/reply/shared_room.ts";
import { asPairmuxError } from "../../system/errors.ts";
import { Home } from "../../client/connect/home.ts";
import { NAME } from "../../client/connect/terminal_key.ts";
import { assign, cliName, split, type Words } from "./argv.ts";
import { printJson, printJsonStream } from "./print_json.ts";
import { printText } from "./print_text.ts";
import type { Command, ProgramContext } from "./registry.ts";
import { readInput, willExit } from "./stdio.ts";

type FindCommand = (typed: string) => Promise<Command>;

const EXIT = { error: 1, usage: 2, unfinished: 124, stuck: 125 };

/** Runs one command line, and returns the process's exit code. */
export async function main(argv: string[], findCommand: FindCommand): Promise<number> {
  const words = split(argv);
  const setting = (name: string): string | undefined =>
    words.flags.findLast((flag) => flag.name === name)?.value;
  const isOn = (name: string): boolean => YES.includes(setting(name)?.toLowerCase() ?? "");
  const socket = setting("socket");
  const spellCall: SpellCall = (call) =>
    commandLine(call, NAME.test(socket ?? "") ? socket : undefined);
  const show = (draft: Draft, args: ArgsOf<CommandRecord> = {}): Promise<void> =>
    isOn("json")
      ? (args.follow ? printJsonStream : printJson)(draft, spellCall)
      : printText(draft, {
        spellCall,
        raw: !!(args.raw ?? args.cast ?? args.follow),
        waited: args.timeout !== undefined,
      });
  let topic: string | undefined;
  try {
    const [name, rest] = chosenCommand(words, isOn);
    const command = await findCommand(name);
    if (name === words.operands[0]) topic = command.record.name;
    const given = await withInput(command.record, assign(command.record, rest));
    const args = resolveArgs(command.record, given, cliName);
    let home: Home | undefined;
    const context: ProgramContext = {
      // On demand, so that `help` and `version` work whatever the state dir is like.
      get home() {
        return home ??= new Home({ socket });
      },
      given,
      json: isOn("json"),
      complete: args.raw,
    };
    if ("perform" in command) return await command.perform(args, context);
    if (args.follow) (await import("./closed_pipe.ts")).exitWhenUnread();
    const progress = args.timeout !== undefined && Deno.stderr.isTerminal()
      ? new (await import("./progress.ts")).Progress()
      : undefined;
    context.onWaiting = progress && ((link) => progress.follow(link));
    let draft = await command.operate(args, context).finally(() => progress?.end());
    const code = willExit(args.check ? checkedCode(draft) : draft.error ? EXIT.error : 0);
    if (hasNotes(draft) && !args.raw) {
      const { withRoomForNotes } = await import("../../client/reply/room_for_notes.ts");
      draft = await withRoomForNotes(draft, { ...args, home: context.home, spellCall });
    }
    await show(draft, args);
    return code;
  } catch (thrown) {
    const error = asPairmuxError(thrown);
    const failure = error.code === "E_BAD_ARGS" ? EXIT.usage : EXIT.error;
    const code = willExit(isOn("check") ? EXIT.stuck : failure);
    const hint = error.hint || { command: "help", args: { topic } };
    await show(errorDraft(Object.assign(error, { hint })));
    return code;
  }
}

/** The name of the command that a line asks for, and the words that are left for it. */
function chosenCommand(words: Words, isOn: (flag: string) => boolean): [string, Words] {
  const [typed, ...operands] = words.operands;
  if (typed === undefined && isOn("version")) return ["version", { operands, flags: [] }];
  if (isOn("help")) return ["help", { operands: words.operands.slice(0, 1), flags: [] }];
  return [typed ?? "help", { ...words, operands }];
}

/** Reads standard input where the command line asks for it. */
async function withInput(record: CommandRecord, given: Given): Promise<Given> {
  if (given.command === "-") return { ...given, command: await readInput() };
  const readers = [given, ...given.input as Given[] ?? []].filter(({ stdin }) => stdin);
  if (readers.length > 1) throw usageError(record, "--stdin can be given only once");
  for (const reader of readers) {
    if (reader.text !== undefined) throw usageError(record, "write --stdin with no value");
    // A CR and an LF would each press Enter.
    reader.text = (await readInput()).replaceAll("\r\n", "\n");
    delete reader.stdin;
  }
  return given;
}

function checkedCode({ status, exit_code, results }: Draft): number {
  // Under --all, one terminal's 0 says nothing of another that is stuck.
  if (results?.length) return exit_code || results.map(checkedCode).find(Boolean) || 0;
  if (exit_code !== undefined) return exit_code;
  if (status === "running" || status === "timeout") return EXIT.unfinished;
  return ["awaiting-input", "dead", "server-lost", "server-error", "done"].includes(status)
    ? EXIT.stuck
    : 0;
}
