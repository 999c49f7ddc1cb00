import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { assertFields, exists, test } from "../../support/sandbox.ts";

const BAD_USAGE = [
  [["rnu", "t", "ls"], "did you mean run?"],
  [["run", "t", "ls", "--timout", "1s"], "did you mean --timeout?"],
  [["run", "t", "ls", "--timeout", "30"], "30s or 30ms"],
  [["run", "t", "ls", "--timeout", "soon"], "such as 500ms"],
  [["run", "t", "ls", "--timeout"], "--timeout needs a value"],
  [["run", "t", "echo", "a b"], `pairmux run t 'echo '\\''a b'\\'''`],
  [["run", "t", "ls", "-la"], "pairmux run t 'ls -la'"],
  [["run", "t", "git", "--version"], "pairmux run t 'git --version'"],
  [["run", "t", "git", "log", "--help", "--timeout", "9s"], "'git log --help' --json --timeout 9s"],
  [["log", "t", "--grep", "x", "--head", "1", "--tail", "1"], "not both"],
  [["run", "t"], "run needs COMMAND"],
  [["run", "t", " "], "empty"],
  [["run", "t", "ls", "--cwd", "/"], "need --create"],
  [["run", "../x", "ls"], "starting with a letter or digit"],
  [["log", "t", "--range", "9:3"], "ends before it starts"],
  [["log", "t", "--range", "0:3"], "numbered from 1"],
  [["log", "t", "--range", "x"], "A:B"],
  [["log", "t", "--grep", "("], "bad pattern"],
  [["log", "t", "--cmd", "99"], "its latest is 1"],
  [["log", "t", "--context", "2"], "need --grep"],
  [["peek", "t", "--tail", "-1"], "0 or more"],
  [["peek", "t", "--since", "junk"], "bad --since"],
  [["peek", "t", "--max-bytes", "lots"], "such as 4096"],
  [["send", "t", "hello"], "text goes in --text"],
  [["send", "t", "--stdin", "--stdin"], "only once"],
  [["wait", "--done"], "needs a terminal"],
  [["kill"], "names or --all"],
  [["--socket", "a/b", "ls"], "bad socket name"],
];

test("bad usage exits 2, names the cause, and hints at a command that runs", async (box) => {
  await box.open();
  await box.run("true");
  const hints = new Set();
  for (const [args, cause] of BAD_USAGE) {
    const { code, stdout, stderr } = await box.cli("--json", ...args);
    const reply = JSON.parse(stdout);
    assertEquals([code, stderr, reply.ok, reply.error.code], [2, "", false, "E_BAD_ARGS"], stdout);
    assertStringIncludes(reply.error.message, cause);
    if (/^(run|send)$/.test(args[0])) assertStringIncludes(reply.error.message, "not delivered");
    hints.add(reply.error.hint);
  }
  assertEquals((await box.json("log", "t", "--cmds")).commands.length, 1);
  for (const hint of hints) assertEquals((await box.shell(hint)).code, 0, hint);
});

test("an unknown, busy, taken or dead terminal has its own code and a hint that runs", async (box) => {
  const expect = async (args, code, cause) => {
    const result = await box.cli("--json", ...args);
    const { error } = JSON.parse(result.stdout);
    assertEquals([result.code, error.code], [1, code]);
    assertStringIncludes(error.message, cause);
    return error.hint;
  };
  await expect(["peek", "t"], "E_NO_TERMINAL", "there are none");
  assert(!exists(box.state));
  await box.open("web-10");
  const create = await expect(["run", "web-1", "true"], "E_NO_TERMINAL", "there is web-10");
  assertEquals((await box.shell(create)).code, 0);
  assertEquals((await box.shell(await expect(["new", "WEB-1"], "E_EXISTS", "web-1"))).code, 0);
  await box.json("run", "web-1", "until [ -e go ]; do sleep .05; done", "--timeout", "0");
  const wait = await expect(["run", "web-1", "true"], "E_BUSY", "until [ -e go ]");
  box.write("go", "");
  assertMatch((await box.shell(wait)).stdout, /done \(exit 0/);
  await box.json("run", "web-1", "exit");
  const reopen = await expect(["send", "web-1", "--enter"], "E_DEAD", "not delivered");
  assertEquals((await box.shell(reopen)).code, 0);
});

test("flags go anywhere before --, in any usual spelling", async (box) => {
  await box.open("My.Build");
  for (
    const args of [
      ["--timeout", "1m30s", "run", "my.build", "echo ok"],
      ["run", "--timeout=1.5H", "MY.BUILD", "echo ok", "--max_bytes", "1KiB"],
      ["RUN", "--timeout", "none", "--", "my.build", "echo ok"],
      ["run", "my.build", "echo ok", "--timeout", "9999d"],
    ]
  ) assertFields(await box.json(...args), { terminal: "my.build", output: "ok" });
  const dashed = await box.json("run", "my.build", "--", "--help");
  assertFields(dashed, { exit_code: 127 });
});

test("hints carry --socket, and sockets keep terminals apart", async (box) => {
  await box.json("--socket", "side", "new", "t");
  assertEquals((await box.json("ls")).terminals, undefined);
  const { truncated } = await box.json("run", "t", "seq 300", "--socket=side");
  assertEquals(truncated.get_full, "pairmux --socket side log t --cmd 1");
  assertEquals((await box.shell(`${truncated.get_full} --raw | wc -l`)).stdout.trim(), "300");
});

test("help opens with examples, is data under --json, and needs no state dir", async (box) => {
  const options = { env: { PAIRMUX_STATE_DIR: "/dev/null/x" } };
  for (const args of [[], ["help"], ["--help"], ["run", "-h"], ["help", "wait"]]) {
    const { code, stdout } = await box.cli(...args, options);
    assertEquals(code, 0);
    assertMatch(stdout, /^.*\n\nExamples:\n {2}pairmux /);
  }
  const { commands } = await box.json("help", options);
  const run = commands.find(({ name }) => name === "run");
  assertEquals(run.flags.find(({ name }) => name === "--timeout").default, "60s");
  assert(commands.every(({ summary, examples }) => summary && examples.length > 0));
  const { version } = JSON.parse(
    Deno.readTextFileSync(new URL("../../../deno.json", import.meta.url)),
  );
  for (const word of ["version", "--version"]) {
    assertEquals((await box.cli(word, options)).stdout, `pairmux ${version}\n`);
  }
});

test("a deleted directory, or a stream that fails, is named as the cause", async (box) => {
  await box.open();
  const gone = "mkdir gone; cd gone; rmdir ../gone; pairmux --json";
  assertFields(JSON.parse((await box.shell(`${gone} run t 'echo ok'`)).stdout), { output: "ok" });
  assertMatch(JSON.parse((await box.shell(`${gone} new u`)).stdout).error.message, /deleted/);
  assertMatch((await box.shell("pairmux run t - </")).stderr, /standard input.*not delivered/);
  const full = await box.shell("pairmux run t 'echo ok' >/dev/full");
  assertEquals(full.code, 1);
  assertStringIncludes(full.stderr, "the call went through");
}, { ignore: Deno.build.os !== "linux" || !Deno.env.has("PAIRMUX_TEST_BIN") });
