/**
 * A script has a fixed part that reads the command line, and two functions that are made here:
 *
 * - `_pairmux_takes_value FLAG` succeeds if the flag uses up the next word.
 * - `_pairmux_offers COMMAND:PLACE`, where a place is `flags`, a flag or `operand` and its number,
 *   prints `WORD:HELP` lines, or one of `@terminals`, `@files` and `@folders`.
 */
import { quote, quoteFish } from "../../../shell/quote.ts";
import bash from "./complete.bash" with { type: "text" };
import fish from "./complete.fish" with { type: "text" };
import zsh from "./complete.zsh" with { type: "text" };
import { type Grammar, type Offer, type Option, type Shell, valuedFlags } from "./grammar.ts";

/** A glob over `COMMAND:PLACE`, and the lines to print. */
type Entry = [string, string[]];

export function completionScript(shell: Shell, grammar: Grammar): string {
  if (shell === "fish") return `${fishFunctions(grammar)}\n${fish}`;
  if (shell === "bash") return `${shFunctions(grammar)}\n${bash}`;
  return `#compdef pairmux\n\n${shFunctions(grammar)}\n${zsh}`;
}

function entriesOf({ globals, commands }: Grammar): Entry[] {
  const lines = (offer: Offer): string[] => typeof offer === "string" ? [`@${offer}`] : offer;
  const flags = (options: Option[]): string[] =>
    [...options, ...globals].map(({ name, help }) => `--${name}:${help}`);
  const entries: Entry[] = [
    [":operand0", commands.map(({ name, summary }) => `${name}:${summary}`)],
    [":flags", flags([])],
    ...commands.flatMap(({ name, options, operands, variadic }): Entry[] => [
      [`${name}:flags`, flags(options)],
      ...options.map((option): Entry => [`${name}:--${option.name}`, lines(option.offer ?? [])]),
      ...operands.map((offer, index): Entry => [
        `${name}:operand${variadic && index === operands.length - 1 ? "*" : index + 1}`,
        lines(offer),
      ]),
    ]),
  ];
  return entries.filter(([, lines]) => lines.length > 0);
}

function shFunctions(grammar: Grammar): string {
  const cases = entriesOf(grammar).map(([glob, lines]) =>
    `    ${glob}) printf '%s\\n' ${lines.map(quote).join(" ")} ;;`
  );
  return `_pairmux_takes_value() {
  case $1 in ${valuedFlags(grammar).join(" | ")}) ;; *) return 1 ;; esac
}

_pairmux_offers() {
  case $1 in
${cases.join("\n")}
  esac
}
`;
}

function fishFunctions(grammar: Grammar): string {
  const cases = entriesOf(grammar).map(([glob, lines]) =>
    `        case '${glob}'\n            printf '%s\\n' ${lines.map(quoteFish).join(" ")}`
  );
  return `function _pairmux_takes_value
    contains -- $argv[1] ${valuedFlags(grammar).join(" ")}
end

function _pairmux_offers
    switch $argv[1]
${cases.join("\n")}
    end
end
`;
}
