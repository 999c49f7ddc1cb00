import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { assertFields, ROOT, test } from "../../support/sandbox.ts";

const FIXTURES = `${ROOT}/test/fixtures/failures`;

/** In each tool's real output, the first line of the block that explains it, and how many it has. */
const BLOCKS = {
  gcc: ["error: storage size", 3],
  make: ["error: ‘missing_total’", 3],
  tsc: ["error TS2322", 4],
  pytest: [">       assert total", 6],
  vitest: ["AssertionError: expected", 10],
  jest: ["● node_write adds up", 12],
  cargo: ["panicked at", 4],
  go: ["total = 33, want 34", 2],
};

function textsOf({ output = "", cause = [] }) {
  return [output, ...cause.map(({ text }) => text)];
}

function bytesIn(reply) {
  return new TextEncoder().encode(textsOf(reply).join("")).length;
}

test("a failure's reply has the whole block that explains it, within the budget", async (box) => {
  await box.open();
  for (const [tool, [start, count]] of Object.entries(BLOCKS)) {
    const file = `${FIXTURES}/${tool}.txt`;
    const lines = Deno.readTextFileSync(file).split("\n").map((line) => line.trimEnd());
    const at = lines.findIndex((line) => line.includes(start));
    assert(at >= 0, `${tool} has no such line`);
    const block = lines.slice(at, at + count).join("\n");
    const cases = [
      [`cat ${file}`, 4096],
      [`cat ${file}`, 16384],
      [`seq -f 'step %g' 900; cat ${file}; seq -f 'cleaned up %g' 900`, 16384],
    ];
    for (const [command, budget] of cases) {
      const reply = await box.run(`${command}; false`, `--max-bytes=${budget}`);
      const shown = textsOf(reply).join("\n").replace(/ +$/gm, "");
      assert(shown.includes(block), `${command} in ${budget} bytes gave:\n${shown}`);
      assert(bytesIn(reply) <= budget, `${tool} took ${bytesIn(reply)} bytes`);
    }
  }
});

const BURIED = "seq 1000; echo 'main.c:7:3: error: no such thing'; seq 1000";

test("a cause is the journal's own lines, and truncated counts all that output lacks", async (box) => {
  await box.open();
  const reply = await box.run(`${BURIED}; false`);
  assertStringIncludes(reply.cause.map(({ text }) => text).join(), "no such thing");
  assertMatch(reply.output, /^1\n[^]*\n1000$/);
  assertEquals(reply.truncated.omitted_lines, 2001 - (reply.output.split("\n").length - 1));
  for (const { line, text } of reply.cause) {
    const range = `${line}:${line + text.split("\n").length - 1}`;
    assertFields(await box.json("log", "t", "--range", range), { output: text });
  }
  const { stdout } = await box.cli("run", "t", `${BURIED}; false`);
  assertMatch(stdout, /left out, from line \d+:\n[^]*no such thing/);
});

test("a success has no cause, and nor has a reply that wants no output", async (box) => {
  await box.open();
  assertFields(await box.run(BURIED), { exit_code: 0, cause: undefined });
  assertFields(await box.json("peek", "t"), { cause: undefined });
  assertFields(await box.run(`${BURIED}; false`, "--head=0", "--tail=0"), { cause: undefined });
  const plain = await box.run("seq 2000; false", "--head=0", "--tail=2");
  assertFields(plain, { output: "1999\n2000", cause: undefined });
});

test("one error is found amid megabytes", async (box) => {
  await box.open();
  const noise = "seq -f 'compiled unit %g of the project' 60000";
  const reply = await box.run(`${noise}; echo 'x.c:1:2: error: lost'; ${noise}; false`);
  assertStringIncludes(textsOf(reply).join(), "x.c:1:2: error: lost");
});

