import { fromFileUrl } from "@std/path/from-file-url";
import { TextLineStream } from "@std/streams/text-line-stream";
import { attempt } from "../../lib/system/files.ts";
import { encode } from "../../lib/system/text.ts";
import type { Outcome } from "./client.ts";
import type { Job } from "./jobs.ts";

const here = (path: string): string => fromFileUrl(import.meta.resolve(path));

/** One client process, from the outside. */
export class Worker {
  /** It has a job in hand, so killing it interrupts a call. */
  busy = false;
  killed = false;
  readonly #process = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "-q", "--config", here("../../deno.json"), here("./client.ts")],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  readonly #input = this.#process.stdin.getWriter();
  readonly #output = this.#process.stdout.pipeThrough(new TextDecoderStream())
    .pipeThrough(new TextLineStream()).getReader();
  readonly #greeting = this.#output.read();

  /** Gives `undefined` if the process is killed first. */
  async perform(job: Job): Promise<Outcome | undefined> {
    if ((await this.#greeting).done && !this.killed) return { error: "the client did not start" };
    await this.#input.write(encode(JSON.stringify(job) + "\n")).catch(() => {});
    this.busy = !this.killed;
    const { value = "" } = await this.#output.read();
    this.busy = false;
    return attempt(() => JSON.parse(value)) ??
      (this.killed ? undefined : { error: "the client crashed" });
  }

  kill(): void {
    this.killed = true;
    this.busy = false;
    attempt(() => this.#process.kill("SIGKILL"));
  }

  async close(): Promise<void> {
    this.kill();
    await Promise.allSettled([this.#process.status, this.#input.close(), this.#output.cancel()]);
  }
}
