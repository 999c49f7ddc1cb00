import { grammarOf, SHELLS } from "./grammar.ts";
import { completionScript } from "./scripts.ts";
import { type ArgsOf, type CommandRecord, usageError } from "../../../commands/flags/record.ts";
import type { Context } from "../../../client/reply/context.ts";
import type { Draft } from "../../../client/reply/reply.ts";
import { basename } from "../../../vendor/path.js";
import { allRecords } from "../registry.ts";

export const record = {
  name: "completions",
  summary: "Print the completion script for bash, zsh or fish",
  details: 'In bash, or in zsh after compinit: eval "$(pairmux completions bash)", with that ' +
    "shell's name. In fish: pairmux completions fish | source. The scripts get the terminals' " +
    "names from pairmux completions terminals, which prints one a line.",
  operands: ["shell"],
  required: 1,
  flags: [],
  meanings: { shell: "bash, zsh or fish" },
  statuses: ["ok"],
  examples: ["completions bash", "completions fish > ~/.config/fish/completions/pairmux.fish"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(args: Args, context: Context): Promise<Draft> {
  const asked = basename(args.shell).toLowerCase();
  if (asked === "terminals") {
    return { status: "ok", output: context.home.terminalNames(true).join("\n") };
  }
  const shell = SHELLS.find((one) => one === asked);
  if (!shell) {
    throw usageError(record, `no completions for "${asked.slice(0, 80)}": give bash, zsh or fish`);
  }
  return { status: "ok", output: completionScript(shell, grammarOf(await allRecords())).trimEnd() };
}
