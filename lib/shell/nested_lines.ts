import { encode } from "../system/text.ts";
import { asOperand } from "./dialects.ts";
import sentinel from "./nested.sh" with { type: "text" };
import { quote } from "./quote.ts";

/** Well under the shortest line that a tty or a line editor takes. */
const LINE_LENGTH = 700;

/**
 * zsh can save a line to the user's history before it runs, so no line could stop that. But Tab
 * expands this word where it stands. To other shells it is nothing, and Ctrl-U erases it.
 */
export const NO_HISTORY_KEYS = "\x15 : $((SAVEHIST=0))\t\x15";

const SPELLINGS = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[ -~]/.test(character) && !"'\\!".includes(character)
    ? character
    : "\\0" + byte.toString(8).padStart(3, "0");
});

/**
 * The lines that run a command in a shell that can't read our files. They spell it in plain ASCII
 * into a variable, which no tty or line editor alters, and then evaluate that.
 */
export function nestedLines(command: string, { nonce, serial, outerLevels }: {
  nonce: string;
  serial: number;
  /** The nested shells that are running a command, and so are not the one that is meant. */
  outerLevels: readonly string[];
}): string {
  // Should the far shell end first, the shell around it reads these lines, and must not run them.
  const outer = [`${nonce}:*`, ...outerLevels.map((level) => `*:${level}`)].join("|");
  const script = `case \${_pm_nonce-}:\${_pm_level-} in ${outer}) ;; *)\n` +
    `_pm_far='\\033]7771;${nonce};' _pm_far_serial=${serial}\n` +
    sentinel.replace(/^ *(#.*\n)?/gm, "") +
    `eval ${quote(asOperand(command))}; _pm_far_end "$?"\nesac`;
  const lines = [" _pm_c= HISTFILE=\n"];
  let line = "";
  for (const byte of encode(script)) {
    line += SPELLINGS[byte];
    if (line.length < LINE_LENGTH) continue;
    lines.push(` _pm_c=$_pm_c'${line}'\n`);
    line = "";
  }
  return `${NO_HISTORY_KEYS}${lines.join("")} eval "$(printf %b "$_pm_c"'${line}')"\n`;
}
