import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertNotStored, Person } from "../../support/person.ts";
import { assertFields, eventually, exists, test, which } from "../../support/sandbox.ts";

const PASSWORD = "tr0ub4dor-3";
/** It checks the password by its length, so that the command holds no copy of it. */
const LOGIN = `until read -rsp 'Password: ' word; echo; [ \${#word} = ${PASSWORD.length} ]; do
  echo Sorry; done; echo welcome`;

/** Starts a wait, and returns once it is waiting: its notification is the sign. */
async function startWait(box, condition = "--human") {
  const told = `${box.work}/told`;
  if (exists(told)) Deno.removeSync(told);
  box.write(
    "bin/notify-send",
    `#!/bin/sh\nprintf '%s\\n' "$@" >${told}.new; mv ${told}.new ${told}`,
    0o755,
  );
  const env = { PATH: `${box.work}/bin:${box.env.PATH}` };
  const reply = box.json("wait", "t", condition, "--notify", { env });
  await eventually(() => exists(told));
  return { reply, notification: Deno.readTextFileSync(told) };
}

test("a password is handed to a person", async (box, t) => {
  await box.open("t", "--record");
  await using person = await Person.at(box, { columns: 100 });
  const asked = await box.run(LOGIN);
  assertFields(asked, { status: "awaiting-input", next: ["pairmux wait t --human"] });

  await t.step("for_human works from a shell with another PATH, state dir and socket", async () => {
    // It has a tmux that the server won't talk to, and no pairmux.
    box.write("other/tmux", "#!/bin/sh\necho 'protocol version mismatch' >&2; exit 1", 0o755);
    Deno.symlinkSync(which("env"), `${box.work}/other/env`);
    const elsewhere = `PATH=${box.work}/other PAIRMUX_STATE_DIR=${box.work}/s PAIRMUX_SOCKET=x`;
    await person.attach(`(unset PAIRMUX_TMUX; export ${elsewhere}; ${asked.for_human})`);
    await person.sees(/Password:/);
  });
  await t.step(
    "--notify tells them, and a wrong password comes back as awaiting-input",
    async () => {
      const { reply, notification } = await startWait(box);
      assertEquals(notification, "pairmux\nAn agent is waiting for you in t\n");
      await person.sees(/waiting for you/);
      await eventually(async () => await person.format("#{window_bell_flag}") === "1");
      await person.enter("wrong");
      assertFields(await reply, { status: "awaiting-input", for_human: asked.for_human });
    },
  );
  await t.step("so does one that was typed before the wait", async () => {
    await person.enter("wrong");
    await person.sees(/(Sorry[^]*){2}Password:/);
    await box.untilStatus("awaiting-input");
    assertFields(await box.json("wait", "t", "--human"), { status: "awaiting-input" });
  });
  await t.step("the right one ends the wait, with the command's result", async () => {
    const { reply } = await startWait(box);
    await person.enter(PASSWORD);
    assertFields(await reply, { status: "human-done", exit_code: 0 });
    assertMatch((await reply).output, /welcome$/);
  });
  await t.step("an answer given before the wait is not missed, and is told once", async () => {
    await box.run(LOGIN);
    await person.enter(PASSWORD);
    await box.untilStatus("idle");
    assertFields(await box.json("wait", "t", "--human"), { status: "human-done", exit_code: 0 });
    assertFields(await box.json("wait", "t", "--human", "--timeout", "0s"), { status: "timeout" });
  });
  await t.step("nor is one after which the program asks something else", async () => {
    await box.run(`${LOGIN}; read -p 'db> ' query`);
    await person.enter(PASSWORD);
    await person.sees(/db>\n/);
    await box.untilStatus("awaiting-input");
    const reply = await box.json("wait", "t", "--human", "--timeout", "10s");
    assertFields(reply, { status: "human-done" });
    assertFields(reply.prompt, { kind: "line" });
  });
  await t.step("half an answer is no answer", async () => {
    await person.press("abc");
    await person.sees(/db> abc/);
    assertFields(await box.json("wait", "t", "--human", "--timeout", "400ms"), {
      status: "timeout",
    });
    const { reply } = await startWait(box);
    await person.press("Enter");
    assertFields(await reply, { status: "human-done", exit_code: 0 });
  });
  await t.step("a program that pauses before it refuses, as sudo does, fools no wait", async () => {
    await box.run("read -rsp 'Password: ' a; echo; sleep .5; read -rsp 'Password: ' b");
    const { reply } = await startWait(box);
    await person.enter("wrong");
    assertFields(await reply, { status: "awaiting-input" });
    await box.json("send", "t", "--enter", "--done");
  });
  await t.step("a program that runs on after the password ends the wait too", async () => {
    await box.run(`${LOGIN}; sleep 600`);
    const { reply } = await startWait(box);
    await person.enter(PASSWORD);
    assertFields(await reply, { status: "human-done", exit_code: undefined });
  });
  await t.step("a note ends it", async () => {
    const { reply } = await startWait(box);
    await box.json("note", "t", "go on without me");
    assertFields(await reply, { status: "human-done", notes: ["go on without me"] });
  });
  await t.step("the password is nowhere in the state dir", async () => {
    await assertNotStored(box, PASSWORD);
    assert(!(await person.screen()).includes(PASSWORD));
  });
});

test("a note is delivered once", async (box, t) => {
  await box.open("t");
  await t.step("peek and ls leave it, and run takes it", async () => {
    assertFields(await box.json("note", "t", "one"), { status: "noted", terminal: "t" });
    await box.json("note", "t", "two\nlines");
    assertFields(await box.json("peek", "t"), { notes: ["one", "two\nlines"] });
    assertFields((await box.json("ls")).terminals[0], { notes: 2 });
    assertFields(await box.run("true"), { notes: ["one", "two\nlines"] });
    assertFields(await box.run("true"), { notes: undefined });
  });
  await t.step("of several waiters, one gets it and the rest wait on", async () => {
    const pending = new Set();
    while (pending.size < 3) pending.add((await startWait(box, "--note")).reply);
    for (const text of ["a", "b", "c"]) {
      await box.json("note", "t", text);
      const [wait, reply] = await Promise.race(
        [...pending].map(async (wait) => [wait, await wait]),
      );
      pending.delete(wait);
      assertFields(reply, { status: "note", notes: [text] });
    }
  });
  await t.step("its escapes are shown as text", async () => {
    await box.json("note", "t", "\x1b]0;x\x07\x9b2J");
    const { stdout } = await box.cli("wait", "t", "--note");
    assert(stdout.includes("note: \\x1b]0;x\\x07\\x9b2J"), stdout);
  });
  await t.step("report works inside a terminal, and only there", async () => {
    assertFields((await box.json("report", "x")).error, { code: "E_BAD_ARGS" });
    assertFields(await box.run(`${box.bin} report half; sleep 600`, "--note"), {
      status: "note",
      notes: ["half"],
    });
  });
  await t.step("it outlives its terminal", async () => {
    await box.json("note", "t", "last words");
    await box.json("kill", "t");
    assertFields(await box.json("wait", "t", "--note"), { notes: ["last words"] });
    assertFields(await box.json("wait", "t", "--note"), { status: "dead", notes: undefined });
    assertFields((await box.json("note", "t", "late")).error, { code: "E_DEAD" });
  });
});
