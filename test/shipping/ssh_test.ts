import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { assertFields, test } from "../support/sandbox.ts";
import { canLogIn, SSH_PROGRAMS, startSshd } from "../support/sshd.ts";

const OPTIONS = { needs: SSH_PROGRAMS, ignore: !canLogIn() };

/** A host on which pairmux is installed, and the command that logs in to it. */
async function host(box) {
  const settings = { ...box.env, PATH: `${dirname(box.bin)}:${box.env.PATH}` };
  const variables = Object.entries(settings).map(([name, value]) => `${name}='${value}'`).join(" ");
  const login = box.write("login", `exec env ${variables} sh -c "$SSH_ORIGINAL_COMMAND"`);
  return (await startSshd(box, { shell: `sh ${login}` })).args;
}

test("a terminal on another host lasts from one ssh call to the next", async (box) => {
  const ssh = await host(box);
  const remote = (line, input) => box.exec([...ssh, line], { input });
  const first = await remote("pairmux --json run t - --create", "cd /; kept='a  b'");
  assertFields(JSON.parse(first.stdout), { status: "done", exit_code: 0 });
  const second = await remote("pairmux run t - --raw --check", 'echo "$kept $PWD"; (exit 3)');
  assertEquals(second, { code: 3, stdout: "a  b /\n", stderr: "" });
}, OPTIONS);

test("an MCP client drives another host's terminals over ssh", async (box) => {
  const [command, ...args] = await host(box);
  for (const [input, output] of [["kept=1; echo set", "set"], ["echo $kept", "1"]]) {
    const client = new Client({ name: "test", version: "0" });
    const server = { command, args: [...args, "pairmux", "mcp", "serve"], env: box.env };
    await client.connect(new StdioClientTransport(server));
    const { structuredContent } = await client
      .callTool({ name: "pairmux_run", arguments: { terminal: "t", command: input, create: true } })
      .finally(() => client.close());
    assertFields(structuredContent, { exit_code: 0, output });
  }
}, OPTIONS);
