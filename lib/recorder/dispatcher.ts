import {
  AFTER_INPUT_MS,
  mayHaveStarted,
  notDelivered,
  requireIdle,
  type RunRequest,
} from "./delivery.ts";
import { NestedShell } from "./nested_shell.ts";
import { OwnShell } from "./own_shell.ts";
import type { InputParts } from "./parts.ts";
import type { ShellPrompt } from "./shell_prompt.ts";

/** Gets each `run` into the right shell whole and once, or not at all. */
export class Dispatcher {
  readonly #own: OwnShell;
  readonly #nested: NestedShell;

  constructor(readonly parts: InputParts, prompt: ShellPrompt) {
    this.#own = new OwnShell(parts, prompt);
    this.#nested = new NestedShell(parts);
  }

  /** Resolves to the command's id once the shell has started it. */
  async run(request: RunRequest, signal: AbortSignal): Promise<number> {
    const { store, turns, prompts } = this.parts;
    // Outside the turn, so that `send` can still answer an rc file's question.
    await this.#until(() => store.state.phase !== "starting" || !!prompts.current, request, signal);
    return turns.take(async () => {
      const earlier = store.delivered(request.token);
      if (typeof earlier === "number") return earlier;
      if (earlier === null) throw mayHaveStarted("the recorder was restarted while typing it");
      await this.#requireNoBacklog(request, signal);
      const isNested = (): boolean => !!request.nested && store.state.phase === "running";
      if (isNested()) await this.#nested.settle(request, signal);
      await (isNested() ? this.#nested.run(request) : this.#own.run(request, signal));
      return store.delivered(request.token) as number;
    });
  }

  async #requireNoBacklog(request: RunRequest, signal: AbortSignal): Promise<void> {
    const { shell } = this.parts;
    if (!shell.batch?.open) return;
    const startBy = Math.min(request.startBy, Date.now() + AFTER_INPUT_MS);
    await this.#until(() => !shell.batch?.open, { ...request, startBy }, signal);
    if (!shell.batch.open) return;
    requireIdle(this.parts);
    throw notDelivered("E_BUSY", "the lines of an earlier send are still being run");
  }

  async #until(holds: () => boolean, { startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    if (!holds()) await this.parts.store.changes.until(holds, startBy - Date.now(), signal);
  }
}
