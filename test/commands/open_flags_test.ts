import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { open } from "../../lib/mod.ts";
import { assertFields, test } from "../support/sandbox.ts";
import { drive, inShells, SHELLS } from "../support/shells.ts";

const MIB = 1024 * 1024;

test("each terminal has its own caller's environment, and --env and --size", async (box) => {
  const BIG = "x".repeat(100_000);
  await box.json("new", "--name", "a", "--env", "odd.name=it's\nodd", { env: { V: "one", BIG } });
  await box.json("new", "--name", "t", "--env", "W=a=b $c", "--size", "81x25", {
    env: { V: "two" },
  });
  assertFields(await box.json("run", "a", "echo $V ${#BIG}; printenv odd.name"), {
    output: "one 100000\nit's\nodd",
  });
  await (await drive(box)).gives('echo $V ${#BIG} "$W"; stty size', "two 0 a=b $c\n25 81");
});

test("a bad shell, program, variable or size is refused, and nothing is made", async (box) => {
  const rows = [["--shell", "nosuch"], ["--shell", "cat"], ["--cmd", "nosuch -x"]]
    .concat([["--env", "novalue"], ["--size", "0x0"], ["--redact", "UNSET"]]);
  for (const reply of await Promise.all(rows.map((flags) => box.json("new", ...flags)))) {
    assertEquals(reply.error?.code, "E_BAD_ARGS", JSON.stringify(reply));
  }
  assertEquals((await box.json("ls")).terminals ?? [], []);
});

for (const shell of ["bash", "zsh", "fish", "dash"]) {
  test(`${shell}: --cmd runs a program in place of a shell, and keeps its code`, async (box) => {
    const program = `sh -c 'printf "name? "; read name; echo "hi $name"; exit 4'`;
    await box.json("new", "--name", "t", "--shell", shell, "--cmd", program);
    const t = await drive(box);
    assertFields(await t.terminal.wait({ done: true }), { status: "awaiting-input" });
    assertEquals((await box.run("true")).error.code, "E_BUSY");
    assertFields(await t.terminal.send({ text: "you", enter: true, done: true }), { exit_code: 4 });
    assertEquals((await t.journal()).slice(1), ["name? you", "hi you"]);

    await box.json("new", "--name", "t", "--shell", shell, "--cmd", "echo a | tr a b; exit 5");
    assertFields(await t.terminal.wait({ done: true }), { exit_code: 5 });
    assertEquals((await t.journal()).at(-1), "b");
  }, { needs: [shell] });
}

test("--create opens a missing or dead terminal, and uses a live one as it is", async (box) => {
  assertFields(await box.run("V=kept; pwd", "--create", "--cwd", "/"), { output: "/" });
  assertFields(await box.run("echo $V", "--create"), { output: "kept" });
  assertEquals((await box.run("true", "--create", "--cwd", box.home)).error.code, "E_BAD_ARGS");
  assertEquals((await box.run("true", "--cwd", "/")).error.code, "E_BAD_ARGS");
  await box.run("exit");
  assertFields(await box.run('echo "[$V]"', "--create"), { output: "[]" });
});

inShells(SHELLS, "--replace stops what is running, and the rest of its list", async (t) => {
  assertFields(await t.run("echo idle", { replace: true }), { output: "idle" });
  await t.run("sh -c 'echo up; exec sleep 99'; touch went-on", { pattern: "up" });
  assertFields(await t.run("ls; echo next", { replace: true }), { exit_code: 0, output: "next" });
});

inShells(["bash"], "--replace goes on to TERM and KILL", async (t) => {
  await t.run(`sh -c 'trap "" INT TERM; echo up; exec sleep 99'; touch went-on`, { pattern: "up" });
  assertFields(await t.run("ls; echo next", { replace: true }), { exit_code: 0, output: "next" });
});

inShells(
  SHELLS,
  "a command on standard input may have a BOM, CRLFs and a megabyte",
  async (_, __, box) => {
    const piped = (input) => box.json("run", "t", "-", { input });
    assertFields(await piped("\uFEFFecho one\r\necho 'two'\r\n"), { output: "one\ntwo" });
    assertFields(await piped(`echo '${"x".repeat(MIB)}' | wc -c`), {
      output: `${MIB + 1}`,
    });
  },
);

inShells(
  ["bash", "zsh", "dash"],
  "a CRLF in a command of LF lines keeps its CR",
  async (_, __, box) => {
    const command = "cat >file <<'EOF'\nwindows\r\nunix\nEOF\n";
    for (const args of [[command], ["-", { input: command }]]) {
      const path = box.write("file", "");
      assertFields(await box.json("run", "t", ...args), { status: "done", exit_code: 0 });
      assertEquals(Deno.readTextFileSync(path), "windows\r\nunix\n");
    }
  },
);

inShells(["dash"], "a command may be 16 MiB and no more", async (_, __, box) => {
  const ofLength = (bytes) => `#${"x".repeat(bytes - 9)}\necho ok`;
  assertFields(await box.json("run", "t", "-", { input: ofLength(16 * MIB) }), { output: "ok" });
  const { error } = await box.json("run", "t", "-", { input: ofLength(16 * MIB + 1) });
  assertEquals(error.code, "E_BAD_ARGS");
  assertMatch(error.message, /16 MiB/);
  assert(error.message.includes("not delivered"), error.message);
});

test("a NUL in a variable or a program is refused by name", async (box) => {
  for (const options of [{ env: { V: "a\0b" } }, { cmd: "echo a\0b" }]) {
    const error = await assertRejects(() => open({ ...options, stateDir: box.state }));
    assertFields(error, { code: "E_BAD_ARGS" });
    assertMatch(error.message, /NUL/);
  }
});
