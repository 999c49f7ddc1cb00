import { attempt } from "./files.ts";
import { concat, decode } from "./text.ts";
import { abortable } from "./time.ts";

export interface Finished {
  success: boolean;
  stdout: string;
  stderr: string;
}

/**
 * Runs a helper program to its end. On abort it is killed and its pipes are closed at once, even
 * if another process (a stopped tmux server) still holds them.
 */
export async function runProgram(
  [program, ...args]: string[],
  { signal, env }: { signal: AbortSignal; env?: Record<string, string> },
): Promise<Finished> {
  signal.throwIfAborted();
  const child = new Deno.Command(program!, {
    args,
    cwd: "/",
    env,
    clearEnv: env !== undefined,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const readers = [child.stdout.getReader(), child.stderr.getReader()] as const;
  try {
    const [{ success }, stdout, stderr] = await abortable(
      Promise.all([child.status, readText(readers[0]), readText(readers[1])]),
      signal,
    );
    return { success, stdout, stderr };
  } catch (error) {
    attempt(() => child.kill("SIGKILL"));
    await Promise.allSettled([child.status, ...readers.map((reader) => reader.cancel())]);
    throw error;
  }
}

async function readText(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
  }
  return decode(concat(chunks));
}
