import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { assertFields, test } from "../../support/sandbox.ts";

const numbers = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

test("a person's reply is a status line, the output and hints, with errors on stderr", async (box) => {
  await box.open();
  const done = await box.cli("run", "t", "echo hi; false");
  assertEquals([done.code, done.stderr], [0, ""]);
  assertMatch(done.stdout, /^t: done \(exit 1, \d+ms\)\nhi\n$/);
  const running = await box.cli(
    "run",
    "t",
    "echo $'\\e[31m' '\x1b[2J'; sleep 99",
    "--timeout",
    "0",
  );
  assertStringIncludes(running.stdout, "next: pairmux wait t --done --cmd 2\n");
  for (const args of [["ls"], ["peek", "t"], ["log", "t", "--cmds"], ["run", "t", "true"]]) {
    const { stdout, stderr } = await box.cli(...args);
    assertStringIncludes(stdout + stderr, "\\x1b[2J");
    assert(!(stdout + stderr).includes("\x1b"));
  }
  const error = await box.cli("peek", "nosuch");
  assertEquals([error.code, error.stdout], [1, ""]);
  assertMatch(error.stderr, /^error E_NO_TERMINAL: .*\nhint: pairmux new --name nosuch\n$/);
});

test("colour is used on a terminal, unless NO_COLOR is set", async (box) => {
  await box.open();
  await box.open("other");
  const coloured = async (prefix) => {
    await box.run(`clear; ${prefix} '${box.bin}' run other true`);
    return /\[32mother: done/.test((await box.json("peek", "t", "--screen", "--ansi")).output);
  };
  assertEquals([await coloured(""), await coloured("NO_COLOR=1")], [true, false]);
});

test("--check exits with the command's code, 124 if unfinished, 125 if stuck", async (box) => {
  await box.open();
  const code = async (...args) => (await box.cli(...args, "--check")).code;
  assertEquals(await code("run", "t", "true"), 0);
  assertEquals(await code("run", "t", "(exit 42)"), 42);
  assertEquals(await code("run", "t", "read -p 'name? ' x"), 125);
  assertEquals(await code("send", "t", "--text", "me", "--enter", "--done"), 0);
  assertEquals(await code("run", "t", "sleep 99", "--timeout", "0"), 124);
  assertEquals(await code("wait", "t", "--done", "--timeout", "0"), 124);
  assertEquals(await code("run", "t", "true"), 125);
  await box.json("kill", "t");
  assertEquals(await code("wait", "t", "--done"), 125);
});

test("--raw prints the whole output alone, unless a bound is given", async (box) => {
  await box.open();
  const whole = await box.cli("run", "t", "seq 30000", "--raw");
  assertEquals(whole, { code: 0, stdout: numbers(1, 30000).join("\n") + "\n", stderr: "" });
  assertEquals((await box.cli("wait", "t", "--done", "--raw")).stdout, whole.stdout);
  assertEquals((await box.cli("run", "t", "true", "--raw")).stdout, "");
  const bounded = await box.cli("run", "t", "seq 9", "--raw", "--head", "0", "--tail", "2");
  assertEquals(bounded.stdout, "8\n9\n");
  assertStringIncludes(bounded.stderr, "7 lines left out");
});

test("long output keeps its head and tail, and says how to get the rest", async (box) => {
  await box.open();
  const reply = await box.run("seq 1000; echo Error: boom; seq 300; false");
  assertEquals(reply.output, [...numbers(1, 4), "…", ...numbers(276, 300)].join("\n"));
  assertEquals(reply.truncated.omitted_lines, 1272);
  assertEquals(Object.keys(reply).slice(-4), ["output", "truncated", "cause", "next"]);
  assertStringIncludes((await box.shell(reply.next[0])).stdout, "1002:Error: boom\n");
  const success = await box.run("seq 1000; echo Error: boom; seq 300");
  assertEquals(success.output, [...numbers(1, 50), "…", ...numbers(101, 300)].join("\n"));
  assertEquals(success.truncated.omitted_lines, 1051);
  assertFields(await box.run("seq 250"), { truncated: undefined });
  assertFields(await box.run("seq 5", "--head", "1", "--tail", "1"), { output: "1\n…\n5" });
});

test("a large reply reaches a slow reader whole, and a closed pipe ends it quietly", async (box) => {
  await box.open();
  await box.run("seq -f '%0100g' 50000");
  const slow = await box.shell("pairmux --json log t --cmd 1 | (sleep .3; dd bs=1000 2>/dev/null)");
  assertEquals(JSON.parse(slow.stdout).output.length, 101 * 50000 - 1);
  for (const form of ["--raw", "--json", ""]) {
    const cut = await box.shell(
      `set -o pipefail; pairmux log t --cmd 1 ${form} | head -c 1 | wc -c`,
    );
    assertEquals([cut.code, cut.stdout.trim(), cut.stderr], [0, "1", ""]);
  }
});

test("a closed pipe doesn't hide a failure from --check", async (box) => {
  await box.open();
  const line = "set -o pipefail; pairmux run t 'seq 200000; (exit 3)' --raw --check | head -1";
  assertEquals(await box.shell(line), { code: 3, stdout: "1\n", stderr: "" });
});

test("the terminals of one wait share a reply's room, and a short output stays whole", async (box) => {
  const commands = { a: "seq -f %0100g 900", b: "seq -f %0100g 900", c: "seq 200" };
  await Promise.all(Object.entries(commands).map((one) => box.json("run", ...one, "--create")));
  const wait = async (...flags) =>
    (await box.json("wait", "a,b,c", "--done", "--all", ...flags)).results;
  const size = (results) => results.map(({ output }) => output).join("").length;
  const shared = await wait();
  assert(size(shared) > 15 << 10 && size(shared) <= 16 << 10, `${size(shared)} bytes`);
  assertEquals(shared.map(({ truncated }) => truncated?.get_full), [
    "pairmux log a --cmd 1",
    "pairmux log b --cmd 1",
    undefined,
  ]);
  assert(size(await wait("--max-bytes", "16k")) > 30 << 10);
});
