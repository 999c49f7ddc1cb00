import { assertEquals, assertRejects } from "@std/assert";
import { hasProc } from "../../../lib/system/processes.ts";
import { assertFields, eventually } from "../../support/sandbox.ts";
import { inShells } from "../../support/shells.ts";

const SHELLS = ["bash", "zsh", "fish", "dash"];
const GATED = "sh -c 'until [ -e go ]; do sleep .02; done'";

function enter(t, text, options = { done: true }) {
  return t.terminal.send({ text, enter: true, timeout: "20s", ...options });
}

function assertDone(reply, exit_code, output) {
  assertFields(reply, { status: "done", exit_code, output });
}

inShells(SHELLS, "a send of several lines answers for the last", async (t, shell) => {
  const lines = "echo a\nsleep .2; echo TWO; sh -c 'exit 4'";
  assertDone(await enter(t, lines), 4, "a\nTWO");
  assertDone(await enter(t, lines, { paste: true, done: true }), 4, "a\nTWO");
  assertDone(await enter(t, "false\r\necho a\r\necho b\r\n"), 0, "a\nb");
  // Only /proc shows that a silent command is reading, and is to get the next line.
  if (hasProc()) {
    assertDone(await enter(t, "head -n 1 >got\nanswer\ncat got; false"), 1, "answer\nanswer");
  }
  const loop = shell === "fish" ? "for i in 1 2\necho $i\nend" : "for i in 1 2\ndo echo $i\ndone";
  assertDone(await enter(t, `${loop}\nsh -c 'exit 3'`), 3, "1\n2");
  assertFields(await enter(t, `false\n${lines}`, { pattern: "TWO" }), {
    status: "pattern-found",
    output: "a\nTWO",
  });
});

inShells(["bash", "dash"], "lines wait their turn, and Ctrl-C drops them", async (t, _, box) => {
  assertFields(await enter(t, `${GATED}\necho second`, {}), { status: "sent" });
  assertEquals((await assertRejects(() => t.run("echo no"))).code, "E_BUSY");
  box.write("go", "");
  await t.untilJournalHas("second");

  await enter(t, "sh -c 'echo go; exec sleep 99'\ntouch x", { pattern: "^go" });
  assertFields(await t.terminal.send({ key: "C-c", done: true }), { exit_code: 130 });
  await t.gives("ls", "go");
});

inShells(SHELLS, "a send that starts no command has no exit code", async (t, _, box) => {
  await t.gives("sh -c 'exit 5'", "", 5);
  assertFields(await enter(t, ""), { status: "idle", exit_code: undefined });
  assertFields(await enter(t, "", { idle: 50 }), { status: "idle", exit_code: undefined });
  assertFields(await enter(t, 'echo "open'), { status: "awaiting-input", exit_code: undefined });
  assertDone(await enter(t, 'shut"'), 0, "open\nshut");
  assertFields(await enter(t, 'true\necho "open'), {
    status: "awaiting-input",
    exit_code: undefined,
  });
  await t.gives("echo ok", "ok");
  await eventually(async () =>
    /ok\n.*[#$%>]/s.test((await t.terminal.peek({ screen: true })).output)
  );
  assertFields(await box.json("send", "t", "--key", "C-d", "--done"), { status: "dead" });
});
