/** The reference, apart from any format. In its text, backticks mark code and nothing else is markup. */
import { describe, describeFlag, type FlagDescription } from "../../lib/fronts/cli/help.ts";
import { allRecords } from "../../lib/fronts/cli/registry.ts";
import type { CommandRecord } from "../../lib/commands/flags/record.ts";
import { GLOBAL_FLAGS } from "../../lib/commands/flags/table.ts";
import { CONVENTIONS } from "./conventions.ts";

export type Block =
  | string
  | { code: string[] }
  | { columns: [string, string]; rows: [string, string][] };

export interface Section {
  title: string;
  blocks: Block[];
  parts?: Section[];
}

export async function sections(): Promise<Section[]> {
  return [
    {
      title: "Usage",
      blocks: [
        { code: ["pairmux [--json] [--socket NAME] COMMAND [OPERAND…] [flags]"] },
        "Flags go anywhere before `--`, as `--x v` or `--x=v`, and a value may start with a " +
        "dash. One that ends in … may be repeated. Every command takes these:",
        flagTable(GLOBAL_FLAGS.map((flag) => describeFlag(flag))),
      ],
    },
    { title: "Commands", blocks: [], parts: (await allRecords()).map(commandSection) },
    ...CONVENTIONS,
  ];
}

function commandSection(record: CommandRecord): Section {
  const { name, summary, usage, details, flags, statuses, examples } = describe(record);
  const marked = statuses.map((status) => status.includes(" ") ? status : `\`${status}\``);
  return {
    title: name,
    blocks: [
      withFlagsMarked(`${summary}. ${details ?? ""}`.trim()),
      { code: [usage] },
      ...flags.length > 0 ? [flagTable(flags)] : [],
      ...marked.length > 0 ? [`Statuses: ${marked.join(", ")}.`] : [],
      "Examples:",
      { code: examples },
    ],
  };
}

function flagTable(flags: FlagDescription[]): Block {
  return {
    columns: ["Flag", "Meaning"],
    rows: flags.map(({ name, value, repeats, help, default: preset }) => [
      `\`${name}${value ? ` ${value}` : ""}${repeats ? "…" : ""}\``,
      withFlagsMarked(help) + (preset ? ` (default ${preset})` : ""),
    ]),
  };
}

function withFlagsMarked(text: string): string {
  return text.replace(/`[^`]*`|(--[a-z][a-z-]*)/g, (whole, flag) => flag ? `\`${flag}\`` : whole);
}
