import { passableEnvironment } from "../../system/environment.ts";
import { randomId } from "../../system/text.ts";
import { abortable } from "../../system/time.ts";
import wrapper from "./probe.sh" with { type: "text" };

/**
 * Runs a command with `sh`, and gives its exit code. On abort, or if this process dies, all that
 * it started is killed.
 */
export async function probe(command: string, signal: AbortSignal): Promise<number> {
  const child = new Deno.Command("/bin/sh", {
    args: ["-c", wrapper, "pairmux-probe", randomId(12)],
    env: { ...passableEnvironment(), PAIRMUX_PROBE: command },
    clearEnv: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  try {
    return (await abortable(child.status, signal)).code;
  } finally {
    await child.stdin.close();
    await child.status;
  }
}
