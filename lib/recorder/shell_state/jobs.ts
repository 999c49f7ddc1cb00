import { isPidBetween } from "../../system/processes.ts";
import { squeeze } from "./echo.ts";

/** What the kernel can say of the shell's children. */
export interface JobProbe {
  /** The pid that was given out last. */
  newestPid(): number | undefined;
  /** The foreground job's process group, unless that is the shell's own. */
  foregroundJob(): number | undefined;
  /** Where a process is, if it is the shell's child. */
  childAt(pid: number): "foreground" | "background" | undefined;
  isAlive(pid: number): boolean;
  readonly shellHasExited: boolean;
}

/** How shells list a job that has not ended, in lower case. */
export const IS_LIVE = /^(running|stopped|suspended|continued)/;

/** What bash's listing has besides a job's text: its state, each process's pid and a last `&`. */
const AROUND_LISTED_TEXT =
  /^\[\d+\][-+ ]+\d+ .*? {2,}|\n +\d+ (?:[^|\n]* )?(?=\| )| &(?= {2}\(wd: |\s*$)/g;
const DIRECTORY = / {2}\(wd: .*\)\s*$/;

function textOf(job: string): string {
  return squeeze(job.replace(DIRECTORY, ""));
}

/** The shell's background jobs, as its marks and the kernel tell of them. */
export class Jobs {
  /** The last pid of each job whose end the shell has yet to report, by job number. */
  readonly #pids = new Map<number, number>();
  /** The text of each of those that a listing has had, by that pid. */
  #texts = new Map<number, string>();
  /** Those that had ended by the last prompt. After `wait` or `disown`, no news of them may come. */
  #overdue: [number: number, pid: number][] = [];
  #named = new Set<number>();
  /** No job that starts from now on has this pid, or one that was given out before it. */
  #floor = 0;
  #seenInFront: number | undefined;
  #newest: { pid: number | undefined; at: number } | undefined;

  constructor(readonly probe: JobProbe) {}

  /** Called as the shell comes to its prompt, with the pid that was given out last. */
  expectNew(newestPid: number | undefined): void {
    this.#floor = newestPid ?? 0;
    this.#named.clear();
    // bash can miss an end until it next waits for a child, and tells of it then.
    const isReaped = (pid: number): boolean => !this.probe.isAlive(pid) && !this.probe.childAt(pid);
    this.#overdue = [...this.#pids].filter(([, pid]) => isReaped(pid));
  }

  /** Called as our command starts. The hooks have just had the shell give all the news that it will. */
  forgetOverdue(): void {
    for (const [number, pid] of this.#overdue.splice(0)) {
      if (this.#pids.get(number) === pid) this.#pids.delete(number);
    }
  }

  /**
   * Judges a pid that is claimed for a new job. It is `gone` if it was new, and is no more, and
   * `doubtful` if a second look may refute it.
   */
  checkNew(pid: number): "confirmed" | "refuted" | "doubtful" | "gone" | "unknown" {
    const newest = this.#newestPid(pid);
    const floor = this.#floor;
    const isNew = newest === undefined ? pid !== floor : isPidBetween(pid, [floor, newest]);
    if (!isNew) return "refuted";
    const child = this.probe.childAt(pid);
    if (this.#named.has(pid) || child === "background") return "confirmed";
    // Under a DEBUG trap, bash hands the tty for a moment to a pipeline that it starts behind.
    if (child === "foreground") return "unknown";
    // The shell starts nothing while it waits for a job in the foreground.
    const front = this.probe.foregroundJob() ?? Infinity;
    const waitsInFront = floor < front && front <= pid && this.probe.isAlive(front);
    const isAlive = this.probe.isAlive(pid);
    if (!isAlive && !waitsInFront) return newest === undefined ? "unknown" : "gone";
    // A shell that has exited has no children, and only its last mark can tell.
    if (this.probe.shellHasExited) return "unknown";
    if (isAlive || front === this.#seenInFront) return "refuted";
    // One look may have caught such a pipeline as it ended.
    this.#seenInFront = front;
    return "doubtful";
  }

  onStarted(number: number, pid: number): void {
    this.#pids.set(number, this.#floor = pid);
  }

  /** The pid of a job that has ended, and that the shell has yet to report. */
  endedPid(number: number): number | undefined {
    const pid = this.#pids.get(number);
    return pid === undefined || this.probe.isAlive(pid) ? undefined : pid;
  }

  /** Whether a line of news could be about this job, going by the text that it was listed with. */
  couldBeNewsOf(pid: number, news: string): boolean {
    return textOf(news).endsWith(this.#texts.get(pid) ?? "");
  }

  onEndReported(number: number): void {
    this.#pids.delete(number);
  }

  /** Takes a `jobs` mark, and returns its lines about jobs that have failed. */
  onListing({ latest, listing }: { latest: number; listing: string }): string[] {
    this.#named = new Set([latest]);
    const unreported = new Set(this.#pids.values());
    this.#texts = new Map([...this.#texts].filter(([pid]) => unreported.has(pid)));
    return listing.split(/^(?=\[\d+\])/m).flatMap((entry) => {
      const rows = [...entry.matchAll(/^(?:\[\d+\])?[-+ ]+(\d+) +(\S*)/gm)];
      const pids = rows.map(([, pid]) => Number(pid));
      const states = rows.map(([, , state]) => state!.toLowerCase());
      for (const pid of pids) this.#named.add(pid);
      const number = parseInt(entry.slice(1));
      if (
        states.some((state) => IS_LIVE.test(state)) || pids.some((pid) => this.probe.isAlive(pid))
      ) {
        this.#pids.set(number, pids.at(-1)!);
        this.#texts.set(pids.at(-1)!, textOf(entry.replace(AROUND_LISTED_TEXT, "")));
        return [];
      }
      this.#pids.delete(number);
      const hasFailed = states.some((state) => state !== "done" && state !== "|");
      return hasFailed ? entry.trimEnd().split("\n") : [];
    });
  }

  /** Asked anew only for a pid that may be newer, so that a flood of look-alikes costs no reads. */
  #newestPid(claimed: number): number | undefined {
    const known = this.#newest;
    const isNear = known?.pid !== undefined && claimed > known.pid && claimed < known.pid + 100;
    if (known?.at !== Date.now() || isNear) {
      this.#newest = { pid: this.probe.newestPid(), at: Date.now() };
    }
    return this.#newest!.pid;
  }
}
