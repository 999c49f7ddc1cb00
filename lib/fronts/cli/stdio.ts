import { badArgs, messageOf, type PairmuxError } from "../../system/errors.ts";
import { attempt, writeAll } from "../../system/files.ts";
import { KIB, MAX_INPUT_BYTES } from "../../system/limits.ts";
import { concat, encode } from "../../system/text.ts";

type Stream = { writeSync(bytes: Uint8Array): number };

let exitCode = 0;

/** Settles the exit code before the reply is printed, and returns it. */
export function willExit(code: number): number {
  return exitCode = code;
}

/**
 * Writes all of it, however slow the reader. If the reader has gone, the process ends quietly,
 * with the code that it would have had.
 */
export function print(data: string | Uint8Array, stream: Stream = Deno.stdout): void {
  try {
    writeAll(stream, typeof data === "string" ? encode(data) : data);
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) Deno.exit(exitCode);
    // Whatever the call was to do has been done, and there is nowhere left to put its reply.
    const message = `pairmux: the call went through, but its reply cannot be written: ${
      messageOf(error)
    }\n`;
    attempt(() => writeAll(Deno.stderr, encode(message)));
    Deno.exit(exitCode || 1);
  }
}

export function printError(text: string): void {
  print(text, Deno.stderr);
}

export function usesColour(stream: { isTerminal(): boolean }): boolean {
  return stream.isTerminal() && !Deno.env.get("NO_COLOR") && Deno.env.get("TERM") !== "dumb";
}

/** Reads standard input as text, without a BOM. */
export async function readInput(): Promise<string> {
  const chunks: Uint8Array[] = [];
  const buffer = new Uint8Array(256 * KIB);
  const read = (): Promise<number | null> =>
    Deno.stdin.read(buffer).catch((error) => {
      throw badInput(`cannot read standard input: ${messageOf(error)}`);
    });
  for (let total = 0, count; (count = await read()) !== null;) {
    if ((total += count) > MAX_INPUT_BYTES) {
      throw badInput("standard input is over the limit of 16 MiB");
    }
    chunks.push(buffer.slice(0, count));
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(concat(chunks));
  } catch {
    throw badInput("standard input is not UTF-8 text");
  }
}

function badInput(reason: string): PairmuxError {
  return badArgs(reason).with({ delivery: "not-delivered" });
}
