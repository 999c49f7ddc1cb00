/**
 * Takes out of the pane's bytes what bash and zsh say of background jobs, which no script would
 * print. Its form only says where to look. It goes if the kernel or a mark knows that very job.
 */
import { KIB } from "../../system/limits.ts";
import { byteLength, concat, decode } from "../../system/text.ts";
import { after } from "../../system/time.ts";
import { IS_LIVE, type Jobs } from "./jobs.ts";
import { HOLD_MS } from "./transition.ts";

/** `[1] 1778`, as a job starts. zsh gives each pid of a pipeline. */
const STARTED = /^\[(\d{1,5})\](?: \d+)* (\d+)\r*\n/;
/** How any shell's news that a job has ended begins, as in `[1]+  Done   sleep 1`. */
const ENDED = /^\[(\d{1,5})\] {0,2}[-+ ] +\S/;
/** All of that news, where the hooks have not set its form: at the prompt, and in a person's command. */
export const PLAIN_NEWS_OF_END = /^\[\d+\] {0,2}[-+ ] +(?:\d+ +)?(?<outcome>\S+).*\r*\n/;
/** It follows the news of a job that was started in another directory. */
const DIRECTORY_NOW = /^\(wd now: .*\r*\n/;
const UNFINISHED = /^\[(\d{0,5}|\d{1,5}\]([ \d]*\r*| {0,2}[-+] *))$/;

const LONGEST_START = 128;
const LONGEST_EARLY_END = 4 * KIB;
const LONGEST_LOOK_AHEAD = 64 * KIB;
/** How long output may wait behind news that the shell has yet to confirm, or to finish. */
const EVIDENCE_MS = 1000;
const [OPEN, CLOSE, ESCAPE, BELL] = [0x5b, 0x5d, 0x1b, 0x07];
const NOTHING = new Uint8Array();

export interface JobNewsOptions {
  nonce: string;
  jobs: Jobs;
  /** Whether the shell is one that says when a job starts. */
  announcesStarts(): boolean;
  /** The forms that news of a job's end can have just now. */
  formsOfEnd(): RegExp[];
  /** Takes the bytes that are left, in order. */
  pass(bytes: Uint8Array): void;
  /** Takes the news of a job that failed, after all that came before it has been passed. */
  onFailure(lines: string[]): void;
}

type Verdict =
  | { kind: "output" }
  | { kind: "news"; length: number; failure?: string }
  | { kind: "undecided"; waitMs: number };

const OUTPUT: Verdict = { kind: "output" };

export class JobNews {
  #undecided: Uint8Array = NOTHING;
  #timer: { waitMs: number; cancel(): void } | undefined;

  constructor(readonly options: JobNewsOptions) {}

  /** Output is waiting behind something that may be news. */
  get holdsOutput(): boolean {
    return this.#undecided.length > 0 && this.#timer!.waitMs < Infinity;
  }

  write(chunk: Uint8Array): void {
    this.#scan(this.#undecided.length > 0 ? concat([this.#undecided, chunk]) : chunk, 0);
  }

  /** Stops waiting for evidence: whatever is undecided is output. */
  flush(): void {
    while (this.#undecided.length > 0) this.#scan(this.#undecided, 1);
  }

  #scan(bytes: Uint8Array, from: number): void {
    const { pass, onFailure } = this.options;
    const resumes = this.#undecided.length > 0;
    let passed = 0;
    const passUpTo = (end: number): void => {
      if (end > passed) pass(bytes.subarray(passed, end));
      passed = end;
    };
    this.#undecided = NOTHING;
    for (let at = from; (at = nextCandidate(bytes, at)) >= 0;) {
      if (bytes[at] === ESCAPE) {
        // What a mark says counts for all that follows it, and none of its text is news.
        passUpTo(at = bytes.indexOf(BELL, at) + 1 || bytes.length);
        continue;
      }
      const verdict = this.#judge(bytes.subarray(at));
      if (verdict.kind === "output") {
        at++;
        continue;
      }
      passUpTo(at);
      if (verdict.kind === "undecided") {
        this.#undecided = bytes.slice(at);
        if (!resumes || at > 0 || verdict.waitMs !== this.#timer?.waitMs) {
          this.#wait(verdict.waitMs);
        }
        return;
      }
      passed = at += verdict.length;
      if (verdict.failure) onFailure(verdict.failure.trimEnd().split(/\r*\n/));
    }
    this.#wait(Infinity);
    passUpTo(bytes.length);
  }

  #wait(waitMs: number): void {
    this.#timer?.cancel();
    this.#timer = { waitMs, cancel: after(waitMs, () => this.#scan(this.#undecided, 1)) };
  }

  #judge(bytes: Uint8Array): Verdict {
    const head = decode(bytes.subarray(0, LONGEST_START));
    const started = this.options.announcesStarts() && STARTED.exec(head);
    const ended = started ? undefined : ENDED.exec(head);
    const verdict = started
      ? this.#judgeStart(started, bytes)
      : ended
      ? this.#judgeEnd(ended, bytes) ?? this.#judgeEarlyEnd(ended, bytes)
      : UNFINISHED.test(head)
      ? { kind: "undecided", waitMs: HOLD_MS } as const
      : OUTPUT;
    return verdict.kind === "undecided" && bytes.length > LONGEST_LOOK_AHEAD ? OUTPUT : verdict;
  }

  #judgeStart([{ length }, number, pid]: RegExpExecArray, bytes: Uint8Array): Verdict {
    const { jobs, nonce } = this.options;
    const claim = jobs.checkNew(Number(pid));
    if (claim === "refuted") return OUTPUT;
    if (claim !== "confirmed") {
      // The shell has yet to name it, or to say that it has ended. It does so by the command's end.
      const [ahead = "", past] = decode(bytes.subarray(length, LONGEST_LOOK_AHEAD))
        .split(new RegExp(`${nonce};(?:end|exit);`), 2);
      const named = `${nonce};jobs;(?:[^\\x07]*%;%|\\d+;)?(?:\\[\\d+\\])?[-+ ]*${pid}\\D`;
      // Once another job has its number, news with that number is of that one.
      const isEnded = (): boolean =>
        ahead.split(new RegExp(`\\[${number}\\](?: \\d+)+\\r`), 1)[0]!.split(`[${number}]`).slice(1)
          .some((rest) => this.#matchEnd(`[${number}]${rest}`, +pid!));
      if (!new RegExp(named).test(ahead) && !isEnded()) {
        if (past !== undefined) return OUTPUT;
        if (claim === "doubtful") return { kind: "undecided", waitMs: HOLD_MS };
        const holdsNothingUp = claim === "gone" && ahead === "";
        return { kind: "undecided", waitMs: holdsNothingUp ? Infinity : EVIDENCE_MS };
      }
    }
    jobs.onStarted(Number(number), Number(pid));
    return { kind: "news", length };
  }

  #matchEnd(text: string, pid: number): RegExpExecArray | undefined {
    for (const form of this.options.formsOfEnd()) {
      const match = form.exec(text.split(this.options.nonce, 1)[0]!);
      const named = match?.groups?.pid;
      const isSameJob = match &&
        (named ? Number(named) === pid : this.options.jobs.couldBeNewsOf(pid, match[0]));
      if (isSameJob) return match;
    }
    return undefined;
  }

  /** `undefined` if it is not about a job whose start is known. */
  #judgeEnd([, number]: RegExpExecArray, bytes: Uint8Array): Verdict | undefined {
    const { jobs, nonce } = this.options;
    const pid = jobs.endedPid(Number(number));
    if (pid === undefined) return undefined;
    const text = decode(bytes.subarray(0, LONGEST_LOOK_AHEAD));
    const match = this.#matchEnd(text, pid);
    const undecided = { kind: "undecided", waitMs: EVIDENCE_MS } as const;
    if (!match) return text.includes(nonce) ? undefined : undecided;
    const [news, outcome] = [match[0], match.groups!.outcome!.toLowerCase()];
    // `jobs` listed it while it still ran. Bytes that aren't UTF-8 would leave its length in doubt.
    if (IS_LIVE.test(outcome) || news.includes("\ufffd")) return OUTPUT;
    const rest = text.slice(news.length);
    const hasMoved = / {2}\(wd: .*\)\r*\n$/.test(news);
    if (hasMoved && !rest.includes("\n") && !rest.includes("\x07")) return undecided;
    const [directory = ""] = hasMoved && DIRECTORY_NOW.exec(rest) || [];
    jobs.onEndReported(Number(number));
    return { kind: "news", length: byteLength(news + directory), failure: failureIn(match) };
  }

  /** Before version 5, bash can say that its newest job has ended just before it says that it began. */
  #judgeEarlyEnd([head, number]: RegExpExecArray, bytes: Uint8Array): Verdict {
    const { jobs, nonce, formsOfEnd } = this.options;
    const [form] = formsOfEnd();
    if (!form || !head.startsWith(`[${number}]+`)) return OUTPUT;
    const [text = "", past] = decode(bytes.subarray(0, LONGEST_EARLY_END)).split(nonce, 2);
    const match = form.exec(text);
    const rest = match ? text.slice(match[0].length) : "";
    const [start, startedNumber, pid] = STARTED.exec(rest) ?? [];
    if (!match || !start) {
      const mayCome = past === undefined && bytes.length < LONGEST_EARLY_END &&
        (rest === "" || UNFINISHED.test(rest));
      return mayCome ? { kind: "undecided", waitMs: match ? EVIDENCE_MS : HOLD_MS } : OUTPUT;
    }
    const isOver = jobs.checkNew(+pid!) !== "refuted" && !jobs.probe.isAlive(+pid!);
    if (startedNumber !== number || !isOver || match[0].includes("\ufffd")) return OUTPUT;
    jobs.onStarted(+number!, +pid!);
    jobs.onEndReported(+number!);
    return { kind: "news", length: byteLength(match[0] + start), failure: failureIn(match) };
  }
}

function failureIn(news: RegExpExecArray): string | undefined {
  return news.groups!.outcome!.toLowerCase() === "done" ? undefined : news[0];
}

/** The next mark, or `[` and digits that a `]` or the end of the bytes follows. -1 if there is none. */
function nextCandidate(bytes: Uint8Array, from: number): number {
  for (let close = from; close <= bytes.length; close++) {
    close = bytes.indexOf(CLOSE, close);
    if (close < 0) close = bytes.length;
    if (close > from && bytes[close - 1] === ESCAPE && isMarkAt(bytes, close)) return close - 1;
    let open = close - 1;
    while (open >= from && bytes[open]! >= 0x30 && bytes[open]! <= 0x39) open--;
    const hasDigits = open < close - 1 || close === bytes.length;
    if (open >= from && hasDigits && bytes[open] === OPEN && bytes[open - 1] !== ESCAPE) {
      return open;
    }
  }
  return -1;
}

function isMarkAt(bytes: Uint8Array, close: number): boolean {
  return bytes[close + 1] === 0x37 && decode(bytes.subarray(close, close + 6)) === "]7771;";
}
