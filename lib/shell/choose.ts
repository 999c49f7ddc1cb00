import { badArgs } from "../system/errors.ts";
import { attempt, findProgram } from "../system/files.ts";
import { type ShellKind, shellKind } from "./kinds.ts";

export interface Shell {
  kind: ShellKind;
  /** The program, and for busybox the applet. */
  command: string[];
}

function find(name: string, path: string | undefined): Shell | undefined {
  const program = findProgram(name, path) ?? findProgram(name.toLowerCase(), path);
  if (!program) return undefined;
  const kind = shellKind(program) ?? shellKind(attempt(() => Deno.realPathSync(program)) ?? "");
  return kind && { kind, command: /\/busybox$/.test(program) ? [program, "ash"] : [program] };
}

/** The shell that was asked for; else the preferred one if we can drive it, else bash or sh. */
export function chooseShell(
  asked: string | undefined,
  { preferred, path }: { preferred?: string; path?: string },
): Shell {
  if (asked === undefined) {
    return (preferred ? find(preferred, path) : undefined) ?? find("bash", path) ??
      find("/bin/bash", path) ?? { kind: "sh", command: ["/bin/sh"] };
  }
  const name = asked.trim().replace(/(?<=busybox) +a?sh$/, "");
  const shell = find(name, path) ?? (name === "ash" ? find("busybox", path) : undefined);
  if (shell) return shell;
  throw badArgs(
    findProgram(name, path)
      ? `"${asked}" is not a shell that pairmux can drive: use bash, zsh, fish or a POSIX sh, ` +
        "or run it as a program with --cmd"
      : `no shell "${asked}" was found on PATH`,
  );
}
