import { open, type Terminal } from "../../lib/mod.ts";
import { quote } from "../../lib/shell/quote.ts";
import { messageOf } from "../../lib/system/errors.ts";
import { listFolder, makeFolder, remove } from "../../lib/system/files.ts";
import { decode } from "../../lib/system/text.ts";
import { seeded } from "../chaos/jobs.ts";
import { ERROR_WORDS, Generator, type ShellName } from "./generate.ts";

export interface Trial {
  shell: ShellName;
  seed: number;
  scripts: number;
  /** Whether the terminal loads an rc file with hooks, traps and a prompt of its own. */
  withRc: boolean;
  /** An empty folder, for the home, the state and the scripts' files. */
  folder: string;
}

export interface Result {
  output: string;
  code: number | undefined;
  files: Record<string, string>;
}

export interface Difference {
  script: string;
  expected: Result;
  actual: Result;
}

const RC_FILES: Record<ShellName, [name: string, text: string]> = {
  bash: [
    ".bashrc",
    `PROMPT_COMMAND='seen=$?; PS1="$seen \\w\\n> "'; trap '((++steps))' DEBUG
    shopt -s autocd cdspell; set -o vi; HISTCONTROL=ignoreboth`,
  ],
  zsh: [
    ".zshrc",
    `precmd() { PS1="%? %~"$'\\n'"> " }; preexec() { print -n '\\e]0;title\\a' }; RPROMPT='%T'
    setopt auto_cd correct hist_ignore_space; bindkey -v`,
  ],
  dash: [".shrc", `PS1='$? $PWD> '`],
};

/** Puts back all that a script can change, so that one terminal serves for many. */
const RESETS: Record<ShellName, string> = {
  bash: "set +k +o pipefail; shopt -u nocasematch extglob; unalias -a; trap - ERR",
  zsh: "set +o pipefail; unsetopt ksh_arrays sh_word_split rc_quotes; setopt multios",
  dash: ":",
};

/** Runs generated scripts through `run` and in the shell itself, and returns those that differ. */
export async function compare(trial: Trial): Promise<Difference[]> {
  const { shell, folder, withRc } = trial;
  const [rcName, rc] = RC_FILES[shell];
  Deno.writeTextFileSync(`${folder}/${rcName}`, `${rc}\n`);
  const generator = new Generator(shell, seeded(trial.seed));
  const work = `${folder}/work`;
  const differences: Difference[] = [];
  let terminal: Terminal | undefined;
  try {
    for (let count = 0; count < trial.scripts; count++) {
      const script = generator.script();
      const expected = await inFolder(work, () => asScript(script, { shell, folder }));
      terminal ??= await open({
        shell,
        cwd: folder,
        stateDir: `${folder}/state`,
        project: folder,
        noRc: !withRc,
        env: { HOME: folder, ENV: `${folder}/${rcName}`, ZDOTDIR: folder },
      });
      const actual = await inFolder(work, async () => {
        const reset = `${RESETS[shell]}; set +faC --; unset v x IFS; cd ${quote(work)}`;
        await terminal!.run(reset, { timeout: "20s" });
        const reply = await terminal!.run(script, { timeout: "20s", head: 1000 });
        // Under `set -e`, dash can't be kept from exiting, nor the others from a bad expansion.
        const mayDie = script.includes("set -e") && (shell !== "zsh" || script.includes("UNSET"));
        if (reply.status === "dead") terminal = undefined;
        const hasEnded = reply.status === "done" || reply.status === "dead" && mayDie;
        return { output: reply.output ?? "", code: hasEnded ? reply.exit_code : undefined };
      }).catch((error) => ({ output: messageOf(error), code: undefined, files: {} }));
      if (JSON.stringify(actual) === JSON.stringify(expected)) continue;
      differences.push({ script, expected, actual });
      await terminal?.kill();
      terminal = undefined;
    }
  } finally {
    await terminal?.kill();
  }
  return differences;
}

async function asScript(
  script: string,
  { shell, folder }: Pick<Trial, "shell" | "folder">,
): Promise<Omit<Result, "files">> {
  Deno.writeTextFileSync(`${folder}/script`, `${script}\n`);
  const flags = { bash: "-O expand_aliases", zsh: "-f", dash: "" }[shell];
  const { stdout, code } = await new Deno.Command("sh", {
    args: ["-c", `exec ${shell} ${flags} ../script 2>&1`],
    cwd: `${folder}/work`,
    stdin: "null",
  }).output();
  return { output: decode(stdout).replace(/\n$/, ""), code };
}

async function inFolder(work: string, run: () => Promise<Omit<Result, "files">>): Promise<Result> {
  remove(work);
  makeFolder(work);
  const { output, code } = await run();
  // An error's message names the script and its line, where a terminal's names the shell.
  const prefix = String.raw`(\.\./script|bash|zsh|dash|[fg]\d?):.*`;
  const plain = output.replace(new RegExp(`${prefix}(${ERROR_WORDS.source}).*`, "g"), "error $2");
  return { output: plain, code, files: filesIn(work) };
}

function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(
    listFolder(folder).sort().map((name) => {
      const path = `${folder}/${name}`;
      const { isDirectory } = Deno.statSync(path);
      return [name, isDirectory ? JSON.stringify(filesIn(path)) : Deno.readTextFileSync(path)];
    }),
  );
}
