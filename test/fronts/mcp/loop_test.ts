import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { connect, parseHint } from "../../support/mcp.ts";
import { assertFields, eventually, exists, test } from "../../support/sandbox.ts";

const COMPILED = Deno.env.get("PAIRMUX_TEST_COMPILED");

/** A command that prints `begun`, and ends once the file `gate` exists. */
const GATED = "echo begun; until [ -e gate ]; do sleep 0.05; done; echo ended";

function testBothBuilds(name, body) {
  test(name, body);
  test(`${name} (compiled)`, (box) => body(Object.assign(box, { bin: COMPILED })), {
    ignore: !COMPILED,
  });
}

function untilBegun(call, terminal = "t") {
  return eventually(async () => (await call("peek", { terminal })).output?.endsWith("\nbegun"));
}

testBothBuilds("the core loop works as tool calls, following its own hints", async (box) => {
  await using mcp = await connect(box);
  const { call, follow } = mcp;
  const terminal = "build";
  assertFields(await call("new", { name: terminal }), {
    status: "created",
    next: ['pairmux_run {"terminal":"build","command":"..."}'],
  });

  const hello = await mcp.result("run", { terminal, command: "echo hello world" });
  assertEquals(
    JSON.stringify({ ...hello.structuredContent, duration_ms: 101 }),
    '{"schema":"pairmux.v1","ok":true,"status":"done","terminal":"build","mode":"hooks",' +
      '"exit_code":0,"duration_ms":101,"output":"hello world"}',
  );
  assertMatch(hello.content[0].text, /^build: done \(exit 0, \S+\)\nhello world$/);

  const running = await call("run", { terminal, command: GATED, timeout: "200ms" });
  assertFields(running, { status: "running", cmd: 2 });
  await untilBegun(call, terminal);
  assertFields(await follow(running.next[0]), { status: "running" });
  assertFields(await follow(running.next[1]), { output: "begun" });
  const late = await call("wait", { terminal, pattern: "^ended", timeout: "50ms" });
  assertFields(late, { status: "timeout" });
  box.write("gate", "");
  assertFields(await follow(running.next[2]), { status: "done", output: "begun\nended" });
  assertFields(await follow(late.next[0]), { status: "pattern-found", output: "ended" });
  assertFields(await call("wait", { terminal, idle: 50 }), { status: "idle", exit_code: 0 });

  const long = await call("run", { terminal, command: "seq 1436; echo FAIL; false" });
  assertFields(long, { ok: true, exit_code: 1 });
  assertEquals((await follow(long.truncated.get_full)).output.split("\n").length, 1437);
  assertFields(await follow(long.next[0]), { output: "1443:FAIL" });

  const asking = await call("run", { terminal, command: "read -p 'Go on? [y/N] ' a; echo got $a" });
  assertFields(asking, { status: "awaiting-input" });
  assertMatch((await follow(asking.next[0])).output, /got y$/);

  assertFields((await call("ls")).terminals[0], { name: terminal, status: "idle" });
  assertFields(await call("kill", { terminal }), { status: "killed" });
  const { error } = await call("run", { terminal, command: "true" });
  assertFields(error, { code: "E_DEAD" });
  assertFields(await follow(error.hint), { status: "created", terminal });
});

testBothBuilds("cancelling a call leaves its command running, so a retry is busy", async (box) => {
  await using mcp = await connect(box);
  const input = { terminal: "t", command: GATED, create: true };
  const controller = new AbortController();
  const cancelled = assertRejects(() => mcp.call("run", input, { signal: controller.signal }));
  await untilBegun(mcp.call);
  controller.abort();
  await cancelled;

  const { error } = await mcp.call("run", input);
  assertFields(error, { code: "E_BUSY" });
  assertEquals(parseHint(error.hint), ["wait", { terminal: "t", done: true }]);
  // A wait that had outlived its cancellation would take this note.
  await mcp.call("note", { terminal: "t", message: "for the next call" });
  box.write("gate", "");
  assertFields(await mcp.follow(error.hint), {
    status: "done",
    output: "begun\nended",
    notes: ["for the next call"],
  });
});

testBothBuilds("eight waits are served at once, and each gets its own result", async (box) => {
  await using mcp = await connect(box);
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8];
  await Promise.all(numbers.map(async (n) => {
    await mcp.call("new", { name: `t${n}`, no_rc: true });
    const command = `mkfifo gate${n}; cat gate${n}; (exit ${n})`;
    assertFields(await mcp.call("run", { terminal: `t${n}`, command, timeout: "1ms" }), {
      status: "running",
    });
  }));
  const waits = numbers.map((n) => mcp.call("wait", { terminal: `t${n}`, done: true }));
  // Last first: a server that took calls in turn would be stuck on the first.
  for (const n of numbers.toReversed()) {
    await eventually(() => exists(`${box.work}/gate${n}`));
    await Deno.writeTextFile(`${box.work}/gate${n}`, `opened ${n}\n`);
    assertFields(await waits[n - 1], { status: "done", exit_code: n, output: `opened ${n}` });
  }
});

