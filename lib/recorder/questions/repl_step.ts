import type { Prompt } from "../../protocol/state.ts";
import type { TtyModes } from "../../system/tty_modes.ts";
import type { Foreground } from "./foreground.ts";

/** A few looks cover an echo, an answer and a prompt that come apart. A flood gets no more. */
const MOST_LOOKS = 8;

/**
 * One write of input to a program that was asleep in a read of the tty. If that thread has since run
 * and is asleep there again, it has had all of the input, for the kernel lets no reader sleep while
 * some is on its way. If no other thread has run, nothing is still passing the answer on either. So
 * there is no quiet to wait out.
 */
export class ReplStep {
  #looks = 0;

  private constructor(
    readonly prompt: Prompt,
    readonly job: Foreground,
    readonly tty: TtyModes | undefined,
  ) {}

  /** Called just before the write. Gives nothing where the evidence would fall short. */
  static at(
    prompt: Prompt,
    { job, tty }: { job: Foreground; tty?: TtyModes },
  ): ReplStep | undefined {
    const isPlain = prompt.kind === "line" && !prompt.options && onlyReads(job);
    return isPlain && job.pulse.isStill() ? new ReplStep(prompt, job, tty) : undefined;
  }

  /** Whether the unfinished line ends enough like a prompt to be worth a look. */
  invitesLook(pending: string): boolean {
    const mayBePrompt = pending !== "" &&
      (pending.endsWith(" ") || pending.at(-1) === this.prompt.text.at(-1));
    return mayBePrompt && this.#looks++ < MOST_LOOKS;
  }

  isOverIn(job: Foreground): boolean {
    return job.task === this.job.task && onlyReads(job) &&
      job.pulse.differsOnlyIn(job.task!, this.job.pulse);
  }

  /**
   * The tty's modes, unless they must be read again. A password prompt is a plain read, or has words
   * of its own, so a line editor that is back in `select` at the same prompt has kept them.
   */
  modesAt(line: string, job: Foreground): TtyModes | undefined {
    const isEditor = this.tty?.lineMode === false && selects(this.job) && selects(job);
    return isEditor && line === this.prompt.text ? this.tty : undefined;
  }
}

/** Only `select` and its kin can have a time limit, and so are known to have none. */
function selects({ timed }: Foreground): boolean {
  return timed === false;
}

function onlyReads({ interest, timed, busy, relays, task }: Foreground): boolean {
  return interest === "reads" && task !== undefined && !timed && !busy && !relays;
}
