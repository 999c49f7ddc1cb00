import { hasProc, processInfo, readProc } from "../../system/processes.ts";

/** How much some threads had run. While that stays the same, so does all that is known of them. */
export class Pulse {
  readonly #counts: Map<string, string | undefined>;

  /** @param tasks Threads, each as `PID/task/TID`, or without /proc, pids. */
  constructor(tasks: string[]) {
    this.#counts = new Map(tasks.map((task) => [task, countOf(task)]));
  }

  /** Whether these threads have surely not run since. `undefined` where the kernel doesn't count. */
  isStill(tasks = [...this.#counts.keys()]): boolean | undefined {
    if (tasks.length === 0 || tasks.some((task) => !this.#counts.get(task))) return undefined;
    const isSame = tasks.every((task) => countOf(task) === this.#counts.get(task));
    // `ps` counts too coarsely to show a short run.
    return isSame && !hasProc() ? undefined : isSame;
  }

  /** Whether it is of the same threads as an earlier one, and that one alone ran in between. */
  differsOnlyIn(runner: string, earlier: Pulse): boolean {
    return this.#counts.size === earlier.#counts.size &&
      [...this.#counts].every(([task, count]) => {
        const before = earlier.#counts.get(task);
        return count && before && (count !== before) === (task === runner);
      });
  }

  /** Whether it is of the same threads as an earlier one, and none of them ran in between. */
  repeats(earlier: Pulse): boolean {
    return this.#counts.size === earlier.#counts.size &&
      [...this.#counts].every(([task, count]) => count && count === earlier.#counts.get(task));
  }
}

function countOf(task: string): string | undefined {
  if (!hasProc()) return processInfo(task)?.cpuMs.toString();
  const count = readProc(`${task}/schedstat`);
  return count?.startsWith("0 0 0") ? undefined : count;
}
