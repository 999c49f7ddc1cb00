import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, NEEDS_PROC, test } from "../support/sandbox.ts";

function peek(box, ...flags) {
  return box.json("peek", "t", ...flags);
}

test("peek shows the tail, the unfinished line and the last exit code", async (box) => {
  await box.run("seq 100; (exit 3)", "--create");
  const idle = await peek(box);
  assertFields(idle, { status: "idle", exit_code: 3 });
  assertEquals(idle.output.split("\n").length, 60);
  assertFields(await peek(box, "--tail", "2"), { output: "99\n100" });
  await box.run("printf half; sleep 99", "--pattern", "half");
  assertFields(await peek(box, "--tail", "1"), {
    status: "running",
    exit_code: undefined,
    output: "half",
  });
});

test("peek --since gives each piece of output once", async (box) => {
  await box.run("printf 'one '; read -s; echo two; echo three; read -s", "--create");
  const { cursor } = await peek(box);
  assertFields(await peek(box, "--since", cursor), { output: undefined, cursor });
  await box.json("send", "t", "--enter", "--done");
  const next = await peek(box, "--since", cursor);
  assertFields(next, { output: "two\nthree" });
  assertFields(await peek(box, "--since", next.cursor), { output: undefined });
  assertEquals((await peek(box, "--since", "nonsense")).error.code, "E_BAD_ARGS");
}, NEEDS_PROC);

test("the screen is shown as text, with colours, and as a picture", async (box) => {
  await box.run(String.raw`printf '\033[?1049h\033[2;3H\033[31m<red>\033[m&'; read -s`, "--create");
  assertFields(await peek(box, "--screen"), { status: "awaiting-input", output: "\n  <red>&" });
  assert((await peek(box, "--screen", "--ansi")).output.includes("\x1b[31m<red>"));
  assertFields(await peek(box, "--screen", "--svg", "a.svg"), { output: "\n  <red>&" });
  assertMatch(Deno.readTextFileSync(`${box.work}/a.svg`), /fill="#e0555f">&lt;red&gt;</);
  assertEquals((await peek(box, "--screen", "--svg", "no/a.svg")).error.code, "E_BAD_ARGS");
  const cut = await peek(box, "--screen", "--max-bytes", "5");
  assertMatch((await box.shell(cut.truncated.get_full)).stdout, /<red>&/);
}, NEEDS_PROC);

test("a dead terminal's journal stands in for its screen", async (box) => {
  await box.run("echo bye; exit 7", "--create");
  const reply = await peek(box, "--screen");
  assertFields(reply, { status: "dead", exit_code: 7 });
  assertMatch(reply.output, /^bye$/m);
  assertEquals((await box.json("resize", "t", "80x24")).error.code, "E_DEAD");
});

test("resize tells the program, and lasts", async (box) => {
  box.write("size.sh", "trap 'stty size; exit' WINCH; echo up; while :; do sleep .05; done");
  await box.run("sh size.sh", "--create", "--pattern", "up");
  assertFields(await box.json("resize", "t", "80x24"), { status: "ok" });
  assertFields(await box.json("wait", "t", "--done"), { output: "up\n24 80" });
  for (const columns of [30, 300, 90]) {
    await box.json("resize", "t", `${columns}x10`);
    assertFields(await box.run("stty size"), { output: `10 ${columns}` });
  }
  for (const size of ["0x0", "80", "99999x99999"]) {
    assertEquals((await box.json("resize", "t", size)).error.code, "E_BAD_ARGS");
  }
});
