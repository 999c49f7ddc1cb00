import { assertEquals, assertMatch } from "@std/assert";
import { assertFields, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { follow } from "../../support/waits.ts";

const ASKS = { status: "awaiting-input" };

function enter(box, text, ...flags) {
  return box.json("send", "t", "--text", text, "--enter", ...flags);
}

const REPLS = [
  ["python3 -q", (n) => `${n} * 7`, "import time; time.sleep(.6); 6 * 7"],
  ["node", (n) => `${n} * 7`, "await new Promise((go) => setTimeout(go, 600, 6 * 7))"],
  ["sqlite3", (n) => `select ${n} * 7;`, ".shell sleep .6; expr 6 \\\\* 7"],
  ["gdb -q -nx", (n) => `p ${n} * 7`, "shell sleep .6; expr 6 \\* 7"],
  ["bc -q", (n) => `${n} * 7`, "for (i = 0; i < 500000; i++) {}; 6 * 7"],
];

for (const [command, product, slow] of REPLS) {
  const [program] = command.split(" ");
  test(`each step in ${program} returns its own answer, however slow`, async (box) => {
    assertFields(await box.run(command, "--create"), ASKS);
    for (const n of [101, 102, 103]) {
      const reply = await enter(box, product(n), "--done");
      assertFields(reply, ASKS);
      assertEquals(reply.output.match(/7\d\d/g), [`${n * 7}`], reply.output);
    }
    assertMatch((await enter(box, slow, "--done")).output, /^42$/m);
    assertFields(await box.json("send", "t", "--key", "C-d", "--done"), { status: "done" });
    // bc prints no prompt.
  }, { needs: [program], ...program === "bc" && NEEDS_PROC });
}

test("a step waits for a slow answer when nothing is echoed", async (box) => {
  box.write(
    "slow.js",
    `process.stdout.write("> "); process.stdin.setRawMode(true).on("data", () =>
      setTimeout(() => process.stdout.write("answer\\r\\n> "), 1500));`,
  );
  await box.run("stty -echo; printf '> '; read x; sleep .5; echo got $x; node slow.js", "--create");
  assertMatch((await enter(box, "one", "--done")).output, /^got one/);
  assertMatch((await enter(box, "two", "--done")).output, /^answer/);
}, { needs: ["node"] });

test("a step waits for an answer that tmux has yet to pass on", async (box) => {
  await box.open();
  const server = (await box.tmux("display", "-p", "#{pid}")).stdout.trim();
  const stall = `sleep .01; kill -STOP ${server}; (sleep .4; kill -CONT ${server}) &`;
  box.write("late.sh", `read x; ${stall} echo answer; read -r y`);
  assertFields(await box.run("bash late.sh"), ASKS);
  assertFields(await enter(box, "go", "--done"), { ...ASKS, output: "go\nanswer" });
}, NEEDS_PROC);

const PAUSING_REPL = `
import os, random, sys, time
if "editor" in sys.argv: import readline
random.seed(1)
while True:
    step = input("> ")
    for part in range(4):
        os.write(1, b"> ")
        if random.random() < .4: time.sleep(random.choice([.0001, .001, .004]))
        os.write(1, f"{step}.{part}\\n".encode() * random.choice([1, 1, 40]))
`;

for (const command of ["python3 repl.py", "python3 repl.py editor", "python3 -u repl.py | cat"]) {
  test(`on a loaded machine, each step of \`${command}\` is whole`, async (box) => {
    box.write("repl.py", PAUSING_REPL);
    await box.json("run", "load", "yes >/dev/null | yes >/dev/null", "--create", "--timeout", "0");
    assertFields(await box.run(command, "--create"), ASKS);
    for (let step = 0; step < 20; step++) {
      const { output } = await enter(box, `s${step}`, "--done");
      const parts = new Set(output.match(/s\d+\.\d/g));
      assertEquals([...parts], [0, 1, 2, 3].map((part) => `s${step}.${part}`), output);
      assertMatch(output, /\.3\n> $/);
    }
  }, { needs: ["python3"], ...NEEDS_PROC });
}

test("a prompt that comes back with its echo off is a secret's", async (box) => {
  const script = "read -e -p '> ' a; read -p '> ' b; read -n 2 -p '> ' c; read -s -p '> ' d";
  await box.run(script, "--create");
  const kinds = [];
  for (const text of "abc") kinds.push((await enter(box, text, "--done")).prompt.kind);
  assertEquals(kinds, ["line", "line", "secret"]);
}, NEEDS_PROC);

test("the echo of what was sent satisfies no pattern, and real output does", async (box) => {
  await box.open();
  const missed = (text) => enter(box, text, "--pattern", "marker", "--timeout", "400ms");
  const isMissed = async (text) => assertEquals((await missed(text)).matched, undefined, text);

  await box.runReader("cat >/dev/null");
  await isMissed("marker");
  await isMissed("first\nsecond marker");
  const key = await box.json("send", "t", "--key", "m", "--pattern", "m", "--timeout", "400ms");
  assertEquals(key.matched, undefined);
  await box.json("send", "t", "--key", "C-c", "--done");
  await isMissed(": marker");

  await box.run("python3 -q");
  await isMissed("marker = 1");
  await isMissed("if 1:\n  marker = 2\n");
  await isMissed(`x = "${"long ".repeat(100)}marker"`);
  const printed = await enter(box, "print('marker')", "--pattern", "marker");
  assertFields(printed, { status: "pattern-found" });
  await box.json("send", "t", "--key", "C-d", "--done");

  for (
    const reader of [
      "read x; echo $x",
      "read -s x; echo $x",
      "read -e x; echo $x",
      "read -s -n 6 x; echo got: $x",
    ]
  ) {
    await box.runReader(`${reader}; sleep 99`, "--replace");
    const reply = await enter(box, "marker", "--pattern", "marker", "--timeout", "10s");
    assertFields(reply, { status: "pattern-found" });
    const line = `${reply.matched.line}`;
    assertMatch((await box.json("log", "t", "--range", `${line}:end`)).output, /^(got: )?marker$/);
  }
}, { needs: ["python3"] });

test("gdb's pager is known, and its hint gives the rest", async (box) => {
  await box.run("gdb -q -nx", "--create");
  const page = await enter(
    box,
    "echo " + Array.from({ length: 80 }, (_, n) => `#${n}\\n`).join(""),
    "--done",
  );
  assertEquals(page.prompt?.kind, "pager");
  assertMatch(page.output, /^#0$/m);
  assertMatch((await follow(box, page.next[0])).output, /^#79\n\(gdb\) $/m);
}, { needs: ["gdb"] });
