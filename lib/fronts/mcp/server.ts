import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { nearest } from "../../commands/flags/nearest.ts";
import { abortable, sleep, within } from "../../system/time.ts";
import { VERSION } from "../../system/version.ts";
import type { Home } from "../../client/connect/home.ts";
import { callTool } from "./call.ts";
import { listTools } from "./listing.ts";
import type { ReportProgress } from "./progress.ts";
import { TOOLS } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

const INSTRUCTIONS = "Lasting terminals. Start with pairmux_run and create: true. Never sleep or " +
  "poll: read status, and follow next, whose entries are a tool's name and its arguments. A " +
  "timeout kills nothing. For a secret prompt, show the user for_human, then wait with human: true. " +
  "Start a watcher with settled: true, and after each edit wait with settled: true.";

/** Once the input has ended, calls get this long to finish, and as long again to clean up. */
const GRACE_MS = 700;

export interface ServeOptions {
  findHome(): Home;
  /** Writes to the client, and ends the process if it has gone. */
  write(text: string): void;
  warn(text: string): void;
}

/** Serves the tools until standard input ends. */
export async function serve({ findHome, write, warn }: ServeOptions): Promise<void> {
  const calls = new Set<Promise<unknown>>();
  const settle = (): Promise<unknown> =>
    within(GRACE_MS, async (signal) => {
      // Timers let the SDK dispatch what it has read, and then send what was answered.
      await sleep(0);
      await abortable(Promise.all(calls), signal);
      await sleep(0);
    });

  const transport = new StdioTransport(write);
  const connection = serveStdio(() => toolServer(findHome, calls), {
    transport,
    onerror: ({ message }) => warn(`pairmux: ${message.slice(0, 500)}\n`),
  });
  await transport.inputEnded;
  await settle();
  await connection.close();
  await settle();
}

/** The SDK's low-level server, as the records already give schemas and check arguments. */
function toolServer(findHome: () => Home, calls: Set<Promise<unknown>>): Server {
  const server = new Server(
    { name: "pairmux", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: listTools() }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const tool = TOOLS.get(params.name);
    if (!tool) throw noSuchTool(params.name);
    const progressToken = _meta?.progressToken;
    const report: ReportProgress | undefined = progressToken === undefined
      ? undefined
      : (facts) =>
        notify({ method: "notifications/progress", params: { progressToken, ...facts } })
          .catch(() => {});
    const call = callTool(tool, { input: params.arguments ?? {}, findHome, signal, report });
    calls.add(call);
    return call.finally(() => calls.delete(call));
  });
  return server;
}

function noSuchTool(name: string): ProtocolError {
  const like = nearest(name, [...TOOLS.keys()]);
  return new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `no tool "${name.slice(0, 80)}"${like ? `; did you mean ${like}?` : ""}`,
  );
}
