import { decode, encode, NEWLINE } from "../system/text.ts";

/** `[1]+  Done   sleep 1` in bash, and the same news in zsh's and dash's spacing. */
const ENDED =
  /^\[\d+\] {0,2}[-+ ] +(?:\d+ +)?(done(?:\(\d+\))?|exit \d+|terminated|killed|hangup|interrupt)(?: +(.*))?$/i;
/** zsh's `[2] 1778`. */
const STARTED = /^\[\d+\](?: \d{2,})+$/;
const STARTS_A_JOB = /(?<![&|<>])&(?![&>])/;

const KEPT_COMMANDS = 16;
const KEPT_CHARACTERS = 8192;
const COMPARED_CHARACTERS = 24;
const BRACKET = 0x5b;

/** A shell words a job's command in its own way. */
function essence(command: string): string {
  return command.replace(/[\s;'"\\]+/g, "");
}

function hasLineThatOpensWithBracket(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(BRACKET); at >= 0; at = bytes.indexOf(BRACKET, at + 1)) {
    if (at === 0 || bytes[at - 1] === NEWLINE) return true;
  }
  return false;
}

/**
 * Keeps the shell's news of background jobs out of commands' output. A line counts as such only if
 * it names a job that a command in this terminal started. News of a failure is put off until the
 * command has ended, and the rest is dropped.
 */
export class JobNotices {
  #starters: string[] = [];
  #putOff: string[] = [];
  /** The job so far, if the last line was a notice: bash spreads a loop over several lines. */
  #open: { job: string; putOff: boolean } | undefined;
  #command: { startsJob: boolean; listsJobs: boolean } | undefined;

  onCommand(whole: string): void {
    const text = whole.slice(0, KEPT_CHARACTERS);
    this.#command = { startsJob: STARTS_A_JOB.test(text), listsJobs: /\bjobs\b/.test(text) };
    if (!this.#command.startsJob) return;
    this.#starters = [...this.#starters.slice(1 - KEPT_COMMANDS), essence(text)];
  }

  /** Returns the notices that were put off. */
  onCommandEnd(): string[] {
    this.#command = undefined;
    return this.#putOff.splice(0);
  }

  /** Returns the lines that are left, or `undefined` if that is all of them. */
  filter(bytes: Uint8Array): { bytes: Uint8Array; count: number } | undefined {
    if (this.#starters.length === 0 || this.#command?.listsJobs) return undefined;
    if (!this.#open && !hasLineThatOpensWithBracket(bytes)) return undefined;
    const lines = decode(bytes).slice(0, -1).split("\n");
    const kept = lines.filter((line) => !this.#takes(line));
    if (kept.length === lines.length) return undefined;
    return { bytes: encode(kept.map((line) => `${line}\n`).join("")), count: kept.length };
  }

  #takes(line: string): boolean {
    const open = this.#open;
    this.#open = undefined;
    if (open && essence(line) !== "" && this.#wasStarted(open.job + essence(line))) {
      return this.#take(line, { ...open, job: open.job + essence(line) });
    }
    if (this.#command?.startsJob && STARTED.test(line)) return true;
    const [, outcome, text = ""] = ENDED.exec(line.trimEnd()) ?? [];
    if (outcome === undefined) return false;
    const job = essence(text);
    const putOff = outcome.toLowerCase() !== "done";
    const isNotice = this.#command ? this.#wasStarted(job.slice(0, COMPARED_CHARACTERS)) : !putOff;
    return isNotice && this.#take(line, { job, putOff });
  }

  #take(line: string, notice: { job: string; putOff: boolean }): true {
    if (notice.putOff) this.#putOff.push(line);
    if (!this.#wasStarted(`${notice.job}&`)) this.#open = notice;
    return true;
  }

  #wasStarted(job: string): boolean {
    return job !== "" && this.#starters.some((text) => text.includes(job));
  }
}
