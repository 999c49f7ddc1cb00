/** What one step of an interactive program costs, with its whole answer. */
import { quote } from "../../lib/shell/quote.ts";
import { McpClient } from "./mcp_client.ts";
import { check, medians, type Rig, type Row } from "./rig.ts";

const ROUNDS = 300;
/** Each program, what is typed at it, and the target. Node's event loop can't show that it is done. */
const REPLS: [command: string, text: string, atMost?: number][] = [
  ["python3 -q", "6 * 7", 2.5],
  ["sqlite3", "select 6 * 7;", 2.5],
  ["node", "6 * 7"],
];

export async function* steps(rig: Rig): AsyncGenerator<Row> {
  await rig.open("shell");
  await using mcp = await McpClient.start([rig.bin, "mcp", "serve"], rig.dir);
  const run = (): Promise<unknown> =>
    mcp.call("pairmux_run", { terminal: "shell", command: "echo hi" });
  for (const [command, text, atMost] of REPLS) {
    const name = command.split(" ")[0]!;
    const terminal = await rig.open(name);
    await terminal.run(command);
    const step = { text, enter: true, done: true };
    const requireAnswer = (output: unknown): void => check(/^42$/m.test(`${output}`), name);
    const [value, overMcp, inLibrary] = await medians(ROUNDS, [
      run,
      async () => {
        const { structuredContent } = await mcp.call("pairmux_send", { terminal: name, ...step });
        requireAnswer(structuredContent!.output);
      },
      async () => requireAnswer((await terminal.send(step)).output),
    ]);
    const baseline = { name: "MCP `run`", value: value! };
    yield { work: `A step in ${name}, over MCP`, ours: overMcp!, unit: "ms", baseline, atMost };
    yield { work: "The same in the library", ours: inLibrary!, unit: "ms" };
    const [floor, ours] = await rig.time(ROUNDS / 5, [
      rig.emptyDeno,
      `pairmux --json send ${name} --text ${quote(text)} --enter --done`,
    ]);
    const emptyDeno = { name: "empty Deno", value: floor! };
    yield { work: "The same on the CLI", ours: ours!, unit: "ms", baseline: emptyDeno };
  }
}
