import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertError, contentsOf, signal } from "../support/faults.ts";
import { assertFields, test } from "../support/sandbox.ts";

const SECRET = "hunter2-tok3n";
const WITH_TOKEN = { env: { TOKEN: SECRET } };

function assertNotStored(box, value) {
  const files = Object.entries(contentsOf(box.state));
  assertEquals(files.filter(([, text]) => text.includes(value)).map(([path]) => path), []);
}

test(
  "--create on a live terminal accepts the settings that it has, and refuses others",
  async (box) => {
    const flags = [
      ...["--redact", "TOKEN", "--env", "MODE=plain-value", "--shell", "dash", "--no-rc"],
      ...["--size", "90x30", "--max-journal", "1M", "--record", "--cwd", "."],
    ];
    const create = (...rest) => box.run("echo $MODE | wc -c", "--create", ...rest);
    assertFields(await create(...flags, WITH_TOKEN), { output: "12" });
    for (const same of [[...flags, WITH_TOKEN], ["--redact", "TOKEN"], ["--env", "LANG=C.UTF-8"]]) {
      assertFields(await create(...same), { output: "12", reopened: undefined });
    }
    const others = [
      ["--redact", "HOME"],
      ["--redact", "TOKEN", { env: { TOKEN: "a-newer-token" } }],
      ["--env", "MODE=other-value"],
      ["--env", "MORE=1"],
      ["--shell", "bash"],
      ["--size", "80x24"],
      ["--max-journal", "0"],
    ];
    for (const other of others) {
      const reply = await create(...other);
      assertError(reply, "E_BAD_ARGS", RegExp(`${other[0]}.*not delivered`));
      assert(!/-value|-token/.test(reply.error.message), reply.error.message);
    }
    await box.open("u");
    for (const flag of ["--no-rc", "--record"]) {
      assertError(await box.json("run", "u", ":", "--create", flag), "E_BAD_ARGS", RegExp(flag));
    }
    assertEquals((await box.json("log", "t", "--cmds")).commands.length, 4);
    assertNotStored(box, "plain-value");
  },
  { needs: ["dash"] },
);

test("--create opens a dead terminal as it was, and says how it died", async (box) => {
  box.write("~/.bashrc", "RC=read\n");
  const cwd = box.write("d/file", "").replace("/file", "");
  await box.open("t", "--redact", "TOKEN", "--cwd", cwd, "--no-rc", "--size", "90x30", WITH_TOKEN);
  await box.run("cd /; exit 3");
  const report = 'echo "$TOKEN [$RC] ${BASH_VERSION:+bash}"; pwd; stty size';
  const output = `[redacted] [] bash\n${cwd}\n30 90`;
  assertFields(await box.run(report, "--create", { env: { TOKEN: SECRET, SHELL: "/bin/sh" } }), {
    output,
    reopened: { died: "exited", exit_code: 3, cmd: 1 },
  });
  await box.json("kill", "t");
  const { stdout } = await box.cli("run", "t", report, "--create", WITH_TOKEN);
  assertMatch(stdout, /redacted[^]*reopened: the terminal had been killed/);

  const { supervisor, recorder, pane } = box.stateOf().processes;
  for (const process of [supervisor, recorder, pane]) signal(process, "SIGKILL");
  await box.untilStatus("dead");
  assertFields(await box.run("stty size", "--create", "--size", "70x20", WITH_TOKEN), {
    output: "20 70",
    reopened: { died: "crashed" },
  });

  // The hint after a death is `new`, and following it must not unmask the journal.
  await box.json("kill", "t");
  await box.open("t", WITH_TOKEN);
  assertFields(await box.run("echo $TOKEN"), { output: "[redacted]" });
  assertNotStored(box, SECRET);
});

test("an error tells of the reopening or the stop that came before it", async (box) => {
  await box.run("exit 3", "--create");
  const refusal = await box.run("touch ran", "--create", "--nested");
  assertError(refusal, "E_ENDED", /no nested shell/);
  assertFields(refusal, { reopened: { died: "exited", exit_code: 3, cmd: 1 } });

  await box.json("kill", "t");
  const { stderr } = await box.cli("run", "t", "touch ran", "--create", "--nested");
  assertMatch(stderr, /E_ENDED.*\nreopened: the terminal had been killed\n/);

  const text = "exec sh -c 'echo up; exec sleep 900'";
  await box.run(text, "--pattern", "up");
  const stopped = await box.run("touch ran", "--replace");
  assertError(stopped, "E_DEAD", /not delivered/);
  assertFields(stopped, { replaced: { cmd: 2, text } });

  box.write("~/.bashrc", "exit 7\n");
  const stillborn = await box.run("touch ran", "--create");
  assertError(stillborn, "E_DEAD", /exited as it started/);
  assert(stillborn.reopened);
});

test("what can't be restored is named, and nothing is opened", async (box) => {
  const cwd = box.write("d/file", "").replace("/file", "");
  await box.open("t", "--redact", "TOKEN", "--env", "MODE=x", "--cwd", cwd, WITH_TOKEN);
  await box.json("kill", "t");
  Deno.removeSync(cwd, { recursive: true });
  const refusal = await box.run("touch ran", "--create");
  assertError(refusal, "E_BAD_ARGS", /\/d is gone.*--env MODE.*--redact TOKEN.*not delivered/);
  assertFields(await box.json("peek", "t"), { status: "dead" });
  const mended = ["--create", "--cwd", ".", "--env", "MODE=y", WITH_TOKEN];
  assertFields(await box.run("echo $MODE $TOKEN", ...mended), { output: "y [redacted]" });

  await box.json("new", "--name", "p", "--cmd", "true");
  await box.untilStatus("dead", "p");
  assertError(await box.json("run", "p", "pwd", "--create"), "E_BAD_ARGS", /--cmd/);
});

test("children inherit masking, without the variable and in another set too", async (box) => {
  await box.open("t", "--redact", "TOKEN", WITH_TOKEN);
  box.write("token", SECRET);
  await box.run(`env -u TOKEN ${box.bin} new child; ${box.bin} --socket other new cousin`);
  await box.json("run", "child", `${box.bin} new grandchild`);
  for (const target of [["child"], ["grandchild"], ["cousin", "--socket", "other"]]) {
    assertFields(await box.json("run", ...target, "cat token"), { output: "[redacted]" });
  }
  await box.json("kill", "child");
  assertError(await box.json("run", "child", ":", "--create"), "E_BAD_ARGS", /--redact TOKEN/);
  assertNotStored(box, SECRET);
});

test("a command that kill ended stays dead after its terminal's name is reused", async (box) => {
  const { cursor } = await box.run("echo up; sleep 900", "--create", "--pattern", "up");
  await box.json("kill", "t");
  await box.run("echo later", "--create");
  for (const [which, first] of [[["--cmd", 1], "up"], [["--since", cursor], ""]]) {
    const reply = await box.json("wait", "t", "--done", ...which);
    assertFields(reply, { status: "dead", exit_code: undefined, next: ["pairmux log t --cmd 1"] });
    const { output = "" } = reply;
    assertEquals([/^up/.exec(output)?.[0] ?? "", output.includes("later")], [first, false]);
  }
  assertFields(await box.json("wait", "t", "--done", "--cmd", 2), { status: "done", exit_code: 0 });
});
