import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { parseDuration } from "../../../lib/commands/flags/quantities.ts";
import { connect } from "../../support/mcp.ts";
import { assertFields, exists, test } from "../../support/sandbox.ts";

test("the list of tools is under 8 kB, with every default deadline under a minute", async (box) => {
  await using mcp = await connect(box);
  const list = await mcp.client.listTools();
  const bytes = new TextEncoder().encode(JSON.stringify(list)).length;
  assert(bytes < 8000, `${bytes} bytes`);
  assertEquals(
    list.tools.map(({ name }) => name.replace("pairmux_", "")).join(" "),
    "new run wait peek send log ls kill resize note signal prune",
  );
  const deadlines = list.tools.flatMap(({ inputSchema }) => inputSchema.properties.timeout ?? []);
  assertEquals(deadlines.length, 4);
  for (const { default: preset } of deadlines) assert(parseDuration(preset) < 60_000);
  assertEquals(list.tools[1].inputSchema.required, ["terminal", "command"]);
});

test("a tool that says it only reads has no way to run or write anything", async (box) => {
  await using mcp = await connect(box);
  const { tools } = await mcp.client.listTools();
  const named = (holds) => tools.filter(holds).map(({ name }) => name.replace("pairmux_", ""));
  assertEquals(named(({ annotations }) => annotations.readOnlyHint), ["peek", "log", "ls"]);
  assertEquals(named(({ annotations }) => annotations.destructiveHint === false), [
    "resize",
    "note",
  ]);
  const terminal = "t";
  await mcp.call("new", { terminal });
  await mcp.call("note", { terminal, message: "unread" });
  assertFields((await mcp.call("peek", { terminal, svg: "a.svg" })).error, { code: "E_BAD_ARGS" });
  assert(!exists(`${box.work}/a.svg`));
  for (const tool of ["peek", "log"]) await mcp.call(tool, { terminal });
  await mcp.call("ls");
  assertFields(await mcp.call("wait", { terminal, note: true }), { notes: ["unread"] });
});

test("a bad argument is a tool error that names it, and the server lives on", async (box) => {
  await using mcp = await connect(box);
  const terminal = "t", command = "touch ran";
  await mcp.call("new", { terminal });
  for (
    const [tool, input, message] of [
      ["run", { terminal }, /needs command/],
      ["run", { command }, /needs terminal/],
      ["run", { terminal, command: 5 }, /bad command/],
      ["run", { terminal, command: ["ls"] }, /bad command/],
      ["run", { terminal, command: "x".repeat(16 * 1024 * 1024 + 1) }, /bad command.*16 MiB/],
      ["run", { terminal: "a b", command }, /bad terminal/],
      ["run", { terminal: {}, command }, /bad terminal/],
      ["run", { terminal, command, timeout: 5 }, /bad timeout.*5s or 5ms/],
      ["run", { terminal, command, timout: "5s" }, /timout; did you mean timeout/],
      ["run", { terminal, command, max_bytes: "lots" }, /bad max_bytes/],
      ["run", { terminal, command, create: "maybe" }, /bad create/],
      ["run", { terminal, command, pattern: "(" }, /pattern/],
      ["run", { terminal, command, constructor: 1 }, /no constructor/],
      ["wait", { terminal: [terminal, 7.5, "a b"] }, /bad terminal /],
      ["wait", { terminal, since: "--then" }, /bad since "--then"/],
      ["send", { terminal, key: ["Enter", "Nope"] }, /bad key "Nope"/],
      ["log", { terminal, grep: "(" }, /grep|pattern/],
      ["log", { terminal, tail: -1 }, /bad tail/],
      ["log", { terminal, follow: true }, /no follow/],
      ["log", { terminal, context: 2 }, /^context and max need grep/],
      ["new", { name: "a", terminal: "b" }, /name is given twice/],
      ["new", { env: { A: {} } }, /bad env/],
    ]
  ) {
    const { isError, structuredContent: { error }, content } = await mcp.result(tool, input);
    assertFields({ isError, ...error }, { isError: true, code: "E_BAD_ARGS" });
    assertMatch(error.message, message);
    assert(content[0].text.includes(error.message));
  }
  await assertRejects(() => mcp.call("rnu"), Error, "did you mean pairmux_run");
  assertFields(await mcp.call("run", { terminal, command: "ls" }), {
    exit_code: 0,
    output: undefined,
  });
});

