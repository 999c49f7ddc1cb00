import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assertEquals } from "@std/assert";

/** Starts `mcp serve` in a sandbox, under the official client. */
export async function connect(box, { flags = [], cwd = box.work, ...options } = {}) {
  const transport = new StdioClientTransport({
    command: box.bin,
    args: [...flags, "mcp", "serve"],
    env: box.env,
    cwd,
  });
  const client = new Client({ name: "test", version: "0" }, options);
  await client.connect(transport);
  const result = (tool, input = {}, options = {}) =>
    client.callTool({ name: `pairmux_${tool}`, arguments: input }, options);
  const call = async (...args) => {
    const { structuredContent: reply, isError = false } = await result(...args);
    assertEquals(isError, !reply.ok);
    return reply;
  };
  return {
    client,
    pid: transport.pid,
    result,
    /** Calls a tool, and returns its reply. */
    call,
    /** Makes the call that a hint spells. */
    follow: (hint) => call(...parseHint(hint)),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export function parseHint(hint) {
  const [, tool, input] = /^pairmux_(\w+) (\{.*\})$/.exec(hint);
  return [tool, JSON.parse(input)];
}
