/** The answer to `tools/list`. An agent pays for it in every conversation, so it is under 8 kB. */
import type { Tool as Listed } from "@modelcontextprotocol/server";
import type { Kind } from "../../commands/flags/kinds.ts";
import { flagsOf } from "../../commands/flags/record.ts";
import { type Flag, type FlagName, FLAGS } from "../../commands/flags/table.ts";
import { argumentName, inToolTerms } from "./arguments.ts";
import { type Tool, TOOLS } from "./tools.ts";

type Property = NonNullable<Listed["inputSchema"]["properties"]>[string];
type Form = { type: string; items?: Property };

const STRING = { type: "string" };
const INTEGER = { type: "integer" };
const STRINGS = { type: "array", items: STRING };

/**
 * Some clients check arguments against the schema, so it has each form that models send. Every
 * other kind is a string.
 */
const FORMS: Partial<Record<Kind, Form[]>> = {
  switch: [{ type: "boolean" }],
  count: [INTEGER],
  positive: [INTEGER],
  steps: [INTEGER],
  quiet: [INTEGER, STRING],
  bytes: [INTEGER, STRING],
  commandId: [INTEGER, STRING],
  address: [INTEGER, STRING],
  names: [STRING, STRINGS],
  step: [{ type: "array", items: { type: "object", properties: { text: STRING, key: STRING } } }],
};

/** These stand-ins for a value say something that the flag's help doesn't. */
const TELLING_VALUES = ["MS", "COLSxROWS"];

export function listTools(): Listed[] {
  return Array.from(TOOLS, ([name, tool]) => {
    const { record, advice, annotations, unlisted } = tool;
    const required = record.operands.slice(0, record.required).map(argumentName);
    return {
      name,
      description: advice ? `${record.summary}. ${advice}` : record.summary,
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(
          flagsOf(record).filter((flag) => !unlisted?.includes(flag)).map((
            flag,
          ) => [argumentName(flag), property(flag, tool)]),
        ),
        ...required.length > 0 && { required },
      },
      annotations,
    };
  });
}

function property(name: FlagName, { record, explained }: Tool): Property {
  const { kind, repeats, help, value }: Flag = FLAGS[name];
  const forms = [
    ...FORMS[kind] ?? [STRING],
    ...repeats && kind !== "step" ? [STRINGS] : [],
    ...name === "env" ? [{ type: "object" }] : [],
  ];
  const meaning = inToolTerms(record.meanings?.[name] ?? help);
  const preset = record.defaults?.[name];
  const description = value && TELLING_VALUES.includes(value) ? `${value}: ${meaning}` : meaning;
  return {
    // A list under `type` would be shorter, but Gemini CLI warns of it.
    ...forms.length > 1 ? { anyOf: forms } : forms[0],
    ...explained?.includes(name) && { description },
    ...preset && { default: preset },
  };
}