test("arguments are taken in the forms that a model may give them", async (box) => {
  await using mcp = await connect(box);
  const { call } = mcp;
  await call("new", { terminal: "A", env: { ONE: 1, TWO: "2=二" }, noRc: "true", cwd: null });
  await call("run", { terminal: "b", command: "true", create: true, env: "ONE=uno" });
  assertFields(await call("run", { terminal: "a", command: "echo $ONE $TWO" }), {
    output: "1 2=二",
  });
  assertFields(
    await call("run", { terminal: "b", command: "seq 9; echo $ONE", head: "0", tail: 1 }),
    {
      output: "uno",
    },
  );
  assertFields(await call("log", { terminal: "a", cmd: "last" }), { output: "1 2=二" });
  for (const terminal of ["a,b", ["a", "b"]]) {
    assertEquals((await call("wait", { terminal, done: true, all: true })).results.length, 2);
  }
  const both = await call("wait", { terminal: ["a", "b"], pattern: ["x", "y"], timeout: "1ms" });
  assertFields(await mcp.follow(both.next[0]), { status: "timeout" });

  await call("new", { name: "cat", cmd: "cat" });
  for (const key of ["Enter", ["Space", "Enter"]]) {
    const reply = await call("send", { terminal: "cat", text: "word", key, pattern: "word" });
    assertFields(reply, { status: "pattern-found" });
  }
  assertFields(await call("resize", { terminal: "a", size: "80x24" }), { status: "ok" });
  await call("signal", { channel: "go" });
  assertFields(await call("wait", { channel: "go" }), { status: "signalled" });
  assertEquals((await call("kill", { terminal: ["a", "b"] })).terminals.length, 2);
  assertEquals((await call("prune")).terminals.length, 2);
});

test("a secret prompt is handed to a person", async (box) => {
  await using mcp = await connect(box);
  const { structuredContent: reply, content } = await mcp.result("run", {
    terminal: "t",
    command: "read -s -p 'Password: '",
    create: true,
  });
  assertEquals(reply.next, ['pairmux_wait {"terminal":"t","human":true}']);
  assertMatch(reply.for_human, / attach t@work-\w+$/);
  assert(content[0].text.includes(reply.for_human));
});

test("the schemas allow the forms that models send, and a client's own argument is ignored", async (box) => {
  await using mcp = await connect(box);
  const { tools } = await mcp.client.listTools();
  const typesOf = (schema) => (schema.anyOf ?? [schema]).map(({ type }) => type);
  const expected = {
    pattern: ["string", "array"],
    key: ["string", "array"],
    env: ["string", "array", "object"],
    port: ["integer", "string"],
    max_bytes: ["integer", "string"],
    idle: ["integer", "string"],
    quiet: ["integer", "string"],
  };
  for (const { inputSchema } of tools) {
    for (const [name, schema] of Object.entries(inputSchema.properties)) {
      assert(typesOf(schema).every((type) => typeof type === "string"), name);
      if (name in expected) assertEquals(typesOf(schema), expected[name]);
    }
  }
  assertFields(await mcp.call("ls", { wait_for_previous: true }), { status: "ok" });
});

test("the text form has each fact that a next step needs", async (box) => {
  await using mcp = await connect(box);
  const text = async (...call) => (await mcp.result(...call)).content[0].text;
  const terminal = "t", command = "echo two; sleep 600";
  await mcp.call("new", { terminal });
  assertMatch(
    await text("run", { terminal, command, pattern: ["one", "tw."] }),
    /^matched: tw\.$/m,
  );
  assertMatch(await text("peek", { terminal }), /^cmd: 1\ncursor: \S+$/m);
  assertMatch(await text("run", { terminal, command }), /^error E_BUSY: .*\nhint: pairmux_wait /s);
  await mcp.call("kill", { terminal });
  assertMatch(await text("prune", { dry_run: true }), /"dry_run":true/);
});

test("the steps of input are typed in order, and a bad one types nothing", async (box) => {
  await using mcp = await connect(box);
  const terminal = "t";
  await mcp.call("run", { terminal, command: "read -p '> ' x; echo got $x", create: true });
  for (
    const [input, message] of [
      [{ input: [{ text: "x" }, { key: "Entr" }] }, /bad key "Entr"/],
      [{ input: [{ key: "Tab", text: "x" }] }, /each step has one of/],
      [{ input: [{ txet: "x" }] }, /each step has one of/],
      [{ input: [null] }, /each step has one of/],
      [{ input: ["x"] }, /list of steps/],
      [{ input: [] }, /nothing to send/],
      [{ input: [{ text: "x" }], text: "x" }, /as its steps/],
      [{ text: ["x", "x"] }, /go in input/],
    ]
  ) assertMatch((await mcp.call("send", { terminal, ...input })).error.message, message);
  const input = [{ text: "ab" }, { key: "BSpace" }, { text: "c" }];
  const reply = await mcp.call("send", { terminal, input, enter: true, done: true });
  assertMatch(reply.output, /^got ac$/m);
});
