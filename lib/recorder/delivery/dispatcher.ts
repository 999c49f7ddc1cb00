import type { Operations } from "../../protocol/messages.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import type { Store } from "../store.ts";
import type { Backlog } from "./backlog.ts";
import type { NestedShell } from "./nested_shell.ts";
import type { OwnShell } from "./own_shell.ts";
import { mayHaveStarted, notDelivered, requireIdle } from "./refusals.ts";
import type { Turns } from "./turns.ts";

export type RunRequest = Operations["run"][0];

/** Input such as Ctrl-C gets this long to end a command before `run` calls the terminal busy. */
export const AFTER_INPUT_MS = 1000;

export interface DispatcherParts {
  own: OwnShell;
  nested: NestedShell;
  questions: QuestionWatch;
  backlog: Backlog;
  turns: Turns;
}

/** Gets each `run` into the right shell whole and once, or not at all. */
export class Dispatcher {
  constructor(readonly store: Store, readonly parts: DispatcherParts) {}

  /** Resolves to the command's id once the shell has started it. */
  async run(request: RunRequest, signal: AbortSignal): Promise<number> {
    const { store } = this;
    const { own, nested, questions, turns } = this.parts;
    // Outside the turn, so that `send` can still answer an rc file's question.
    const hasStarted = (): boolean => store.state.phase !== "starting" || !!questions.current;
    await store.changes.until(hasStarted, request.startBy - Date.now(), signal);
    return turns.take(async () => {
      const earlier = store.delivered(request.token);
      if (typeof earlier === "number") return earlier;
      if (earlier === null) throw mayHaveStarted("the recorder was restarted while typing it");
      await this.#requireNoBacklog(request, signal);
      await (request.nested ? nested : own).run(request, signal);
      return store.delivered(request.token) as number;
    });
  }

  async #requireNoBacklog({ startBy }: RunRequest, signal: AbortSignal): Promise<void> {
    const { backlog, questions } = this.parts;
    const patience = Math.min(startBy - Date.now(), AFTER_INPUT_MS);
    if (await this.store.changes.until(() => !backlog.batch?.open, patience, signal)) return;
    requireIdle(this.store.state, questions.current);
    throw notDelivered("E_BUSY", "the lines of an earlier send are still being run");
  }
}
