import { spell } from "./table.ts";
import { PLACEHOLDER } from "../../client/reply/status.ts";
import { quoteIfNeeded } from "../../shell/quote.ts";
import type { Call } from "../../system/errors.ts";

const OPERANDS = ["terminal", "command", "topic"];

/** Spells a call as a command line that runs as printed. */
export function commandLine({ command, args = {} }: Call, socket?: string): string {
  const words = ["pairmux", ...socket ? ["--socket", socket] : [], command];
  for (const [name, value] of Object.entries(args)) {
    const values = [value ?? []].flat().filter((one) => one !== false);
    if (name === "terminals") words.push(...values.length > 0 ? [values.join(",")] : []);
    else for (const one of values) words.push(...spellArgument(name, one));
  }
  return words.join(" ");
}

function spellArgument(name: string, value: unknown): string[] {
  const word = name === "command" && value === PLACEHOLDER ? '"..."' : quoteIfNeeded(`${value}`);
  if (OPERANDS.includes(name)) return [word];
  return value === true ? [`--${spell(name)}`] : [`--${spell(name)}`, word];
}
