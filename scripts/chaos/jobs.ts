/** Commands whose output and exit code are known beforehand, and how a result is judged. */
import type { Reply } from "../../lib/mod.ts";

export interface Job {
  id: number;
  /** The root of the work tree that the job is run from. */
  project: string;
  terminal: string;
  lines: number;
  code: number;
  /** Seconds to pause half-way through the output. */
  pause: number;
}

/** A program, so that the same line runs in every shell. It signs its project's `ran` file. */
export const JOB_SCRIPT = `echo "$1" >>ran
i=1
while [ "$i" -le "$2" ]; do
  echo "job $1 line $i"
  [ "$4" = 0 ] || [ "$i" != $((($2 + 1) / 2)) ] || sleep "$4"
  i=$((i + 1))
done
exit "$3"
`;

/** Numbers from 0 up to a bound, by a linear congruential generator. */
export function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(state / 2 ** 32 * below);
  };
}

export function makeJob(
  id: number,
  terminals: Pick<Job, "project" | "terminal">[],
  pick: (below: number) => number,
): Job {
  const one = <T>(choices: T[]): T => choices[pick(choices.length)]!;
  return {
    id,
    ...one(terminals),
    lines: pick(one([2, 5, 5, 30, 150, 1500])),
    code: one([0, 0, 1 + pick(125)]),
    pause: one([0, 0, 0, 0, 0, 0.02]),
  };
}

export function commandOf({ id, lines, code, pause }: Job): string {
  return `sh job ${id} ${lines} ${code} ${pause}`;
}

export type Verdict = "exact" | "reported gap" | "unreported gap" | "wrong result";

/** A reported gap excuses missing output. It never excuses a wrong code or another job's output. */
export function judge(job: Job, { exit_code, output = "", lost }: Reply): Verdict {
  const expected = Array.from({ length: job.lines }, (_, at) => `job ${job.id} line ${at + 1}`);
  if (exit_code !== job.code) return "wrong result";
  if (output === expected.join("\n")) return "exact";
  let reached = 0;
  for (const [, id, line] of output.matchAll(/^job (\d+) line (\d+)$/gm)) {
    if (Number(id) !== job.id || Number(line) <= reached) return "wrong result";
    reached = Number(line);
  }
  if (lost) return "reported gap";
  return output.length < expected.join("\n").length ? "unreported gap" : "wrong result";
}
