import { attempt } from "../system/files.ts";
import {
  allProcesses,
  environmentOf,
  signalProcess,
  withDescendants,
} from "../system/processes.ts";
import { callersEnvironment } from "../system/self.ts";
import { randomId } from "../system/text.ts";
import { abortable } from "../system/time.ts";

/** Runs a command with `sh`, and says whether it exited 0. On abort, all that it started is killed. */
export async function probe(command: string, signal: AbortSignal): Promise<boolean> {
  const id = randomId(12);
  const child = new Deno.Command("/bin/sh", {
    args: ["-c", 'eval "$PAIRMUX_PROBE"'],
    env: { ...callersEnvironment(), PAIRMUX_PROBE: command, PAIRMUX_PROBE_ID: id },
    clearEnv: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
  try {
    return (await abortable(child.status, signal)).success;
  } catch (error) {
    // Stopped first, so that it starts nothing more while its family is being found.
    attempt(() => child.kill("SIGSTOP"));
    const family = withDescendants(
      allProcesses(),
      ({ pid }) => environmentOf(pid).includes(`PAIRMUX_PROBE_ID=${id}`),
    );
    for (const process of family) signalProcess(process, "SIGKILL");
    attempt(() => child.kill("SIGKILL"));
    await child.status;
    throw error;
  }
}