test("replies about a command that still runs, or has died, have a cause too", async (box) => {
  await box.open();
  const frames = "seq -f '    at parse (/app/node_modules/parser.js:%g:9)' 300";
  await box.run(
    `echo 'Error: unexpected token'; ${frames}; echo idle; sleep 99`,
    "--pattern=^idle",
  );
  const peeked = await box.json("peek", "t");
  assertMatch(peeked.cause[0].text, /^Error: unexpected token\n +at parse/);
  const late = await box.json("wait", "t", "--done", "--timeout=1ms");
  assertStringIncludes(late.cause[0].text, "unexpected token");

  await box.open("u");
  const dead = await box.json("run", "u", `${BURIED}; exec false`);
  assertFields(dead, { status: "dead" });
  assertStringIncludes(textsOf(dead).join(), "no such thing");
});

test("beside an error, the ends stop once they repeat themselves, unless asked for", async (box) => {
  await box.open();
  const lineCount = ({ output }) => output.split("\n").length;
  const reply = await box.run(`${BURIED}; echo 'build stopped'; false`);
  assert(lineCount(reply) < 60, reply.output);
  assertMatch(reply.output, /^1\n[^]*\n1000\nbuild stopped$/);
  assertEquals(lineCount(await box.run(`${BURIED}; false`, "--tail=200")), 251);
  assertEquals(lineCount(await box.run("seq 2000; false")), 251);
  assertEquals(lineCount(await box.run(`${BURIED} | tr 0-9 a-j; false`)) > 200, true);
});

test("a running command's cause has each error once, with the top of its stack", async (box) => {
  await box.open();
  const error = (text) => `echo '${text}'; seq -f '    at handle (/app/router.js:%g:9)' 70`;
  const errors = ["Error: no table", "Error: no table", "Error: no disk", "Error: no table"];
  await box.run(`${errors.map(error).join("; ")}; echo idle; sleep 99`, "--pattern=^idle");
  const { cause } = await box.json("peek", "t");
  assertEquals(cause.map(({ text }) => text), [
    "Error: no table\n    at handle (/app/router.js:1:9)",
    "Error: no disk\n    at handle (/app/router.js:1:9)",
  ]);
});

test("a running command's cause doesn't stop in the middle of a diff", async (box) => {
  await box.open();
  const diff = [..."abcdefghijklmnop"].flatMap((key) => [`-  ${key}: 1`, `+  ${key}: 2`]).join(
    "\n",
  );
  box.write("report", `AssertionError: not equal\n${diff}\n`);
  await box.run("seq 300; cat report; seq 300; echo idle; sleep 99", "--pattern=^idle");
  assertStringIncludes(textsOf(await box.json("peek", "t")).join(), diff);
});

test("empty lines that clear the screen don't take the place of the first lines", async (box) => {
  await box.open();
  const server = "yes '' | head -50; echo 'at port 1'; seq 200; echo idle; sleep 99";
  assertMatch((await box.run(server, "--pattern=^idle")).before, /^at port 1\n1\n/);
});

test("a giant line is cut in its middle, and hides no other", async (box) => {
  await box.open();
  const giant = "printf 'start%0200000dend\\n' 0";
  const alone = await box.run(giant);
  assertMatch(alone.output, /^start0+…0+end$/);
  assert(bytesIn(alone) <= 4096);
  assertFields(alone.truncated, { omitted_lines: 0, omitted_bytes: 200_011 - bytesIn(alone) });
  assertMatch((await box.run(`echo a; ${giant}; echo b`)).output, /^a\nstart0+…0+end\nb$/);
  assertMatch((await box.json("peek", "t", "--tail=3")).output, /^a\nstart0+…0+end\nb$/);
});

test("over MCP, a cause full of escapes still fits, and keeps its error", async (box) => {
  await box.open();
  const line = (n) => `a.c:${n}:1: error: expected ${'"" '.repeat(20)}`;
  box.write("errors", Array.from({ length: 600 }, (_, n) => line(n)).join("\n") + "\n");
  await using server = await connect(box);
  const command = "seq 300; cat errors; seq 300; false";
  const reply = await server.call("run", { terminal: "t", command });
  assert(JSON.stringify(reply).length <= 16384);
  assertMatch(reply.truncated.get_full, /^pairmux_log/);
  assertStringIncludes(reply.cause.map(({ text }) => text).join(), "error: expected");
});
