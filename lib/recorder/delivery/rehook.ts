import type { Shaper } from "../../shape/shaper.ts";
import { hookScript } from "../../shell/hook_scripts.ts";
import { interactiveShellKind } from "../../shell/kinds.ts";
import { NO_HISTORY_KEYS } from "../../shell/nested_lines.ts";
import { quote, quoteFish } from "../../shell/quote.ts";
import { attempt, writePrivate } from "../../system/files.ts";
import { argumentsOf, environmentOf } from "../../system/processes.ts";
import type { TtyModes } from "../../system/tty_modes.ts";
import { imageOf, type Pane } from "../pane.ts";
import type { Foreground } from "../questions/foreground.ts";
import type { Shell } from "../shell_state/shell.ts";
import type { Store } from "../store.ts";

/** Hooks a shell that has taken our shell's place, by `exec` in a command or in an rc file. */
export class Rehook {
  #tried: string | undefined;

  constructor(
    readonly store: Store,
    readonly parts: { shell: Shell; shaper: Pick<Shaper, "midLine">; pane: Pane },
  ) {}

  /** Says whether it typed the line that loads the hooks. */
  attempt({ pid, interest }: Foreground, tty: TtyModes | undefined): boolean {
    const { state, resume, spec } = this.store;
    const { shell, shaper, pane } = this.parts;
    if (state.program || pid === undefined || pid !== pane.shellPid) return false;
    const image = imageOf(pid);
    const replaced = resume.image === undefined
      ? !environmentOf(pid).includes("PAIRMUX_STARTING=1")
      : pane.wasReplaced;
    const kind = interactiveShellKind(argumentsOf(pid));
    if (!replaced || !kind || image === this.#tried || interest === "none") return false;
    // A line editor puts the tty in raw mode. In line mode it is an rc file that is asking.
    if (kind !== "sh" && tty?.lineMode || !shaper.midLine) return false;

    const path = `${spec.runDir}/hooks`;
    if (!attempt(() => (writePrivate(path, hookScript(kind, spec)), true))) return false;
    this.#tried = image;
    shell.take({ type: "input", input: { kind: "rehook" } });
    const line = kind === "fish" ? ` source ${quoteFish(path)}\n` : ` . ${quote(path)}\n`;
    pane.type(kind === "zsh" ? NO_HISTORY_KEYS + line : line);
    return true;
  }
}
