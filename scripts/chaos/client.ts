/** A client process: it runs each job that comes on stdin, and prints the outcome as a line. */
import { TextLineStream } from "@std/streams/text-line-stream";
import { print } from "../../lib/fronts/cli/stdio.ts";
import { find, PairmuxError, type Reply } from "../../lib/mod.ts";
import { messageOf } from "../../lib/system/errors.ts";
import { commandOf, type Job } from "./jobs.ts";

export interface Outcome {
  reply?: Reply;
  error?: string;
}

const TIMEOUT_MS = 30_000;

/** Asks again only when told that nothing was delivered, which is the promise under test. */
async function perform(job: Job): Promise<Outcome> {
  Deno.chdir(job.id % 2 ? job.project : `${job.project}/sub`);
  const terminal = await find(job.terminal);
  while (true) {
    try {
      const options = { timeout: TIMEOUT_MS, tail: 2000, maxBytes: 65_536 };
      return { reply: await terminal.run(commandOf(job), options) };
    } catch (error) {
      if (!isRefusedAsBusy(error)) throw error;
      await terminal.wait({ done: true, timeout: TIMEOUT_MS, tail: 0, head: 0 });
    }
  }
}

/** Any other `E_BUSY`, such as a shell that never took its command, counts as a fault. */
function isRefusedAsBusy(error: unknown): boolean {
  return error instanceof PairmuxError && error.delivery === "not-delivered" &&
    error.reason.includes(" is running command ");
}

print("{}\n");
const lines = Deno.stdin.readable.pipeThrough(new TextDecoderStream())
  .pipeThrough(new TextLineStream());
for await (const line of lines) {
  const outcome = await perform(JSON.parse(line)).catch((error) => ({ error: messageOf(error) }));
  print(JSON.stringify(outcome) + "\n");
}
