import { initialState, routeOf, shaperModes } from "../../../../lib/recorder/shell_state/state.ts";
import { step } from "../../../../lib/recorder/shell_state/step.ts";
import { Shaper } from "../../../../lib/shape/shaper.ts";
import { parseMark } from "../../../../lib/shell/marks.ts";

function frozen(value) {
  if (typeof value === "object") Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Drives the state machine with the real shaper, but with a clock and a kernel of its own. */
export class Player {
  /** What has been journalled, in the notation of a step's `gives`. */
  journal = [];
  kernel = {
    hasJobs: false,
    othersHaveTty: false,
    jobInForeground: false,
    wasReplaced: false,
    shellReads: true,
    shellIo: {},
  };
  #now = 0;
  #lastOutput = 0;
  #shaper = new Shaper({
    columns: 200,
    rows: 50,
    maxLineBytes: 1 << 20,
    onLines: (bytes) => {
      const lines = new TextDecoder().decode(bytes).slice(0, -1).split("\n");
      const route = routeOf(this.state);
      if (route === "step") this.take({ type: "lines", lines });
      if (route === "journal") this.journal.push(...lines);
    },
    onMark: (payload) => {
      const mark = parseMark(payload, "N");
      if (mark) this.take({ type: "mark", mark });
    },
  });

  constructor(dialect) {
    this.state = initialState({ dialect, place: { name: "prompt", line: "clean" }, since: 0 });
  }

  print(bytes) {
    this.#lastOutput = this.#now;
    this.#shaper.write(bytes);
  }

  /** Lets time pass, and fires each timer that falls due. */
  pass(ms) {
    const until = this.#now + ms;
    while (this.state.wakeAt <= until) {
      this.#now = this.state.wakeAt;
      this.take({ type: "timer" });
    }
    this.#now = until;
  }

  take(event) {
    const { pending, queries, cutLines, isAtEdge } = this.#shaper;
    const facts = {
      ...this.kernel,
      now: this.#now,
      lastOutput: this.#lastOutput,
      pending,
      queries,
      cutLines,
      isAtEdge,
    };
    // A step that changed what it was given would throw.
    const { state, effects } = step(frozen(this.state), frozen({ ...event, facts }));
    for (const effect of effects) this.#perform(effect);
    this.state = state;
    Object.assign(this.#shaper, shaperModes(state));
  }

  #perform({ type, lines, text, code }) {
    if (type === "journal") this.journal.push(...lines);
    if (type === "clear") this.#shaper.discardPending();
    if (type === "begin-offer" || type === "begin") this.journal.push(`$ ${text ?? "run"}`);
    if (type === "finish") {
      this.#shaper.flush();
      this.journal.push(`= ${code}`);
    }
  }
}
