/** Programs that are particular about how their input comes. */
import { assert, assertEquals, assertMatch } from "@std/assert";
import { answerOf, asker, inkInput, testWithLibraries } from "../../support/interactive.ts";
import { assertFields, exists, NEEDS_PROC, test } from "../../support/sandbox.ts";

const ASKS = { status: "awaiting-input" };
const DONE = { status: "done", exit_code: 0 };

function enter(box, text) {
  return box.json("send", "t", "--text", text, "--enter", "--done");
}

testWithLibraries("text and Enter submit in Ink", async (box) => {
  assertFields(await box.run(asker(box, inkInput("Name: ")), "--create"), ASKS);
  assertFields(await enter(box, "my démo 😀"), DONE);
  assertEquals(answerOf(box), "my démo 😀");
});

test(
  "a slow program that takes a read for a key, and a burst for a paste, gets both",
  async (box) => {
    const program = `new Promise((resolve) => {
    let text = "", last = 0;
    process.stdout.write("> ");
    process.stdin.setRawMode(true).on("data", (data) => {
      if (data == "\\r" && Date.now() - last > 120) resolve(text), process.stdin.destroy();
      else if (data.length === 1) text += data;
      for (const start = Date.now(); (last = Date.now()) < start + 30;);
    });
  })`;
    await box.run(asker(box, program), "--create");
    await box.json("send", "t", "--text=demo", "--key=1", "--key=2", "--text=!");
    assertFields(await box.json("send", "t", "--enter", "--done"), DONE);
    assertEquals(answerOf(box), "demo12!");
  },
  { needs: ["node"], ...NEEDS_PROC },
);

testWithLibraries("what follows a key that answered reaches no later question", async (box) => {
  const questions = `import("@clack/prompts").then(async ({ confirm }) =>
    [await confirm({ message: "Keep it?" }), await confirm({ message: "Wipe it?" })])`;
  await box.run(asker(box, questions), "--create");
  const reply = await enter(box, "yes");
  assertFields(reply, ASKS);
  assertMatch(reply.warning, /not typed/);
  assertFields(await enter(box, "no"), DONE);
  assertEquals(answerOf(box), [true, false]);
}, NEEDS_PROC);

test("what follows the key that ended a command is not run by the shell", async (box) => {
  const program = `process.stdout.write("> "); process.stdin.setRawMode(true).on("data", () =>
    process.exit())`;
  await box.run(`node -e '${program}'`, "--create");
  assertFields(await enter(box, "qtouch ran\n"), DONE);
  assertFields(await box.run("echo ok"), { ...DONE, output: "ok" });
  assert(!exists(`${box.work}/ran`));
}, { needs: ["node"] });

const PYTHON = 'def f():\n    if 1:\n        s = """a:\n  b"""\n    open("got", "w").write(s)\n';

for (const [repl, quit] of [["ipython3 --no-banner", "exit"], ["python3 -q", "exit()"]]) {
  const [program] = repl.split(" ");
  test(`several lines reach ${program} as written`, async (box) => {
    assertFields(await box.run(repl, "--create"), ASKS);
    await enter(box, PYTHON);
    await enter(box, "f()");
    assertFields(await enter(box, quit), DONE);
    assertEquals(Deno.readTextFileSync(`${box.work}/got`), "a:\n  b");
  }, { needs: [program] });
}

test("several lines reach sqlite3 one by one, tabs and all", async (box) => {
  await box.run("sqlite3", "--create");
  await enter(box, ".output got\nselect 'a:\n\tb';\n.quit");
  await box.untilStatus("idle");
  assertEquals(Deno.readTextFileSync(`${box.work}/got`), "a:\n\tb\n");
}, { needs: ["sqlite3"], ...NEEDS_PROC });
