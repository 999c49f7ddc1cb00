import type { ArgsOf, CommandRecord } from "../../commands/flags/record.ts";
import { type FlagName, flagNamed, GLOBAL_FLAGS, spell } from "../../commands/flags/table.ts";
import { SCHEMA } from "../../client/reply/reply.ts";
import { allRecords, findCommand, type ProgramContext } from "./registry.ts";
import { print } from "./stdio.ts";

export const record = {
  name: "help",
  summary: "Explain the commands; with --json, as data",
  operands: ["topic"],
  required: 0,
  flags: [],
  statuses: ["ok"],
  examples: ["help run", "--json help"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export interface FlagDescription {
  name: string;
  value?: string;
  help: string;
  repeats?: boolean;
  default?: string;
}

export interface CommandDescription
  extends Pick<CommandRecord, "name" | "summary" | "details" | "statuses"> {
  usage: string;
  flags: FlagDescription[];
  examples: string[];
}

const WIDTH = 100;
const OPENING =
  `pairmux gives agents and scripts lasting terminals, so that nobody sleeps and guesses.

Examples:
  pairmux run build 'make test' --create       run it, and get its exit code and output
  pairmux run web 'npm start' --create --port 3000
  pairmux wait build --done                    go on waiting after a timeout
  pairmux log build --grep 'error|FAIL'        search everything it has printed
  pairmux attach build                         step in as a person`;

export function describeFlag(name: FlagName, record?: CommandRecord): FlagDescription {
  const { value, help, repeats } = flagNamed(name);
  const meaning = record?.meanings?.[name] ?? help;
  return {
    name: `--${spell(name)}`,
    value,
    help: meaning,
    repeats,
    default: record?.defaults?.[name],
  };
}

export function describe(record: CommandRecord): CommandDescription {
  const { name, summary, details, statuses, operands, required, flags } = record;
  const words = operands.map((operand, index) => {
    const word = flagNamed(operand).value + (operand === "terminals" ? "…" : "");
    return index < required ? word : `[${word}]`;
  });
  return {
    name,
    summary,
    details,
    usage: ["pairmux", name, ...words, ...flags.length > 0 ? ["[flags]"] : []].join(" "),
    flags: flags.map((flag) => describeFlag(flag, record)),
    statuses,
    examples: record.examples.map((example) => `pairmux ${example}`),
  };
}

export async function perform({ topic }: Args, { json }: ProgramContext): Promise<number> {
  const commands = (topic ? [(await findCommand(topic)).record] : await allRecords()).map(describe);
  const global_flags = GLOBAL_FLAGS.map((flag) => describeFlag(flag));
  const sections = topic ? commandHelp(commands[0]!) : [
    OPENING,
    `Commands:\n${columns(commands.map(({ name, summary }) => [name, summary]))}`,
  ];
  sections.push(`For every command:\n${flagColumns(global_flags)}`);
  if (!topic) sections.push("`pairmux help COMMAND` has each command's flags.");
  const data = { schema: SCHEMA, ok: true, status: "ok", commands, global_flags };
  print((json ? JSON.stringify(data) : sections.join("\n\n")) + "\n");
  return 0;
}

function commandHelp(
  { summary, examples, usage, details, flags, statuses }: CommandDescription,
): string[] {
  return [
    `${summary}.`,
    `Examples:\n${examples.map((example) => `  ${example}`).join("\n")}`,
    `Usage: ${usage}`,
    details ? wrap(details) : "",
    flags.length > 0 ? `Flags:\n${flagColumns(flags)}` : "",
    statuses.length > 0 ? wrap(`Statuses: ${statuses.join(", ")}`) : "",
  ].filter(Boolean);
}

function flagColumns(flags: FlagDescription[]): string {
  return columns(flags.map((flag) => [
    `${flag.name}${flag.value ? ` ${flag.value}` : ""}${flag.repeats ? "…" : ""}`,
    `${flag.help}${flag.default ? ` (default ${flag.default})` : ""}`,
  ]));
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

function wrap(text: string): string {
  return text.replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, "g"), "$1\n").trimEnd();
}
