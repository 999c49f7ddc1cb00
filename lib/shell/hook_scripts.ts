import bashCommand from "./bash_command.bash" with { type: "text" };
import bashRc from "./bash_rc.bash" with { type: "text" };
import bashTraps from "./bash_traps.bash" with { type: "text" };
import bashHooks from "./hooks.bash" with { type: "text" };
import fish from "./hooks.fish" with { type: "text" };
import zsh from "./hooks.zsh" with { type: "text" };
import type { ShellKind } from "./kinds.ts";
import type { Login } from "./login.ts";
import { quote, quoteFish } from "./quote.ts";
import sh from "./sentinel.sh" with { type: "text" };

export interface HookSettings {
  nonce: string;
  runDir: string;
  /** Set when the script is the shell's start-up file: whether to load the user's, or none. */
  rc?: "user" | "none";
  /** Set when the user's files are those of a login shell. */
  login?: Login;
}

const bash = bashHooks + bashCommand + bashTraps +
  bashRc;

/** The script that hooks one terminal's shell. */
export function hookScript(kind: ShellKind, { nonce, runDir, rc, login }: HookSettings): string {
  const pathFirst = login?.pathFirst ?? [];
  if (kind === "fish") {
    const path = pathFirst.length > 0
      ? `set -gx PATH ${pathFirst.map(quoteFish).join(" ")} $PATH\n`
      : "";
    return `set -g _pm_nonce ${nonce}\nset -g _pm_dir ${quoteFish(runDir)}\n${path}${fish}`;
  }
  const path = quote(pathFirst.map((folder) => `${folder}:`).join(""));
  const place = `_pm_nonce=${nonce} _pm_dir=${quote(runDir)}`;
  return (kind === "sh" ? `_pm_locate() { ${place}; }\n` : "") + `${place} _pm_rc=${rc ?? ""} ` +
    `_pm_login=${login ? 1 : ""} _pm_path_first=${path}\n${{ bash, zsh, sh }[kind]}`;
}
