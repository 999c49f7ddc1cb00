import type { FullScreen } from "../protocol/messages.ts";
import { PairmuxError } from "../system/errors.ts";
import { within } from "../system/time.ts";
import { runOnPane } from "../tmux/pane.ts";
import type { Redactor } from "./output/redactor.ts";
import type { Store } from "./store.ts";

const TMUX_PATIENCE_MS = 3000;

/** Runs tmux commands on the terminal's pane. It gives up on a server that is stopped or stuck. */
export async function askTmux({ spec }: Store, ...commands: string[][]): Promise<string> {
  const output = await within(TMUX_PATIENCE_MS, (signal) => runOnPane(spec, commands, signal));
  if (output === undefined) throw new PairmuxError("E_TMUX", "the tmux server does not answer");
  return output;
}

/** The pane's screen, as clients may see it. */
export class Screens {
  /** What a full-screen program draws is in no journal, so this stands in for a cursor. */
  #old: { command: number } & FullScreen["old"] | undefined;

  constructor(readonly store: Store, readonly redactor: Redactor) {}

  async capture(ansi?: boolean): Promise<string> {
    return this.#masked(
      await askTmux(this.store, ["capture-pane", "-p", ...ansi ? ["-e", "-N"] : []]),
    );
  }

  async fullScreen(): Promise<FullScreen> {
    const [place = "", ...rows] = (await askTmux(
      this.store,
      ["display", "-p", "#{cursor_x} #{cursor_y}"],
      ["capture-pane", "-p"],
    )).split("\n");
    const text = this.#masked(rows.join("\n"));
    const [x = 0, y = 0] = place.split(" ").map(Number);
    return {
      text,
      cursor: { column: Math.min(x + 1, this.store.state.size.columns), row: y + 1 },
      old: this.#old?.command === this.store.state.lastCommand ? this.#old : undefined,
    };
  }

  /** From now on, neither what this screen shows nor the echo of `typed` satisfies a pattern. */
  markOld(text: string, typed: string[] = []): void {
    this.#old = { command: this.store.state.lastCommand, text, typed };
  }

  #masked(screen: string): string {
    const { store, redactor } = this;
    const { masked, held } = redactor.maskDrawn(screen.replace(/(?<![ \n])[ \n]+$/, ""));
    // What may be the start of a secret is withheld, unless it is too short to tell anything.
    const shown = held.trim().length < 3 ? masked + held : masked;
    return store.resume.secretSentTo === undefined ? shown : redactor.maskPieces(shown);
  }
}
