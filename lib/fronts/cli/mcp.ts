import { type ArgsOf, type CommandRecord, usageError } from "../../commands/flags/record.ts";
import type { Context } from "../../client/reply/context.ts";
import { Home } from "../../client/connect/home.ts";
import { IdleWires } from "../../client/connect/idle_wires.ts";
import { print, printError } from "./stdio.ts";

export const record = {
  name: "mcp",
  summary: "Serve the commands as MCP tools, on standard input and output",
  details: "The one action is serve. An MCP client starts it, and it exits when its input " +
    "closes. Terminals outlive it, and are the same ones that the command line sees. Its " +
    "project is where it was started. If that is HOME or /, each terminal's cwd decides.",
  operands: ["action"],
  required: 1,
  flags: [],
  statuses: [],
  examples: ["mcp serve", "--socket review mcp serve"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function perform({ action }: Args, context: Context): Promise<number> {
  if (action !== "serve") throw usageError(record, "the one action of mcp is serve");
  const { serve } = await import("../mcp/server.ts");
  const kept = { adopted: new Set<string>(), idleWires: new IdleWires() };
  // Found anew for each call: a state dir can be unusable now, and made or mended later.
  const findHome = (): Home => new Home({ socket: context.home.socket, ...kept });
  await serve({ findHome, write: print, warn: printError });
  return 0;
}
