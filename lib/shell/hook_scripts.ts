import bashCommand from "./bash_command.bash" with { type: "text" };
import bashTraps from "./bash_traps.bash" with { type: "text" };
import bashHooks from "./hooks.bash" with { type: "text" };
import fish from "./hooks.fish" with { type: "text" };
import zsh from "./hooks.zsh" with { type: "text" };
import type { ShellKind } from "./kinds.ts";
import { quote, quoteFish } from "./quote.ts";
import sh from "./sentinel.sh" with { type: "text" };

export interface HookSettings {
  nonce: string;
  runDir: string;
  /** Set when the script is the shell's start-up file: whether to load the user's, or none. */
  rc?: "user" | "none";
}

const bash = bashHooks + bashCommand + bashTraps +
  "if [[ $_pm_rc == user && -r ~/.bashrc ]]; then . ~/.bashrc; fi\n" +
  "{ \\_pm_hello; } >/dev/null 2>&1\n";

/** The script that hooks one terminal's shell. */
export function hookScript(kind: ShellKind, { nonce, runDir, rc }: HookSettings): string {
  if (kind === "fish") {
    return `set -g _pm_nonce ${nonce}\nset -g _pm_dir ${quoteFish(runDir)}\n${fish}`;
  }
  return `_pm_nonce=${nonce} _pm_dir=${quote(runDir)} _pm_rc=${rc ?? ""}\n${
    { bash, zsh, sh }[kind]
  }`;
}
