import { TextLineStream } from "@std/streams/text-line-stream";
import { encode } from "../../lib/system/text.ts";
import { check } from "./rig.ts";

export interface ToolResult {
  content: { text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
}

/** The least that talks MCP over stdio, so that the server's time is what gets measured. */
export class McpClient {
  readonly #server: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #lines: ReadableStreamDefaultReader<string>;
  #id = 0;

  private constructor([program, ...args]: string[], cwd: string) {
    this.#server = new Deno.Command(program!, {
      args,
      cwd,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    })
      .spawn();
    this.#input = this.#server.stdin.getWriter();
    this.#lines = this.#server.stdout.pipeThrough(new TextDecoderStream())
      .pipeThrough(new TextLineStream()).getReader();
  }

  static async start(command: string[], cwd: string): Promise<McpClient> {
    const client = new McpClient(command, cwd);
    const clientInfo = { name: "bench", version: "1" };
    await client.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo,
    });
    await client.#send({ method: "notifications/initialized" });
    return client;
  }

  async call(name: string, args: Record<string, unknown>): Promise<ToolResult> {
    const result = await this.#request("tools/call", { name, arguments: args }) as ToolResult;
    check(!result.isError, `${name}: ${result.content[0]?.text}`);
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.kill();
    await Promise.allSettled([this.#input.close(), this.#lines.cancel(), this.#server.status]);
  }

  #send(message: object): Promise<void> {
    return this.#input.write(encode(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n"));
  }

  async #request(method: string, params: object): Promise<unknown> {
    const id = ++this.#id;
    await this.#send({ id, method, params });
    while (true) {
      const message = JSON.parse((await this.#lines.read()).value!);
      if (message.id !== id) continue;
      check(!message.error, JSON.stringify(message.error));
      return message.result;
    }
  }
}
