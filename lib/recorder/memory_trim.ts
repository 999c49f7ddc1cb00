import { MIB } from "../system/limits.ts";
import { sleep } from "../system/time.ts";

const QUIET_MS = 5000;
const TRIMMING_MS = 500;
/** Less than this isn't worth the pause. */
const LEAST_GROWTH = 2 * MIB;

/**
 * Returns what to call on output. Once that has stopped, the memory that it took is given back,
 * which neither V8 nor glibc would do for an idle process. Under DENO_USR2_MEMORY_TRIM, which the
 * supervisor sets, Deno has both do it on SIGUSR2.
 */
export function memoryTrimmer(lastOutput: () => number): () => void {
  let trimming: Promise<void> | undefined;
  let trimmedTo = 0;
  const trimOnceQuiet = async (): Promise<void> => {
    for (let wanting; (wanting = lastOutput() + QUIET_MS - Date.now()) > 0;) await sleep(wanting);
    if (Deno.memoryUsage().rss < trimmedTo + LEAST_GROWTH) return;
    // The signal would end a Deno that lacks the feature.
    if (trimmedTo === 0) Deno.addSignalListener("SIGUSR2", () => {});
    Deno.kill(Deno.pid, "SIGUSR2");
    await sleep(TRIMMING_MS);
    trimmedTo = Deno.memoryUsage().rss;
  };
  return () => {
    trimming ??= trimOnceQuiet().catch(() => {}).finally(() => trimming = undefined);
  };
}
