/** What the commands that take over a person's screen share. */
import { badArgs, type Call } from "../../system/errors.ts";

const ENDINGS = { SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 } as const;

/** Refuses to go on without a keyboard and a screen. `instead` does the job without them. */
export function requireTty(command: string, instead: Call): void {
  if (Deno.stdin.isTerminal() && Deno.stdout.isTerminal()) return;
  throw badArgs(
    `${command} is for a person at a terminal, and standard input or output is not a tty`,
    instead,
  );
}

/** Does work that must tidy up if the process is told to end, and gives the exit code. */
export async function untilSignalled(
  work: (signal: AbortSignal) => Promise<void>,
): Promise<number> {
  const told = new AbortController();
  for (const [name, code] of Object.entries(ENDINGS)) {
    Deno.addSignalListener(name as Deno.Signal, () => told.abort(code));
  }
  try {
    await work(told.signal);
  } catch (error) {
    if (!told.signal.aborted) throw error;
  }
  return told.signal.reason ?? 0;
}
