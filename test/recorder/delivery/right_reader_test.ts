/** Input goes to the shell or the question that it was meant for, or nowhere. */
import { assert, assertMatch } from "@std/assert";
import { assertError, signal } from "../../support/faults.ts";
import { assertNotStored } from "../../support/person.ts";
import { assertFields, eventually, exists, test } from "../../support/sandbox.ts";
import { inShells, openShell } from "../../support/shells.ts";
import { canLogIn, SSH_PROGRAMS, startSshd } from "../../support/sshd.ts";
import { identify } from "../../../lib/system/processes.ts";

const SSH = { needs: canLogIn() ? SSH_PROGRAMS : ["an account that can log in"] };

/** Waits for the commands to end by the state file, since any reply would tell of that. */
function untilDepth(box, depth) {
  return eventually(() => box.stateOf().running.length === depth);
}

async function logIn(box) {
  const [{ command }] = await Promise.all([startSshd(box), openShell(box, "bash")]);
  const reply = await box.run(command);
  assertFields(reply, { status: "awaiting-input", next: ['pairmux run t "..." --nested'] });
  return command;
}

test("when the link drops, a nested command is refused and doesn't run here", async (box) => {
  const ssh = await logIn(box);
  const far = await box.run("echo $PPID", "--nested");
  signal(identify(Number(far.output)), "SIGKILL");
  await untilDepth(box, 0);
  const refused = await box.run(`touch ${box.work}/x`, "--nested");
  assertError(refused, "E_ENDED", /exit code 255.*not delivered/);
  assertFields(refused, { cmd: 1, exit_code: 255 });
  const again = await box.run(`touch ${box.work}/x`, "--nested", "--replace");
  assertError(again, "E_ENDED", /nested shell \(ssh .* has ended.*not delivered/);
  assert(ssh.startsWith((await box.json("peek", "t")).nested_ended.replace("…", "")));
  assertFields(await box.run("ls"), { exit_code: 0, output: undefined, nested_ended: undefined });
}, SSH);

test("the reply that sees the link drop says so", async (box) => {
  await logIn(box);
  await box.run("echo up; read go; kill -9 $PPID", "--nested", "--pattern", "^up");
  const reply = await box.json("send", "t", "--enter", "--done");
  assertFields(reply, { status: "done", exit_code: 255 });
  assertMatch(reply.nested_ended, /^ssh /);
}, SSH);

test("a plain run at a nested prompt is refused, and its hint runs it there", async (box) => {
  await logIn(box);
  for (const flags of [[], ["--replace"]]) {
    const refused = await box.run('echo "at ${SSH_CONNECTION%% *}"', ...flags);
    assertError(refused, "E_BUSY", /nested shell.*not delivered/);
    assertMatch((await box.shell(refused.error.hint)).stdout, /^at 127\.0\.0\.1$/m);
  }
}, SSH);

inShells(["bash", "fish"], "--nested needs a nested shell", async (_, __, box) => {
  assertError(await box.run("touch x", "--nested"), "E_ENDED", /no nested shell.*not delivered/);
  assert(!exists(`${box.work}/x`));
});

inShells(
  ["bash"],
  "when an inner shell ends unseen, the outer gets nothing",
  async (_, __, box) => {
    await box.run("env -i sh");
    await box.run("sh", "--nested");
    signal(identify(Number((await box.run("echo $$", "--nested")).output)), "SIGKILL");
    await untilDepth(box, 1);
    assertError(await box.run("touch x", "--nested"), "E_ENDED", /command 2.*exit code 137/);
    assertFields(await box.run("ls", "--nested"), { exit_code: 0, output: undefined });
  },
);

inShells(
  ["bash", "zsh", "dash"],
  "lines that a nested shell never read don't run in ours",
  async (t, _, box) => {
    await box.run("env -i sh");
    const far = identify(Number((await box.run("echo $$", "--nested")).output));
    await eventually(async () => (await box.json("peek", "t")).status === "awaiting-input");
    // Its parent takes the tty back, with the lines still in it.
    const shell = box.stateOf().processes.shell;
    signal(shell, "SIGSTOP");
    signal(far, "SIGKILL");
    const attempt = box.run("touch x", "--nested", "--timeout", "2s");
    await eventually(() => box.stateOf().resume.typed);
    signal(shell, "SIGCONT");
    assertError(await attempt, "E_ENDED", /exit code 137/);
    await eventually(async () => (await t.run("echo ok").catch(() => {}))?.output === "ok");
    assert(!exists(`${box.work}/x`));
  },
);

inShells(["bash"], "--replace says what it stopped", async (t) => {
  assertFields(await t.run("true", { replace: true }), { replaced: undefined });
  await t.run("echo up; sleep 99", { pattern: "up" });
  assertFields(await t.run("echo next", { replace: true }), {
    output: "next",
    replaced: { cmd: 2, text: "echo up; sleep 99" },
  });
});

inShells(["bash"], "input goes to the command that replaced a question", async (t, _, box) => {
  assertFields(await t.run("read -p 'Name? ' x"), { status: "awaiting-input" });
  await t.run("echo up; read x; echo got $x", { replace: true, pattern: "up" });
  const reply = await box.json("send", "t", "--text=new", "--enter", "--pattern=^got");
  assertFields(reply, { status: "pattern-found" });
  assertMatch(reply.output, /^got new$/m);
});

inShells(
  ["bash", "zsh", "fish", "dash"],
  "an answer that comes too late is refused",
  async (_, __, box) => {
    const secret = `s${crypto.randomUUID()}`;
    const asks = "bash -c 'echo $$ >pid; read -sp Password: x'";
    assertFields(await box.run(asks), { status: "awaiting-input" });
    signal(identify(Number(Deno.readTextFileSync(`${box.work}/pid`))), "SIGINT");
    await untilDepth(box, 0);
    const refused = await box.json("send", "t", "--stdin", "--enter", { input: secret });
    assertError(refused, "E_ENDED", /command 1.*exit code 130.*not delivered/);
    assertFields(refused, { cmd: 1, exit_code: 130 });
    assertMatch(refused.output, /^Password:/);
    await assertNotStored(box, secret);
    // The refusal has said so, and the shell is now anyone's to type at.
    assertFields(await box.json("send", "t", "--text", "echo hi", "--enter", "--done"), {
      output: "hi",
    });
  },
);

for (const told of [["peek", "t"], ["wait", "t", "--done"], ["run", "t", "true"]]) {
  inShells(
    ["bash"],
    `once ${told[0]} has shown the end, text goes to the shell`,
    async (_, __, box) => {
      assertFields(await box.run("read -p 'Name? ' x"), { status: "awaiting-input" });
      await box.json("send", "t", "--key", "C-c");
      await untilDepth(box, 0);
      await box.json(...told);
      assertFields(await box.json("send", "t", "--text", "echo hi", "--enter", "--done"), {
        output: "hi",
      });
    },
  );
}

test("a late secret doesn't answer the next question of the same command", async (box) => {
  await openShell(box, "bash");
  const script = "stty -echo; printf Password:; sh -c 'echo $$ >pid; read x'; stty echo; echo; " +
    "read -p 'Name: ' y";
  const ask = async () => {
    const reply = await box.run(script);
    assertFields(reply.prompt, { kind: "secret" });
  };
  const untilQuestion = (id) => eventually(() => box.stateOf().question?.id === id);
  const answer = (text) => box.json("send", "t", "--text", text, "--enter");

  await ask();
  assertFields(await answer("in-time"), { status: "sent" });
  await untilQuestion(2);
  assertFields(await answer("Ada"), { status: "sent" });
  await box.json("wait", "t", "--done");

  await ask();
  signal(identify(Number(Deno.readTextFileSync(`${box.work}/pid`))), "SIGKILL");
  await untilQuestion(4);
  assertError(await answer("hunter2-late"), "E_ENDED", /now asks "Name: ".*not delivered/);
  assertFields(await answer("Ada"), { status: "sent" });
  await assertNotStored(box, "hunter2-late");
});