testBothBuilds("a command outlives a killed server, and the next has its result", async (box) => {
  await using first = await connect(box);
  const command = `${GATED}; (exit 7)`;
  const lost = assertRejects(() => first.call("run", { terminal: "t", command, create: true }));
  await untilBegun(first.call);
  Deno.kill(first.pid, "SIGKILL");
  await lost;

  await using second = await connect(box);
  assertFields(await second.call("peek", { terminal: "t" }), { status: "running" });
  box.write("gate", "");
  assertFields(await second.call("wait", { terminal: "t", done: true }), {
    exit_code: 7,
    output: "begun\nended",
  });
});

testBothBuilds("a long call reports growing progress, with the latest line", async (box) => {
  await using mcp = await connect(box);
  const reports = [];
  const reply = mcp.call("run", { terminal: "t", command: GATED, create: true }, {
    onprogress: (report) => reports.push(report),
  });
  await eventually(() => reports.length > 1 && reports.at(-1).message === "begun");
  box.write("gate", "");
  assertFields(await reply, { status: "done" });
  assert(reports[1].progress > reports[0].progress);
});

testBothBuilds("piped requests are answered, and the end of input ends the server", async (box) => {
  await box.open();
  const clientInfo = { name: "pipe", version: "0" };
  const call = (id, name, input) => ({
    id,
    method: "tools/call",
    params: { name, arguments: input },
  });
  const lines = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    },
    { method: "notifications/initialized" },
    call(2, "pairmux_wait", { terminal: "t", file: "never", timeout: "none" }),
    { id: 3, method: "tools/list" },
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  lines.splice(2, 0, "not JSON", "", '{"no":"message"}');
  const { code, stdout } = await box.cli("mcp", "serve", { input: lines.join("\n") + "\n" });
  assertEquals(code, 0);
  assertEquals(stdout.trimEnd().split("\n").map((line) => JSON.parse(line).id), [1, 3]);
  assertFields(await box.run("echo alive"), { output: "alive" });
});

testBothBuilds("the server ends when nobody reads its output", async (box) => {
  const server = box.spawn([box.bin, "mcp", "serve"], { stdin: "piped", stderr: "null" });
  await server.stdout.cancel();
  const writer = server.stdin.getWriter();
  await writer.write(new TextEncoder().encode('{"jsonrpc":"2.0","id":1,"method":"ping"}\n'));
  let status;
  server.status.then((ended) => status = ended);
  assertFields(await eventually(() => status), { code: 0 });
  await writer.close().catch(() => {});
});

test("a probe is ended with its call, on cancellation and when the client leaves", async (box) => {
  await using mcp = await connect(box);
  const controller = new AbortController();
  for (const [file, end] of [["a", () => controller.abort()], ["b", () => mcp.client.close()]]) {
    const probe = `echo $$ >${file}; exec sleep 600`;
    const options = file === "a" ? { signal: controller.signal } : {};
    const ended = assertRejects(() => mcp.call("wait", { probe }, options));
    const pid = await eventually(() => Deno.readTextFileSync(`${box.work}/${file}`).trim() || null);
    await end();
    await ended;
    await eventually(async () => {
      const { stdout } = await box.exec(["ps", "-o", "stat=", "-p", pid]);
      return /^\s*(Z|$)/.test(stdout);
    });
  }
}, { needs: ["ps"] });

test("an unusable state dir is each call's error, until it is mended", async (box) => {
  Deno.mkdirSync(`${box.state}/default`, { recursive: true });
  Deno.chmodSync(`${box.state}/default`, 0o777);
  await using mcp = await connect(box);
  assertFields((await mcp.call("ls")).error, { code: "E_STATE" });
  Deno.chmodSync(`${box.state}/default`, 0o700);
  assertFields(await mcp.call("ls"), { status: "ok" });
});

test("a client of the newest protocol revision is served too", async (box) => {
  await using mcp = await connect(box, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  assertEquals((await mcp.client.listTools()).tools[1].name, "pairmux_run");
  assertFields(await mcp.call("run", { terminal: "t", command: "echo hi", create: true }), {
    output: "hi",
  });
});

test("--socket picks the server's terminals", async (box) => {
  await using mcp = await connect(box, { flags: ["--socket", "other"] });
  await mcp.call("new", { name: "t" });
  assertFields(await box.json("--socket", "other", "peek", "t"), { status: "idle" });
  assertFields(await box.json("ls"), { terminals: undefined });
});
