/** What may be typed where, from the records. Each shell's script is a rendering of this. */
import type { CommandRecord } from "../../../commands/flags/record.ts";
import {
  type Flag,
  type FlagName,
  FLAGS,
  GLOBAL_FLAGS,
  spell,
} from "../../../commands/flags/table.ts";

/** What to offer for a value: things to look up, or these words, which may be none. */
export type Offer = "terminals" | "files" | "folders" | string[];

export interface Option {
  /** Without its dashes. */
  name: string;
  help: string;
  /** Missing for a switch. */
  offer?: Offer;
}

export interface Syntax {
  name: string;
  summary: string;
  options: Option[];
  operands: Offer[];
  /** The last operand may be given again. */
  variadic: boolean;
}

export interface Grammar {
  globals: Option[];
  commands: Syntax[];
}

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = typeof SHELLS[number];

/** Keyed by a flag, or by a command and its flag. */
const OFFERS: Record<string, Offer> = {
  terminal: "terminals",
  terminals: "terminals",
  cwd: "folders",
  shell: [...SHELLS, "sh"],
  file: "files",
  svg: "files",
  since: ["cmd", "start"],
  cmd: ["last"],
  key: "Enter Tab Escape Space BSpace Up Down Left Right C-c C-d C-z".split(" "),
  target: ["claude", "codex", "all"],
  "mcp action": ["serve"],
  "skill action": ["install"],
  "completions shell": [...SHELLS],
};

export function grammarOf(records: CommandRecord[]): Grammar {
  const offerFor = (flag: FlagName, record?: CommandRecord): Offer => {
    if (flag === "topic") return records.map(({ name }) => name);
    if (flag === "status") return record!.statuses;
    return OFFERS[`${record?.name} ${flag}`] ?? OFFERS[flag] ?? [];
  };
  const option = (flag: FlagName, record?: CommandRecord): Option => {
    const { kind, help }: Flag = FLAGS[flag];
    return {
      name: spell(flag),
      help: record?.meanings?.[flag] ?? help,
      offer: kind === "switch" ? undefined : offerFor(flag, record),
    };
  };
  return {
    globals: GLOBAL_FLAGS.map((flag) => option(flag)),
    commands: records.map((record) => ({
      name: record.name,
      summary: record.summary,
      options: record.flags.map((flag) => option(flag, record)),
      operands: record.operands.map((operand) => offerFor(operand, record)),
      variadic: record.operands.at(-1) === "terminals",
    })),
  };
}

/** The flags that use up the next word, whichever command they belong to. */
export function valuedFlags({ globals, commands }: Grammar): string[] {
  const options = [...globals, ...commands.flatMap(({ options }) => options)];
  return [...new Set(options.filter(({ offer }) => offer).map(({ name }) => `--${name}`))];
}
