/** The answer to `tools/list`. An agent pays for it in every conversation, so it is under 8 kB. */
import type { Tool as Listed } from "@modelcontextprotocol/server";
import type { Kind } from "../../commands/flags/kinds.ts";
import { type Flag, type FlagName, FLAGS } from "../../commands/flags/table.ts";
import { argumentName, flagsOf, inToolTerms } from "./arguments.ts";
import { type Tool, TOOLS } from "./tools.ts";

type Property = NonNullable<Listed["inputSchema"]["properties"]>[string];

/** Every other kind is a string. */
const TYPES: Partial<Record<Kind, string | string[]>> = {
  switch: "boolean",
  count: "integer",
  positive: "integer",
  steps: "integer",
  quiet: "integer",
  bytes: "integer",
  commandId: ["integer", "string"],
};

export function listTools(): Listed[] {
  return Array.from(TOOLS, ([name, tool]) => {
    const { record, advice, annotations } = tool;
    const required = record.operands.slice(0, record.required).map(argumentName);
    return {
      name,
      description: advice ? `${record.summary}. ${advice}` : record.summary,
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(
          flagsOf(record).map((flag) => [argumentName(flag), property(flag, tool)]),
        ),
        ...required.length > 0 && { required },
      },
      annotations,
    };
  });
}

function property(name: FlagName, { record, explained }: Tool): Property {
  const { kind, repeats, help, value }: Flag = FLAGS[name];
  const one = { type: TYPES[kind] ?? "string" };
  const meaning = inToolTerms(record.meanings?.[name] ?? help);
  const preset = record.defaults?.[name];
  return {
    ...repeats ? { type: "array", items: one } : one,
    ...explained?.includes(name) && { description: value ? `${value}: ${meaning}` : meaning },
    ...preset && { default: preset },
  };
}
