import { assertEquals, assertMatch } from "@std/assert";
import { assertFields, NEEDS_PROC, test } from "../../support/sandbox.ts";

test("a program that starts to read in silence is found, by a wait and by peek", async (box) => {
  await box.exec(["mkfifo", "gate"]);
  await box.open();
  const open = () => box.exec(["sh", "-c", "echo >gate"]);
  assertFields(await box.run("read <gate; cat", "--timeout", "1500ms"), { status: "running" });
  const waited = box.json("wait", "t", "--done");
  await open();
  assertFields(await waited, { status: "awaiting-input" });

  await box.run("read <gate; read -s", "--replace", "--timeout", "200ms");
  await open();
  assertEquals((await box.untilStatus("awaiting-input")).prompt.kind, "secret");
}, NEEDS_PROC);

test("a prompt that gives up in silence is no longer reported", async (box) => {
  await box.run("read -t 1 -p 'Quick: ' x; sleep 99", "--create");
  assertFields(await box.untilStatus("running"), { prompt: undefined });
}, NEEDS_PROC);

test("a terminal's own program can ask", async (box) => {
  await box.json("new", "--name", "t", "--cmd", "printf 'Name: '; read x; echo hi $x; exit 3");
  assertFields(await box.json("wait", "t", "--done"), {
    status: "awaiting-input",
    prompt: { text: "Name: ", kind: "line", certain: true },
  });
  assertFields(await box.json("send", "t", "--text", "Ada", "--enter", "--done"), {
    status: "dead",
    exit_code: 3,
    output: "Ada\nhi Ada",
  });
}, NEEDS_PROC);

test("git log opens no pager", async (box) => {
  await box.open();
  const commit = "commit refs/heads/main\ncommitter a <a@b> 0 +0000\ndata 1\nx\n";
  await box.exec(["git", "init", "-q", "-b", "main"]);
  await box.exec(["git", "fast-import"], { input: commit.repeat(200) });
  assertFields(await box.run("git log"), { status: "done", exit_code: 0 });
}, { needs: ["git"] });

test("a secret is handed to a person, and one that is sent is stored nowhere", async (box) => {
  const asked = await box.run("printf 'Widget: '; read -s x; echo; echo ${#x}", "--create");
  assertFields(asked, { next: ["pairmux wait t --human"] });
  assertMatch(asked.for_human, /attach t@work-\w+$/);
  const reply = await box.json("send", "t", "--text", "hunter2-xyzzy", "--enter", "--done");
  assertFields(reply, { status: "done", output: "13" });
  assertFields(await box.exec(["grep", "-r", "-D", "skip", "xyzzy", box.state]), { stdout: "" });
});

test("a redacted value that is printed in two pieces shows nowhere", async (box) => {
  await box.open("t", "--redact", "TOKEN", { env: { TOKEN: "front-xyzzy-back" } });
  const replies = [
    await box.run("printf ${TOKEN%-*}; read -s; echo -${TOKEN##*-}"),
    await box.json("peek", "t", "--screen"),
    await box.json("send", "t", "--enter", "--done"),
    await box.json("peek", "t", "--screen", "--ansi"),
  ];
  assertFields(replies[2], { status: "done" });
  assertEquals(JSON.stringify(replies).match(/.{0,80}xyzzy/), null);
  assertFields(await box.exec(["grep", "-r", "-D", "skip", "xyzzy", box.state]), { stdout: "" });
});
