import { basename } from "../vendor/path.js";

export type ShellKind = "bash" | "zsh" | "fish" | "sh";

const POSIX_SHELLS = "sh dash ash busybox ksh ksh93 mksh lksh oksh loksh pdksh yash posh".split(
  " ",
);

/** Which kind of shell a program is, by its name. `-bash` and `bash-5.2` are bash. */
export function shellKind(program: string): ShellKind | undefined {
  const name = basename(program).toLowerCase()
    .replace(/^-|(-static)?(-?\d+(\.\d+)+|(?<=sh)\d)?$/g, "");
  if (name === "bash" || name === "zsh" || name === "fish") return name;
  return POSIX_SHELLS.includes(name) ? "sh" : undefined;
}

/** Whether a command line is a shell that takes its commands from the terminal. */
export function interactiveShellKind([program = "", ...args]: string[]): ShellKind | undefined {
  const operands = args.slice(program.endsWith("busybox") && shellKind(args[0] ?? "") ? 1 : 0)
    .filter((_, index, all) => !/^--(rcfile|init-file)$|^[-+]o$/.test(all[index - 1] ?? ""));
  return operands.every((arg) => /^[-+]/.test(arg) && !/^-[a-z]*c/.test(arg))
    ? shellKind(program)
    : undefined;
}
