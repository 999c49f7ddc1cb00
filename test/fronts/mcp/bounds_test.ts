import { assert, assertEquals } from "@std/assert";
import { withBoundedList } from "../../../lib/fronts/mcp/bounds.ts";
import { connect } from "../../support/mcp.ts";
import { assertFields, test } from "../../support/sandbox.ts";

const KIB = 1024;
const terminal = "t";

function sizeOf(value) {
  return new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value)).length;
}

/** Calls a tool, and checks that neither form of its result is over the bound. */
async function whole(mcp, tool, input = {}) {
  const { structuredContent: reply, content } = await mcp.result(tool, input);
  const size = Math.max(sizeOf(reply), sizeOf(content[0].text));
  assert(size <= 16 * KIB, `${size} bytes from ${tool} ${Object.keys(input)}`);
  return reply;
}

/** Every page of a `log` call. */
async function pages(mcp, input) {
  const replies = [await mcp.call("log", { terminal, ...input })];
  while (replies.at(-1).next) replies.push(await mcp.follow(replies.at(-1).next[0]));
  for (const reply of replies) {
    assert(reply.ok && sizeOf(reply) <= 16 * KIB);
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
    await whole(mcp, tool, { terminal, ...input });
  }
  await whole(mcp, "ls");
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

test("JSON's escapes count, and what they push out is accounted for", async (box) => {
  await using mcp = await connect(box);
  const lines = Array.from({ length: 400 }, (_, index) => `${index} ${'"'.repeat(90)}`);
  box.write("quotes", lines.join("\n") + "\n");
  const { output, truncated } = await whole(mcp, "run", {
    terminal,
    command: "cat quotes",
    create: true,
  });
  const [head, tail] = output.split("\n…\n").map((part) => part.split("\n"));
  assertEquals([head, tail], [lines.slice(0, head.length), lines.slice(-tail.length)]);
  assertEquals(truncated.omitted_lines, 400 - head.length - tail.length);
  assertEquals(truncated.get_full, 'pairmux_log {"terminal":"t","cmd":1}');
  const paged = (await pages(mcp, { cmd: 1 })).map(({ output }) => output);
  assertEquals(paged.join("\n"), lines.join("\n"));
  assert((await whole(mcp, "peek", { terminal, tail: 400 })).output.endsWith(lines.at(-1)));

  // This much is within the bound until it is escaped.
  const command = "head -n 70 quotes; echo 'error: no such crate'; tail -n 70 quotes; false";
  const failed = await whole(mcp, "run", { terminal, command });
  assert(JSON.stringify(failed.cause).includes("error: no such crate"));
  assertEquals(failed.truncated.get_full, 'pairmux_log {"terminal":"t","cmd":2}');
});

test("notes that don't fit are not lost", async (box) => {
  await using mcp = await connect(box);
  await mcp.call("new", { terminal });
  const notes = ["short", ...[..."abc"].map((letter) => letter.repeat(16 * KIB))];
  for (const message of notes) await mcp.call("note", { terminal, message });
  await whole(mcp, "peek", { terminal });
  const reply = await whole(mcp, "run", { terminal, command: "echo hi; false" });
  assertFields(reply, { exit_code: 1, output: "hi" });
  assertEquals(reply.notes.map((note) => note.slice(0, 5)), ["short", "aaaaa", "bbbbb", "ccccc"]);
  const { stdout } = await box.exec(["sh", "-c", reply.truncated.get_full]);
  for (const note of notes) assert(stdout.includes(`note: ${note}\n`));
});

test("the results of several terminals fit together, each with its outcome", async (box) => {
  await using mcp = await connect(box);
  const names = [..."abcdef"];
  await Promise.all(
    names.map((terminal, code) =>
      mcp.call("run", { terminal, command: `seq -f %0100g 900; (exit ${code})`, create: true })
    ),
  );
  const { results } = await whole(mcp, "wait", { terminal: names, done: true, all: true });
  assertEquals(results.map(({ exit_code }) => exit_code), [0, 1, 2, 3, 4, 5]);
  for (const { output, truncated } of results) {
    assert(output.endsWith("0900") && truncated.get_full.startsWith("pairmux_log "));
  }
});

Deno.test("a list of terminals that is too long loses the oldest dead ones, and says so", () => {
  const terminals = Array.from({ length: 2000 }, (_, index) => ({
    name: `t${index}`,
    status: index === 0 ? "idle" : "dead",
    cwd: "/",
    last_activity: new Date(index * 1000).toISOString(),
  }));
  const cut = withBoundedList({ status: "ok", terminals });
  assert(sizeOf(cut) <= 16 * KIB);
  assertFields(cut.truncated, { omitted_lines: 2000 - cut.terminals.length });
  assertEquals(cut.terminals, [terminals[0], ...terminals.slice(1 - cut.terminals.length)]);
});
