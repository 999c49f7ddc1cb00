import { badArgs, type Call, messageOf, type PairmuxError } from "../../system/errors.ts";
import { parseValue, type Step } from "./kinds.ts";
import { nearest } from "./nearest.ts";
import {
  type Flag,
  type FlagName,
  FLAGS,
  type FlagValue,
  type Given,
  STEP_FLAGS,
} from "./table.ts";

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
  /** It takes `input`, which has no flag: on a command line, the order of the flags says it. */
  takesSteps?: true;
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
  & (R extends { takesSteps: true } ? { input?: Step[] } : unknown)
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

/** All that a program can pass to a command. */
export function flagsOf({ operands, flags, takesSteps }: CommandRecord): FlagName[] {
  return [...new Set([...operands, ...flags, ...takesSteps ? ["input" as const] : []])];
}

/** Checks and parses what a front was given. Every front's input goes through here. */
export function resolveArgs<R extends CommandRecord>(
  record: R,
  given: Given,
  naming: Naming,
): ArgsOf<R> {
  const names: string[] = flagsOf(record);
  const args: Record<string, unknown> = {};
  const present = Object.entries(given).filter(([, value]) =>
    value !== undefined && value !== null
  );
  for (const [name, value] of [...Object.entries(record.defaults ?? {}), ...present]) {
    if (!names.includes(name)) {
      throw unknownFlag(record, naming(name, record), names.map((one) => naming(one, record)));
    }
    const parsed = parseFlag([name, value], { record, naming });
    if (parsed !== undefined) args[name] = parsed;
  }
  const missing = record.operands.slice(0, record.required).find((name) => !(name in args));
  if (missing) throw usageError(record, `${record.name} needs ${naming(missing, record)}`);
  return args as ArgsOf<R>;
}

interface Caller {
  record: CommandRecord;
  naming: Naming;
}

/** Gives `undefined` for an empty list, and for a switch that is off. */
function parseFlag([name, value]: [string, unknown], { record, naming }: Caller): unknown {
  const flag: Flag = FLAGS[name as FlagName];
  const values = flag.repeats ? [value].flat() : [joined(flag, value)];
  const parsed = values.map((one) => {
    if (flag.kind === "step" && typeof one === "object") return parseStep(one, { record, naming });
    try {
      if (typeof one === "object" || typeof one === "boolean" && flag.kind !== "switch") {
        const advice = name === "text" ? "; several go in input, as steps" : "";
        throw new Error(
          `it can't be ${Array.isArray(one) ? `a list${advice}` : `of type ${typeof one}`}`,
        );
      }
      return parseValue(flag.kind, String(one));
    } catch (error) {
      // Input may be a secret, or huge.
      const shown = flag.kind === "input" || flag.kind === "step" || String(one).length > 80
        ? ""
        : ` ${JSON.stringify(one)}`;
      throw usageError(record, `bad ${naming(name, record)}${shown}: ${messageOf(error)}`);
    }
  });
  if (parsed.length === 0 || parsed[0] === false) return undefined;
  return flag.repeats ? parsed : parsed[0];
}

function parseStep(step: object | null, caller: Caller): Step {
  const fields = Object.entries(step ?? {}).filter(([, value]) =>
    value !== undefined && value !== null
  );
  const [name, ...others] = fields.map(([name]) => name).filter((name) => name !== "enter");
  const isKnown = name === undefined ? fields.length > 0 : STEP_FLAGS.some((one) => one === name);
  if (!isKnown || others.length > 0) {
    const rule = `each step has one of ${STEP_FLAGS.join(", ")}, or enter, or one and enter`;
    throw usageError(caller.record, `bad input: ${rule}`);
  }
  return Object.fromEntries(fields.map((field) => [field[0], parseFlag(field, caller)]));
}

function joined({ kind }: Flag, value: unknown): unknown {
  return Array.isArray(value) && ["names", "words", "cell"].includes(kind)
    ? value.join(",")
    : value;
}
