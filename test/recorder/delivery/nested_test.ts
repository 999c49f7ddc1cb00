import { assert, assertEquals, assertRejects } from "@std/assert";
import { Person } from "../../support/person.ts";
import { assertFields, eventually, test } from "../../support/sandbox.ts";
import { inShells, openShell } from "../../support/shells.ts";
import { canLogIn, SSH_PROGRAMS, startSshd } from "../../support/sshd.ts";

async function nestedGives(t, command, [output, code]) {
  assertFields(await t.run(command, { nested: true }), {
    status: "done",
    exit_code: code,
    output: output || undefined,
  });
}

async function startJobAndHidePrompt(t) {
  const gate = `${t.box.work}/gate`;
  await t.run(`(sh -c 'until [ -e ${gate} ]; do sleep .02; done; echo listening' &)`, {
    nested: true,
  });
  await eventually(async () => (await t.terminal.peek()).status === "awaiting-input");
  t.box.write("gate", "");
  await eventually(async () => (await t.journal()).at(-1).endsWith(" listening"));
}

async function useNestedShell(t, opener) {
  assertFields(await t.run(opener), { status: "awaiting-input" });
  assertEquals((await assertRejects(() => t.run("true"))).code, "E_BUSY");
  await nestedGives(t, "false", ["", 1]);
  await nestedGives(t, "cd /; V='a\t!b'\ncat <<Z\n$V é\nZ", ["a\t!b é", 0]);
  await nestedGives(t, "printf $PWD; (exit 7)", ["/", 7]);
  await nestedGives(t, `echo ${"9".repeat(20_000)}`, ["9".repeat(20_000), 0]);
  assertEquals((await t.run('echo "open', { nested: true })).exit_code > 0, true);

  await startJobAndHidePrompt(t);
  assertEquals((await assertRejects(() => t.run("true"))).hint.args.nested, true);
  await nestedGives(t, "echo past it", ["past it", 0]);

  await t.run("sh -c 'echo up; exec sleep 99'", { nested: true, pattern: "up" });
  assertEquals((await assertRejects(() => t.run("true", { nested: true }))).code, "E_BUSY");
  assertFields(await t.terminal.send({ key: "C-c", done: true }), { exit_code: 130 });

  assertFields(await t.run("exit 6", { nested: true }), { status: "done", exit_code: 6 });
  await eventually(async () => (await t.terminal.peek()).status === "idle");
  await t.gives("echo home", "home");
  assertEquals((await t.journal()).filter((line) => /_pm|7771/.test(line)), []);
}

for (const far of ["sh", "bash --norc", "zsh -f", "busybox ash"]) {
  inShells(["bash"], `run --nested drives ${far}`, (t) => {
    return useNestedShell(t, `env -i HOME="$HOME" PATH="$PATH" LANG=$LANG TERM=$TERM ${far}`);
  }, { needs: [far.split(" ")[0]] });
}

test("run --nested drives a shell over ssh", async (box) => {
  const [{ command }, t] = await Promise.all([startSshd(box), openShell(box, "bash")]);
  await useNestedShell(t, command);
}, { needs: canLogIn() ? SSH_PROGRAMS : ["an account that can log in"] });

inShells(["bash", "zsh", "fish", "dash"], "nested shells can be nested", async (t) => {
  await t.run("env -i sh");
  assertFields(await t.run("V=inner sh", { nested: true }), { status: "awaiting-input" });
  await nestedGives(t, "echo $V; false", ["inner", 1]);
  await nestedGives(t, "exit 3", ["", 3]);
  await nestedGives(t, 'echo "[$V]"', ["[]", 0]);
});

inShells(["bash"], "run --nested types nothing at a prompt that isn't a shell's", async (t) => {
  for (
    const asker of ["read -sp 'Password: ' x", "read -p '$ ' x", "sh -c 'printf \"> \"; read x'"]
  ) {
    assertFields(await t.run(`${asker}; echo "[$x]"`), { status: "awaiting-input" });
    assertEquals((await assertRejects(() => t.run("true", { nested: true }))).code, "E_BUSY");
    await t.terminal.send({ enter: true, done: true });
    assertEquals((await t.journal()).at(-1).slice(-2), "[]");
  }
});

inShells(["bash"], "a nested dash's prompts stay out, however many lines are typed", async (t) => {
  await t.run("env -i dash");
  for (const command of ["echo a", `echo a # ${"x".repeat(3000)}`, "true\necho a >&2"]) {
    await nestedGives(t, command, ["a", 0]);
  }
  assertEquals((await t.journal()).filter((line) => !/^\$ |^[#$] $/.test(line)), ["a", "a", "a"]);
}, { needs: ["dash"] });

inShells(["bash"], "a hidden nested prompt is not trusted once anyone has typed", async (t) => {
  const isRefused = async () => {
    const { code, hint } = await assertRejects(() => t.run("touch ran", { nested: true }));
    assertEquals([code, hint.command], ["E_BUSY", "peek"]);
  };
  await t.run("bash --norc");
  await startJobAndHidePrompt(t);
  await t.terminal.send({ text: "echo $((6 * 7)); sleep 99", enter: true, pattern: "42" });
  await isRefused();
  await t.terminal.send({ key: "C-c", done: true });

  Deno.removeSync(`${t.box.work}/gate`);
  await startJobAndHidePrompt(t);
  await using person = await Person.at(t.box);
  await person.attach();
  // The shell itself reads this, as it would at its prompt.
  await person.enter("echo $((7 * 8)); read line");
  await t.untilJournalHas("56");
  await person.leave();
  await isRefused();
});

inShells(
  ["bash"],
  "lines that come amid a nested command's echo are kept beside a job",
  async (t) => {
    await t.run("bash --norc");
    await startJobAndHidePrompt(t);
    // This prints after each line that is typed, which a job would do only by chance.
    await t.run("PROMPT_COMMAND='echo tick-$((n += 1))'", { nested: true });
    const { output } = await t.run("unset PROMPT_COMMAND; echo $n", { nested: true });
    const journal = await t.journal();
    assert(output > 2);
    assertEquals(
      journal.filter((line) => /tick-\d|_pm/.test(line)),
      Array.from({ length: output }, (_, at) => `tick-${at + 1}`),
    );
  },
);
