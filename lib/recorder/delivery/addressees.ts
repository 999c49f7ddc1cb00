import type { Shown } from "../../protocol/messages.ts";
import type { Prompt, TerminalState } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";

/** The rc file's questions belong to no command. */
const STARTING = 0;

/**
 * Keeps input from going to another reader than the one that it was meant for. An addressee is a
 * command that a caller knows to be waiting for input, until a reply has shown that it has ended.
 */
export class Addressees {
  /** A caller has been shown a prompt for a secret, and has neither answered it nor seen it go. */
  #owesSecret = false;

  constructor(readonly state: TerminalState) {}

  add(id: number): void {
    const { state } = this;
    if (!state.addressees?.includes(id)) state.addressees = [...state.addressees ?? [], id];
  }

  /** A reply has gone out. */
  onReport(shown: Shown | undefined, prompt: Prompt | undefined): void {
    if (shown) this.onShown(shown);
    if (prompt?.kind !== "secret") this.#owesSecret = false;
    else if (shown?.asking !== undefined) this.#owesSecret = true;
  }

  onInput(): void {
    this.#owesSecret = false;
  }

  onShown({ asking, running, lastCommand }: Shown): void {
    const { state } = this;
    const left = state.addressees?.filter((id) => id > lastCommand || running.includes(id));
    state.addressees = left?.length ? left : undefined;
    if (asking !== undefined) this.add(asking);
  }

  /** Refuses, once, what may be a secret, if its command has gone on to ask something else. */
  requireSecretPrompt(prompt: Prompt | undefined): void {
    if (!this.#owesSecret || !prompt || prompt.kind === "secret") return;
    this.#owesSecret = false;
    const reason = `the prompt for a secret has gone, and the terminal now asks "${prompt.text}"`;
    throw new PairmuxError("E_ENDED", reason).with({ delivery: "not-delivered" });
  }

  /** Refuses input if an addressee has ended. The refusal tells of that, so it comes only once. */
  requireWaiting(): void {
    const { addressees = [], running, lastCommand, phase } = this.state;
    const ids = phase === "starting" ? [STARTING] : running.map(({ id }) => id);
    const ended = addressees.findLast((id) => !ids.includes(id));
    if (ended === undefined || phase === "dead") return;
    this.#owesSecret = false;
    this.onShown({ running: ids, lastCommand });
    const reader = ended === STARTING ? "the rc file" : `command ${ended}`;
    throw new PairmuxError("E_ENDED", `${reader}, which was waiting for input, has ended`)
      .with({ delivery: "not-delivered", result: { cmd: ended || undefined } });
  }
}
