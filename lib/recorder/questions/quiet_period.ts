import { classify, type Evidence, mayBePrompt, QUIET_MS } from "./classify.ts";
import type { Foreground } from "./foreground.ts";
import { type TtyModes, ttyModes } from "../../system/tty_modes.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import type { ReplStep } from "./repl_step.ts";
import type { Store } from "../store.ts";

const PROMPT_CHARACTERS = 300;
const PROMPT_ROWS = 20;

/** Where the evidence of a question comes from. */
export interface Sources {
  store: Store;
  pane: Pane;
  follower: Pick<Follower, "pending" | "isBehind" | "shaper" | "transcript">;
}

/** Gathers evidence of a prompt during one quiet period, and reads again only what may have changed. */
export class QuietPeriod {
  /** The tty's modes, if they were worth the process that it takes to read them. */
  tty: TtyModes | undefined;
  foreground: Foreground | undefined;
  /** That look can be trusted for as long as its threads don't run. */
  #isConfirmed = false;

  /** @param unanswered It began with a line of input, and not with output. */
  constructor(readonly parts: Sources, readonly unanswered: boolean) {}

  async gather(quietMs: number): Promise<Evidence & { job: Foreground }> {
    const before = this.foreground;
    // A thread that is queued for the CPU hasn't run either, but may do so at any moment.
    const isStill = before && !before.busy && before.pulse.isStill();
    const job = this.foreground = isStill && this.#isConfirmed ? before : this.#inspect();
    // One look is not enough: a shell can start its next program between the listing of the job and
    // its pulse, and a thread that has only just gone to sleep may not show what for.
    this.#isConfirmed = !!isStill && job.pulse.repeats(before.pulse) && job.interest !== "unknown";
    const evidence = { job, ...this.#screen(), unanswered: this.unanswered, quietMs };
    // A program that polls wakes for its timers, and rarely changes the modes without printing.
    const keepsModes = isStill && job.pid === before.pid ||
      job.interest !== "reads" && job.pid === before?.pid &&
        quietMs > QUIET_MS.ticking;
    if (!keepsModes) this.tty = undefined;
    if (!this.tty && mayBePrompt({ ...evidence, quietMs: Math.max(quietMs, QUIET_MS.polling) })) {
      this.tty = await ttyModes(job.tty);
    }
    return { ...evidence, tty: this.tty };
  }

  /** The evidence, if it shows at once that a step is over and that tmux holds no more of it. */
  async gatherAfter(step: ReplStep): Promise<Evidence & { job: Foreground } | undefined> {
    const job = this.#inspect();
    const screen = this.#screen();
    const isOver = step.isOverIn(job);
    const [tty, isDrained] = await Promise.all([
      isOver ? step.modesAt(screen.line, job) ?? ttyModes(job.tty) : undefined,
      this.parts.pane.barrier.drain(QUIET_MS.blocked),
    ]);
    if (!isOver || !isDrained || !job.pulse.isStill()) return undefined;
    [this.foreground, this.tty] = [job, tty];
    return { job, tty, ...screen, quietMs: QUIET_MS.blocked };
  }

  /** Whether the thread that was found waiting has gone on waiting. */
  stillHolds(evidence: Evidence & { job: Foreground }): boolean {
    const { pid, task, timed, wakesOnOutput, pulse } = evidence.job;
    const job = this.#inspect();
    // Our barrier's byte has just woken it, and another of its threads may have taken up the wait.
    if (wakesOnOutput) return job.pid === pid && job.interest === evidence.job.interest;
    const hasRun = task !== undefined && !timed && pulse.isStill([task]) === false;
    return !hasRun && job.task === task && classify({ ...evidence, job }) !== undefined;
  }

  #inspect(): Foreground {
    const { pane, follower: { shaper } } = this.parts;
    return pane.foreground(shaper.midLine || shaper.modes.alternateScreen);
  }

  #screen(): Omit<Evidence, "job" | "quietMs"> {
    const { store: { state, journal }, follower } = this.parts;
    const { alternateScreen, cursorHidden, applicationCursor } = follower.shaper.modes;
    const hasPrinted = journal.end.offset > (state.running.at(-1)?.start.offset ?? 0);
    const line = follower.pending.split("\n").findLast((text) => text.trim() !== "") ??
      (hasPrinted ? follower.transcript.lastLine : "");
    const settled = cursorHidden && hasPrinted ? follower.transcript.lastLines : [];
    const { question } = state;
    return {
      rows: [...settled, ...follower.pending.split("\n")]
        .slice(-PROMPT_ROWS).map((row) => row.slice(-PROMPT_CHARACTERS)),
      wasAnswered: !!question?.answeredAt && question.command === state.lastCommand,
      unechoed: line !== "" && follower.transcript.echoes.isUnechoedAt(line),
      midLine: follower.shaper.midLine,
      alternateScreen,
      cursorHidden,
      applicationCursor,
      line: line.slice(-PROMPT_CHARACTERS).toWellFormed(),
    };
  }
}
