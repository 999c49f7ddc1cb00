import type { Foreground } from "./questions/foreground.ts";
import type { TtyModes } from "../system/tty_modes.ts";
import { interactiveShellKind } from "../shell/kinds.ts";
import { quote, quoteFish } from "../shell/quote.ts";
import { hookScript } from "../shell/hook_scripts.ts";
import { attempt, writePrivate } from "../system/files.ts";
import { argumentsOf, environmentOf } from "../system/processes.ts";
import type { Parts } from "./parts.ts";
import { imageOf } from "./shell_watch.ts";

/** Hooks a shell that has taken our shell's place, by `exec` in a command or in an rc file. */
export class Rehook {
  #tried: string | undefined;

  constructor(readonly parts: Parts) {}

  /** Says whether it typed the line that loads the hooks. */
  attempt({ pid, interest }: Foreground, tty: TtyModes | undefined): boolean {
    const { store: { state, resume, spec }, pane, transcript } = this.parts;
    if (state.program || pid === undefined || pid !== pane.shellPid) return false;
    const image = imageOf(pid);
    const replaced = resume.image === undefined
      ? !environmentOf(pid).includes("PAIRMUX_STARTING=1")
      : image !== resume.image;
    const kind = interactiveShellKind(argumentsOf(pid));
    if (!replaced || !kind || image === this.#tried || interest === "none") return false;
    // A line editor puts the tty in raw mode. In line mode it is an rc file that is asking.
    if (kind !== "sh" && tty?.lineMode || !transcript.shaper.midLine) return false;

    const path = `${spec.runDir}/hooks`;
    if (!attempt(() => (writePrivate(path, hookScript(kind, spec)), true))) return false;
    this.#tried = image;
    transcript.shaper.discardPending();
    transcript.zone = "plumbing";
    pane.type(kind === "fish" ? ` source ${quoteFish(path)}\n` : ` . ${quote(path)}\n`);
    return true;
  }
}
