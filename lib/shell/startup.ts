import { badArgs } from "../system/errors.ts";
import { findProgram } from "../system/files.ts";
import { basename } from "../vendor/path.js";
import type { Shell } from "./choose.ts";
import { hookScript, type HookSettings } from "./hook_scripts.ts";
import { loginFor } from "./login.ts";
import { quoteFish } from "./quote.ts";

/** How to start what runs in a pane. */
export interface Startup {
  command: string[];
  variables: Record<string, string>;
  /** Standard output goes nowhere, until the hooks point it back at the terminal. */
  quiet?: boolean;
  /** Files to write in the run dir first. */
  files: Record<string, string>;
}

/** Starts an interactive shell so that it loads the user's rc files, and then our hooks. */
export function shellStartup(
  { kind, command }: Shell,
  settings: HookSettings & { environment: Record<string, string> },
): Startup {
  const { runDir, rc, environment } = settings;
  const login = rc === "user" ? loginFor(environment) : undefined;
  const interactive = login ? ["-l", "-i"] : ["-i"];
  const file = kind === "zsh" ? ".zshenv" : "hooks";
  const hooks = `${runDir}/${file}`;
  const saved = (name: string): Record<string, string> =>
    name in environment ? { [`PAIRMUX_${name}`]: environment[name]! } : {};
  const start = (args: string[], variables: Record<string, string>): Startup => ({
    command: [...asTyped(command, environment.PATH), ...args],
    variables: { PAIRMUX_STARTING: "1", ...variables },
    files: { [file]: hookScript(kind, { ...settings, login }) },
  });
  switch (kind) {
    case "bash":
      // Debian's bash reads /etc/bash.bashrc even with --rcfile.
      return rc === "user" ? start(["--rcfile", hooks, "-i"], {}) : start(["--norc", "-i"], {
        PROMPT_COMMAND: '. "$PAIRMUX_HOOKS"',
        PAIRMUX_HOOKS: hooks,
        // If PROMPT_COMMAND is the first to set it, bash leaves it empty for good. So it starts as
        // a plain variable, which our prompt turns into an array.
        PIPESTATUS: "0",
      });
    case "zsh":
      return start(interactive, { ...saved("ZDOTDIR"), ZDOTDIR: runDir });
    case "fish":
      return start(
        [
          ...rc === "user" ? [] : ["--no-config"],
          ...interactive,
          "-C",
          `source ${quoteFish(hooks)}`,
        ],
        {},
      );
    case "sh":
      // The shell expands ENV, so the path goes by reference.
      return {
        ...start(["-i"], { ...saved("ENV"), PAIRMUX_HOOKS: hooks, ENV: "${PAIRMUX_HOOKS}" }),
        quiet: true,
      };
  }
}

/** A shell names itself in errors as it was called, so it is called as a person would call it. */
function asTyped([program = "", ...args]: string[], path: string | undefined): string[] {
  const name = basename(program);
  return [path && findProgram(name, path) === program ? name : program, ...args];
}

const SHELL_WORDS = new Set(
  (". : alias begin builtin case cd command declare echo eval exec exit export false for function " +
    "if printf pwd read select set source test time trap true type ulimit umask unset until wait " +
    "while").split(" "),
);

/** Runs a command line in place of a shell. Throws if its program doesn't exist. */
export function programStartup(
  { kind, command }: Shell,
  { line, cwd, path }: { line: string; cwd: string; path: string | undefined },
): Startup {
  const word = /^\s*([\w./+@:,-]+)(?=\s|$)(?!\s*\()/.exec(line)?.[1];
  const isProgram = word !== undefined && !SHELL_WORDS.has(word);
  if (isProgram && !findProgram(/^[^/]+\//.test(word) ? `${cwd}/${word}` : word, path)) {
    throw badArgs(`no program "${word}" was found${word.includes("/") ? "" : " on PATH"}`);
  }
  // With no shell left above it, a program gets its own say on Ctrl-C.
  const alone = isProgram && !/[;&|\n]/.test(line.trim().replace(/'[^']*'|"(\\.|[^"\\])*"/gs, ""));
  const patience = kind === "sh" && !alone ? `trap '[ $? != 130 ] || exit 130' INT; ` : "";
  return {
    command: [...asTyped(command, path), "-c", `${patience}eval "$PAIRMUX_CMD"`],
    variables: { PAIRMUX_CMD: alone ? `exec ${line.trim()}` : line },
    files: {},
  };
}
