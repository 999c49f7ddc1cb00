/**
 * Splits a command line. A flag's value may start with a dash and flags may precede the command,
 * which is why this is not `parseArgs` from @std/cli.
 */
import { nearest } from "../../commands/flags/nearest.ts";
import {
  type CommandRecord,
  type Naming,
  unknownFlag,
  usageError,
} from "../../commands/flags/record.ts";
import {
  type FlagName,
  flagNamed,
  FLAGS,
  type Given,
  GLOBAL_FLAGS,
  spell,
} from "../../commands/flags/table.ts";
import { quote, quoteIfNeeded } from "../../shell/quote.ts";
import { takeSteps } from "./input_order.ts";

export interface Words {
  operands: string[];
  /** `value` is missing only if the line ended where one was due. */
  flags: { typed: string; name: string; value: string | undefined }[];
}

const SHORT: Record<string, string> = {
  "-h": "--help",
  "-V": "--version",
  "-i": "--ignore-case",
  "-f": "--follow",
};

const TAKE_TEXT = ["run", "note"];

/** Never fails, so that even a faulty line can be answered in the form that it asks for. */
export function split(argv: string[]): Words {
  const words: Words = { operands: [], flags: [] };
  for (let at = 0; at < argv.length; at++) {
    const word = argv[at]!;
    if (word === "--") return { ...words, operands: [...words.operands, ...argv.slice(at + 1)] };
    const match = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s.exec(
      Object.hasOwn(SHORT, word) && words.operands.length < 3 ? SHORT[word]! : word,
    );
    const typed = match?.[1] ?? "";
    const name = nameOf(typed.toLowerCase());
    if (!match || isUnquotedText(words.operands, name)) {
      words.operands.push(word);
      continue;
    }
    const takesValue = Object.hasOwn(FLAGS, name) &&
      flagNamed(name as FlagName).kind !== "switch";
    words.flags.push({ typed, name, value: match[2] ?? (takesValue ? argv[++at] : "true") });
  }
  return words;
}

/** `--max-bytes` is `maxBytes`. Compiling an expression takes longer than all the rest of `split`. */
function nameOf(typed: string): string {
  const name = typed.startsWith("--") ? typed.slice(2) : typed;
  const isOneWord = !name.includes("-") && !name.includes("_");
  return isOneWord ? name : name.replace(/(?<=.)[-_](.)/g, (_, letter) => letter.toUpperCase());
}

/** Whether a flag-like word is more likely the rest of a command or note that wasn't quoted. */
function isUnquotedText([command, _terminal, ...text]: string[], name: string): boolean {
  if (!TAKE_TEXT.includes(command?.toLowerCase() ?? "") || text.length === 0) return false;
  if (name === "help") return text.length > 1;
  if (Object.hasOwn(FLAGS, name)) return false;
  // After one quoted word, a near miss is a slip in one of our own flags.
  return text.length > 1 || name.startsWith("-") || !nearest(name, Object.keys(FLAGS));
}

export const cliName: Naming = (name, { operands, flags }) =>
  operands.some((one) => one === name) && !flags.includes(name as FlagName)
    ? flagNamed(name as FlagName).value!
    : `--${spell(name)}`;

/** Gives each word to its flag or operand. The global flags are the caller's to read. */
export function assign(record: CommandRecord, words: Words): Given {
  const { operands } = words;
  const { flags, given } = record.takesSteps ? takeSteps(words) : { ...words, given: {} as Given };
  for (const { typed, name: spelled, value } of flags) {
    const name =
      (spelled === "cmd" && record.flags.includes("program") ? "program" : spelled) as FlagName;
    if (value === undefined) throw usageError(record, `${typed} needs a value`);
    if ((GLOBAL_FLAGS as string[]).includes(name)) continue;
    if (!record.flags.includes(name)) {
      throw unknownFlag(
        record,
        typed,
        [...record.flags, ...GLOBAL_FLAGS].map((one) => `--${spell(one)}`),
      );
    }
    const flag = flagNamed(name);
    if (flag.repeats) given[name] = [...given[name] as string[] ?? [], value];
    // A later setting overrides an earlier one, but input or a condition would be lost silently.
    else if (name in given && given[name] !== value && !OVERRIDABLE.includes(flag.kind)) {
      throw usageError(record, `${typed} can be given only once`);
    } else given[name] = flag.kind === "switch" && value === "true" ? true : value;
  }
  const last = record.operands.at(-1);
  const extra = operands.slice(record.operands.length);
  if (extra.length > 0 && last !== "terminals") throw tooManyWords(record, words);
  record.operands.slice(0, operands.length).forEach((name, index) => {
    if (name in given) throw usageError(record, `${cliName(name, record)} is given twice`);
    given[name] = name === "terminals" ? operands.slice(index) : operands[index];
  });
  return given;
}

const OVERRIDABLE = ["switch", "deadline", "duration", "count", "bytes"];

function tooManyWords(record: CommandRecord, { operands, flags }: Words): Error {
  const count = record.operands.length;
  const last = record.operands.at(-1);
  if (last !== "command" && last !== "message") {
    const advice = record.name === "send" ? "; text goes in --text, and keys in --key" : "";
    return usageError(
      record,
      `${record.name} takes no argument ${quote(operands[count]!.slice(0, 80))}${advice}`,
    );
  }
  const text = operands.slice(count - 1).map(last === "command" ? quoteIfNeeded : String).join(" ");
  const line = [
    "pairmux",
    record.name,
    ...operands.slice(0, count - 1).map(quoteIfNeeded),
    quote(text),
    ...flags.map(({ typed, value }) =>
      value === "true" ? typed : `${typed} ${quoteIfNeeded(value!)}`
    ),
  ].join(" ");
  return usageError(record, `the ${last} must be one quoted word, as in: ${line}`, line);
}
