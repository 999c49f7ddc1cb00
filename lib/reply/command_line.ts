import { spell } from "../flags/table.ts";
import { quoteIfNeeded } from "../shell/quote.ts";
import type { Call } from "../system/errors.ts";

/** Stands for the command that the reader has yet to choose. */
export const PLACEHOLDER = "...";

const OPERANDS = ["terminal", "terminals", "command", "topic"];

/** Spells a call as a command line that runs as printed. */
export function commandLine({ command, args = {} }: Call, socket?: string): string {
  const words = ["pairmux", ...socket ? ["--socket", socket] : [], command];
  for (const [name, value] of Object.entries(args)) {
    for (const one of name === "terminals" ? [[value].flat().join(",")] : [value].flat()) {
      if (
        one === undefined || one === null || one === false || one === "" && name === "terminals"
      ) continue;
      if (!OPERANDS.includes(name)) words.push(`--${spell(name)}`);
      if (one !== true) {
        words.push(
          one === PLACEHOLDER && name === "command" ? '"..."' : quoteIfNeeded(String(one)),
        );
      }
    }
  }
  return words.join(" ");
}
