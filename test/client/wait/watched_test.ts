import { assertEquals } from "@std/assert";
import { assertFields, freePort, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { checked, follow, gate } from "../../support/waits.ts";

const SHORT = ["--timeout", "150ms"];

/** Runs a command that ends after `run` has returned, so that no reply has given its result. */
async function endUnseen(box, script) {
  const file = crypto.randomUUID();
  const reply = await box.run(`${gate(file)}; ${script}`, ...SHORT);
  assertFields(reply, { status: "running" });
  box.write(file, "");
  await box.untilStatus("idle");
  return reply;
}

test("--done gives a result that came before the wait, under run's bounds", async (box) => {
  await box.open();
  const { next } = await endUnseen(box, "seq 5; (exit 3)");
  const result = { status: "done", exit_code: 3, output: "1\n2\n3\n4\n5" };
  assertFields(await box.json("wait", "t", "--done"), result);
  assertFields(await box.json("wait", "t", "--done", "--head=1", "--tail=1"), {
    output: "1\n…\n5",
  });
  await box.run("true");
  assertFields(await follow(box, next.at(-1)), result);
  assertFields(await box.json("wait", "t", "--done", "--cmd", "last"), { exit_code: 0 });
  assertEquals(
    (await box.cli("wait", "t", "--done", "--cmd=1", "--raw")).stdout,
    "1\n2\n3\n4\n5\n",
  );
});

test("silence alone is never idle", async (box) => {
  await box.open();
  await box.run(`${gate("go")}; (exit 4)`, ...SHORT);
  const quiet = await checked(box, "wait", "t", "--idle", "50", "--timeout", "400ms");
  assertFields(quiet, { status: "timeout", code: 124 });
  box.write("go", "");
  assertFields(await checked(box, "wait", "t", "--idle", "200"), { status: "idle", code: 4 });
  assertFields(await box.json("wait", "t"), { status: "idle", exit_code: 4 });
  assertFields(await box.run("echo hi", "--idle=50"), { status: "idle", output: "hi" });
  assertFields(await box.run("read -p 'name? '", "--idle=50"), { status: "awaiting-input" });
});

test("a failure ends every kind of wait, once", async (box) => {
  await box.open();
  const failed = { status: "done", exit_code: 1, output: "boom" };
  const port = freePort();
  for (
    const condition of [
      "--pattern=listening",
      "--screen-text=listening",
      `--port=${port}`,
      `--http=http://127.0.0.1:${port}/`,
      "--file=never",
      "--probe=false",
      "--channel=never",
    ]
  ) {
    assertFields(await box.run("echo boom; false", condition), failed);
    await endUnseen(box, "echo boom; false");
    assertFields(await box.json("wait", "t", condition), failed);
    assertFields(await box.json("wait", "t", condition, "--timeout=1ms"), { status: "timeout" });
  }
  await box.run("read -p '? '; echo boom; false");
  assertFields(await box.json("send", "t", "--enter", "--file=never"), { exit_code: 1 });
});

test("a success ends a pattern wait, unless a background job remains", async (box) => {
  await box.open();
  assertFields(await box.run("echo no", "--pattern=yes"), { status: "done", exit_code: 0 });
  const job = await box.run(`{ ${gate("a")}; echo yes; } &`, "--pattern=^yes", "--timeout=400ms");
  assertFields(job, { status: "timeout" });
  box.write("a", "");
  assertFields(await follow(box, job.next[0].replace("400ms", "30s")), { output: "yes" });
  await box.run("wait");
  assertFields(await box.run("sleep 0.2 &", "--pattern=^yes"), { status: "done", exit_code: 0 });
});

test("a prompt ends a wait once, and --done every time", async (box) => {
  await box.open();
  assertFields(await box.run("read -p 'Name: '", "--file=never"), { status: "awaiting-input" });
  assertFields(await box.json("wait", "t", "--file=never", ...SHORT), { status: "timeout" });
  assertFields(await box.json("wait", "t", "--done"), { status: "awaiting-input" });
}, NEEDS_PROC);

test("with no command to watch, a wait is armed ahead of another caller", async (box) => {
  await box.open();
  const first = box.json("wait", "t", "--done");
  await box.run("(exit 6)");
  assertFields(await first, { status: "done", exit_code: 6 });
  const { cursor } = await box.json("peek", "t");
  assertFields(await box.json("wait", "t", "--pattern=later", ...SHORT), { status: "timeout" });
  const waiting = box.json("wait", "t", "--pattern=later", "--since", cursor);
  await box.run("true");
  await box.run("echo later");
  assertFields(await waiting, { status: "pattern-found" });
});

test("a death ends every wait, also one that starts afterwards", async (box) => {
  await box.open();
  const dead = { status: "dead", exit_code: 7, code: 7 };
  assertFields(await checked(box, "run", "t", "echo bye; exit 7", "--file=never"), dead);
  for (
    const condition of ["--done", "--idle=1", "--pattern=bye", "--screen-gone=x", "--channel=never"]
  ) {
    assertFields(await checked(box, "wait", "t", condition), dead);
  }
  assertFields(await box.json("wait", "t", "--pattern=bye", "--since=start"), { output: "bye" });
});

test("--check tells the outcomes apart", async (box) => {
  await box.open();
  const rows = [
    [["run", "t", "(exit 9)"], "done", 9],
    [["run", "t", "echo hit; read -p '? '; sleep 99", "--pattern=hit"], "pattern-found", 0],
    [["wait", "t", "--done"], "awaiting-input", 125],
    [["send", "t", "--enter", "--done", ...SHORT], "timeout", 124],
    [["run", "t", "true"], "error", 125],
    [["send", "t", "--key=C-c", "--done"], "done", 130],
    [["run", "t", "sleep 99", ...SHORT], "running", 124],
    [["send", "t", "--text=x"], "sent", 0],
    [["wait", "--file=."], "ready", 0],
    [["wait", "nosuch"], "error", 125],
  ];
  for (const [args, status, code] of rows) {
    assertFields(await checked(box, ...args), { status, code });
  }
  await box.json("kill", "t");
  const { status, exit_code = 125, code } = await checked(box, "wait", "t", "--done");
  assertEquals([status, code], ["dead", exit_code]);
});
