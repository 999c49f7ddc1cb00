import { badArgs, type Call, messageOf, type PairmuxError } from "../../system/errors.ts";
import { parseValue } from "./kinds.ts";
import { nearest } from "./nearest.ts";
import { type Flag, type FlagName, FLAGS, type FlagValue, type Given } from "./table.ts";

/** Everything that is declared about a command. */
export interface CommandRecord {
  name: string;
  summary: string;
  /** What the summary leaves out, for `help COMMAND` and the reference. */
  details?: string;
  /** Given by position on the command line. The first `required` of them must be. */
  operands: [] | [FlagName] | [FlagName, FlagName];
  required: 0 | 1 | 2;
  flags: FlagName[];
  /** Flags whose meaning here is not the table's. */
  meanings?: Partial<Record<FlagName, string>>;
  defaults?: Partial<Record<FlagName, string>>;
  statuses: string[];
  /** Command lines, less the program's name. */
  examples: string[];
}

/** A command's parsed arguments. A required operand, or a flag with a default, is always there. */
export type ArgsOf<R extends CommandRecord> =
  & { [Name in R["operands"][number] | R["flags"][number]]?: FlagValue<Name> }
  & { [Name in (RequiredOperands<R> | Defaulted<R>) & FlagName]: FlagValue<Name> };

type RequiredOperands<R extends CommandRecord> = R["required"] extends 2 ? R["operands"][number]
  : R["required"] extends 1 ? R["operands"][0]
  : never;

type Defaulted<R> = R extends { defaults: infer Defaults } ? keyof Defaults : never;

/** How a front names a flag or operand in a message. */
export type Naming = (name: string, record: CommandRecord) => string;

export function usageError(
  { name, operands, flags }: CommandRecord,
  message: string,
  hint: Call | string = { command: "help", args: { topic: name } },
): PairmuxError {
  const takesInput = [...operands, ...flags].some((one) => one === "command" || one === "text");
  return badArgs(message, hint).with({ delivery: takesInput ? "not-delivered" : undefined });
}

export function unknownFlag(record: CommandRecord, typed: string, known: string[]): PairmuxError {
  const bare = (word: string): string => word.replace(/^-+/, "");
  const like = nearest(bare(typed), known.map(bare));
  const guess = like ? `; did you mean ${known.find((one) => bare(one) === like)}?` : "";
  return usageError(record, `${record.name} has no ${typed.slice(0, 80)}${guess}`);
}

/** Checks and parses what a front was given. Every front's input goes through here. */
export function resolveArgs<R extends CommandRecord>(
  record: R,
  given: Given,
  naming: Naming,
): ArgsOf<R> {
  const names: string[] = [...record.operands, ...record.flags];
  const args: Record<string, unknown> = {};
  const present = Object.entries(given).filter(([, value]) =>
    value !== undefined && value !== null
  );
  for (const [name, value] of [...Object.entries(record.defaults ?? {}), ...present]) {
    if (!names.includes(name)) {
      throw unknownFlag(record, naming(name, record), names.map((one) => naming(one, record)));
    }
    const flag: Flag = FLAGS[name as FlagName];
    const values = flag.repeats ? [value].flat() : [joined(flag, value)];
    const parsed = values.map((one) => {
      try {
        if (typeof one === "object" || typeof one === "boolean" && flag.kind !== "switch") {
          throw new Error(`it can't be ${Array.isArray(one) ? "a list" : `of type ${typeof one}`}`);
        }
        return parseValue(flag.kind, String(one));
      } catch (error) {
        // Input may be a secret, or huge.
        const shown = flag.kind === "input" || String(one).length > 80
          ? ""
          : ` ${JSON.stringify(one)}`;
        throw usageError(record, `bad ${naming(name, record)}${shown}: ${messageOf(error)}`);
      }
    });
    if (parsed.length > 0 && parsed[0] !== false) args[name] = flag.repeats ? parsed : parsed[0];
  }
  const missing = record.operands.slice(0, record.required).find((name) => !(name in args));
  if (missing) throw usageError(record, `${record.name} needs ${naming(missing, record)}`);
  return args as ArgsOf<R>;
}

function joined({ kind }: Flag, value: unknown): unknown {
  return Array.isArray(value) && ["names", "words", "cell"].includes(kind)
    ? value.join(",")
    : value;
}
