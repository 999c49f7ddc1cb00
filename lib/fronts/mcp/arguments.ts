/** Between a tool's arguments and a record's flags, in both directions. */
import { commandLine } from "../../commands/flags/command_line.ts";
import {
  type CommandRecord,
  flagsOf,
  unknownFlag,
  usageError,
} from "../../commands/flags/record.ts";
import { type Flag, type FlagName, FLAGS, type Given, spell } from "../../commands/flags/table.ts";
import type { Call } from "../../system/errors.ts";
import { toolName, TOOLS } from "./tools.ts";

/** What a caller may well write, having seen the other tools. */
const SYNONYMS: Partial<Record<FlagName, string[]>> = {
  name: ["terminal"],
  terminal: ["name"],
  terminals: ["terminals", "name"],
  program: ["program", "command"],
  message: ["text"],
  key: ["keys"],
  pattern: ["patterns"],
};

/** Gemini CLI adds this to every tool, to order its own calls, and then passes it on. */
const CLIENTS_OWN = ["wait_for_previous"];

export function argumentName(flag: string): string {
  return flag === "terminals" ? "terminal" : spell(flag, "_");
}

/** Gives each argument to its flag. The values are `resolveArgs`'s to check. */
export function givenFrom(record: CommandRecord, input: Record<string, unknown>): Given {
  const flags = flagsOf(record);
  const given: Given = {};
  for (const [typed, value] of Object.entries(input)) {
    if (CLIENTS_OWN.includes(typed)) continue;
    const name = spell(typed, "_").replaceAll("-", "_");
    const flag = flags.find((one) => argumentName(one) === name || SYNONYMS[one]?.includes(name));
    if (!flag) throw unknownFlag(record, typed, flags.map(argumentName));
    if (value === null) continue;
    if (flag in given && given[flag] !== value) {
      throw usageError(record, `${argumentName(flag)} is given twice, once as ${typed}`);
    }
    if (flag === "command" && typeof value !== "string") {
      throw usageError(record, "bad command: it must be a string");
    }
    const isTable = flag === "env" && typeof value === "object" && !Array.isArray(value);
    given[flag] = isTable ? settings(record, value!) : value;
  }
  return given;
}

function settings(record: CommandRecord, variables: object): string[] {
  return Object.entries(variables).map(([name, value]) => {
    if (typeof value !== "object" && !name.includes("=")) return `${name}=${value}`;
    throw usageError(record, `bad env "${name.slice(0, 80)}": give a name and a string`);
  });
}

/** Spells a hint as a tool's name and its JSON arguments, or as a command line if it has no tool. */
export function toolCall(call: Call): string {
  // The client has the schemas, which say all that `help` would.
  if (call.command === "help") return "";
  const name = toolName(call.command);
  if (!TOOLS.has(name)) return commandLine(call);
  const input: Record<string, unknown> = {};
  for (const [flag, value] of Object.entries(call.args ?? {})) {
    const values = [value ?? []].flat();
    if (value === false || values.length === 0) continue;
    const { repeats }: Flag = FLAGS[flag as FlagName];
    input[argumentName(flag)] = repeats ? values : values.length > 1 ? values.join(",") : values[0];
  }
  return `${name} ${JSON.stringify(input)}`;
}

/** Names flags as arguments in text that was written for the command line. Quotations are kept. */
export function inToolTerms(text: string): string {
  return text.replace(
    /"(?:[^"\\]|\\.)*"|(?<=^|[\s(])--([a-z][a-z-]*)/g,
    (whole, flag?: string) => flag?.replaceAll("-", "_") ?? whole,
  );
}
