import { decode, encode, NEWLINE } from "../system/text.ts";
import { essence, isInWordsOf, isUnclosed } from "./job_text.ts";

/** `[1]+  Done   sleep 1` in bash, and the same news in zsh's and dash's spacing. */
const ENDED =
  /^\[\d+\] {0,2}[-+ ] +(?:\d+ +)?(done(?:\(\d+\))?|exit \d+|terminated|killed|hangup|interrupt)(?: +(.*))?$/i;
/** zsh's `[2] 1778`. */
const STARTED = /^\[\d+\](?: \d{2,})+$/;
/** bash says where a job began, and then where the shell is, if those differ. */
const OLD_DIRECTORY = / +\((?:wd|pwd): .*\)$/;
const NEW_DIRECTORY = /^\((?:wd|pwd) now: .*\)$/;
const STARTS_A_JOB = /(?<![&|<>])&(?![&>])/;

const KEPT_COMMANDS = 16;
const KEPT_CHARACTERS = 8192;
const COMPARED_CHARACTERS = 24;
const BRACKET = 0x5b;

interface Notice {
  /** Its command, so far. */
  job: string;
  putOff: boolean;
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
  /** Set if the last line was part of a notice: bash spreads a loop over several lines. */
  #open: Notice | undefined;
  #command: { startsJob: boolean; listsJobs: boolean } | undefined;

  onCommand(whole: string): void {
    const text = whole.slice(0, KEPT_CHARACTERS);
    this.#command = { startsJob: STARTS_A_JOB.test(text), listsJobs: /\bjobs\b/.test(text) };
    if (!this.#command.startsJob) return;
    this.#starters = [...this.#starters.slice(1 - KEPT_COMMANDS), text];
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
    const text = line.trimEnd().replace(OLD_DIRECTORY, "");
    this.#open = undefined;
    if (open && (NEW_DIRECTORY.test(line) || this.#continues(open.job, text))) {
      return this.#take(line, { ...open, job: `${open.job}\n${text}` });
    }
    if (this.#command?.startsJob && STARTED.test(line)) return true;
    const [, outcome, job = ""] = ENDED.exec(text) ?? [];
    if (outcome === undefined) return false;
    const putOff = outcome.toLowerCase() !== "done";
    const isNotice = this.#command ? this.#isOurs(job) : !putOff;
    return isNotice && this.#take(line, { job, putOff });
  }

  #take(line: string, notice: Notice): true {
    if (notice.putOff) this.#putOff.push(line);
    if (notice.job.length < 2 * KEPT_CHARACTERS) this.#open = notice;
    return true;
  }

  #isOurs(job: string): boolean {
    return this.#wasStarted(essence(job).slice(0, COMPARED_CHARACTERS)) ||
      /\w/.test(job) && this.#isReworded(job);
  }

  #continues(job: string, line: string): boolean {
    if (this.#wasStarted(`${essence(job)}&`)) return false;
    return essence(line) !== "" && this.#wasStarted(essence(job + line)) ||
      isUnclosed(job) && this.#isReworded(`${job}\n${line}`);
  }

  #wasStarted(spelling: string): boolean {
    return spelling !== "" && this.#starters.some((text) => essence(text).includes(spelling));
  }

  #isReworded(job: string): boolean {
    return this.#starters.some((text) => isInWordsOf(job, text));
  }
}
