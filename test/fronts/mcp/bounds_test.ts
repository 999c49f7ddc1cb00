import { assert, assertEquals } from "@std/assert";
import { withBoundedList } from "../../../lib/fronts/mcp/bounds.ts";
import { connect } from "../../support/mcp.ts";
import { assertFields, test } from "../../support/sandbox.ts";

const KIB = 1024;
const terminal = "t";

function sizeOf(value) {
  return new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value)).length;
}

/** Every page of a `log` call. */
async function pages(mcp, input) {
  const replies = [await mcp.call("log", { terminal, ...input })];
  while (replies.at(-1).next) replies.push(await mcp.follow(replies.at(-1).next[0]));
  for (const reply of replies) {
    assert(reply.ok && sizeOf(reply.output ?? reply.commands) <= 16 * KIB + 1);
  }
  assert(replies.length > 1);
  return replies;
}

test("following next reads all of a large log, once, in bounded pages", async (box) => {
  await using mcp = await connect(box);
  await mcp.call("run", { terminal, command: "seq 100000", create: true });
  await mcp.call("run", { terminal, command: "echo after" });
  const numbers = Array.from({ length: 100000 }, (_, index) => String(index + 1));
  const outputs = async (input) => (await pages(mcp, input)).map(({ output }) => output);
  const assertLines = (parts, lines) => assert(parts.join("\n") === lines.join("\n"));

  assertLines(await outputs({ cmd: 1 }), numbers);
  assertLines(await outputs({ range: "1:end" }), [
    "$ seq 100000",
    ...numbers,
    "$ echo after",
    "after",
  ]);
  assertLines(
    await outputs({ grep: "7" }),
    numbers.filter((line) => line.includes("7")).map((line) => `${Number(line) + 1}:${line}`),
  );
  assertLines((await outputs({ cmd: 1, tail: 50000 })).reverse(), numbers);

  const greedy = await mcp.call("log", { terminal, cmd: 1, max_bytes: "1G" });
  assert(sizeOf(greedy.output) > 255 * KIB && sizeOf(greedy.output) <= 256 * KIB);
  assertEquals(greedy.next.length, 1);
  assertEquals((await pages(mcp, { cmds: true, max: 1 })).map(({ commands }) => commands[0].id), [
    1,
    2,
  ]);
});

test("a giant line is cut in every result, and can be read whole in pages", async (box) => {
  await using mcp = await connect(box);
  const line = "é日x".repeat(150_000);
  box.write("line", line + "\n");
  const command = `cat line # ${"c".repeat(500_000)}`;
  await mcp.call("new", { terminal });
  for (
    const [tool, input] of [
      ["run", { command }],
      ["wait", { done: true }],
      ["wait", { pattern: "日x", since: "start" }],
      ["peek", { tail: 1e6 }],
      ["log", {}],
      ["log", { grep: "日", context: 5 }],
      ["log", { cmds: true }],
      ["log", { head: 1e6, tail: 1e6 }],
      ["run", { command: `${command}\nsleep 600`, pattern: "x$" }],
      ["wait", { pattern: "日x", timeout: "1ms" }],
      ["run", { command: "true" }],
    ]
  ) {
    const size = sizeOf(await mcp.call(tool, { terminal, ...input }));
    assert(size < 80 * KIB, `${size} bytes from ${tool} ${Object.keys(input)}`);
  }
  assert(sizeOf(await mcp.call("ls")) < 16 * KIB);
  assert((await pages(mcp, { cmd: 1 })).map(({ output }) => output).join("") === line);
});

test("the terminals of one wait share the maximum", async (box) => {
  await using mcp = await connect(box);
  for (const terminal of ["a", "b"]) {
    await mcp.call("run", { terminal, command: "seq 100000", create: true });
  }
  const input = { terminal: "a,b", done: true, all: true, tail: 1e6, max_bytes: 1e9 };
  const { results } = await mcp.call("wait", input);
  assertEquals(results.map(({ output }) => Math.ceil(sizeOf(output) / KIB)), [128, 128]);
});

Deno.test("a list of terminals that is too long loses the oldest dead ones, and says so", () => {
  const terminals = Array.from({ length: 2000 }, (_, index) => ({
    name: `t${index}`,
    status: index === 0 ? "idle" : "dead",
    last_activity: new Date(index * 1000).toISOString(),
  }));
  const cut = withBoundedList({ status: "ok", terminals });
  assert(sizeOf(cut.terminals) <= 16 * KIB + 1);
  assertFields(cut.truncated, { omitted_lines: 2000 - cut.terminals.length });
  assertEquals(cut.terminals, [terminals[0], ...terminals.slice(1 - cut.terminals.length)]);
});
