import { assert, assertEquals, assertMatch } from "@std/assert";
import { Person } from "../../support/person.ts";
import { assertFields, eventually, test } from "../../support/sandbox.ts";

test("a person attaches from inside their own tmux", async (box, t) => {
  await box.open("t");
  await using person = await Person.at(box);
  await box.run("seq 100");

  await t.step("they see the name, how to leave, and the cursor's part of the screen", async () => {
    assertMatch(await person.attach(), /pairmux: t .*part of 120x50.*Ctrl-Q/);
    await person.sees(/^100$/m);
  });
  await t.step("their window leaves the terminal's size alone", async () => {
    await person.resize(70, 15);
    await person.sees(/^100\n[^]*to leave\n$/m);
    assertFields(await box.run("stty size"), { output: "50 120" });
    await person.sees(/stty size\n50 120/);
  });
  await t.step("their command is journalled", async () => {
    await person.enter("echo by-$((6 * 7)); (exit 3)");
    await eventually(async () =>
      assertFields(await box.json("log", "t", "--cmd", 3), { output: "by-42", exit_code: 3 }) ??
        true
    );
    const { commands } = await box.json("log", "t", "--cmds");
    assertEquals(commands.at(-1).text, "echo by-$((6 * 7)); (exit 3)");
  });
  await t.step(
    "tmux's keys can't split the terminal, and scrolling back holds up no run",
    async () => {
      await person.press("C-b", "%", "C-b", "c", "C-b", "[");
      await person.press("PPage");
      await eventually(async () =>
        (await box.tmux("list-panes", "-a", "-F", "#{pane_in_mode}")).stdout === "1\n"
      );
      assertFields(await box.run("stty size"), { output: "50 120" });
    },
  );
  await t.step("Ctrl-Q leaves, even then, and the terminal goes on", async () => {
    assertMatch(await person.leave(), /t: idle/);
    await box.tmux("copy-mode", "-q", "-t", "=t:");
  });
  await t.step("under --read-only their keys do nothing, but they can leave", async () => {
    assertMatch(await person.attach("pairmux attach t --read-only"), /read-only/);
    await person.enter("touch typed");
    await person.press("C-b", "d");
    await person.sees(/left with 0/);
    await person.attach("pairmux attach t --read-only");
    await person.leave();
    assertFields(await box.run("ls"), { exit_code: 0, output: undefined });
  });
  await t.step("a TERM that tmux doesn't know is no obstacle", async () => {
    for (const term of ["TERM=unheard-of", "TERM=dumb", "-u TERM"]) {
      await person.attach(`env ${term} pairmux attach t`);
      await person.leave();
    }
  });
  await t.step("when the terminal ends they are told its code", async () => {
    await person.attach();
    await person.enter("exit 7");
    await person.sees(/t: dead \(exit 7\)\nleft with 0/);
  });
});

test("attach picks the obvious terminal, and says why when it can't attach", async (box) => {
  const refusal = async (...args) => (await box.json("attach", ...args)).error;
  assertFields(await refusal(), { code: "E_NO_TERMINAL" });
  await box.open("web.1");
  assertFields(await refusal("web"), { code: "E_NO_TERMINAL" });
  assertMatch((await refusal("web.1")).message, /not a tty/);

  await using person = await Person.at(box);
  assertMatch(await person.attach("pairmux attach"), /pairmux: web\.1 /);
  await person.leave();
  await box.open("t");
  assertMatch((await refusal()).message, /t \(idle\), web\.1 \(idle\)/);
  assertFields(await box.run("read -p 'Name: ' x"), { status: "awaiting-input" });
  assertMatch(await person.attach("pairmux attach"), /pairmux: t /);
  await person.leave();
  await box.json("kill", "t");
  assertFields(await refusal("t"), { code: "E_DEAD" });
});

test("one terminal attaches to another, and never to itself", async (box) => {
  await Promise.all([box.open("t", "--size", "100x30"), box.open("inner", "--size", "90x20")]);
  const self = await box.run(`${box.bin} attach t`);
  assertFields(self, { exit_code: 2 });
  assertMatch(self.output, /to itself/);
  assertMatch((await box.run(`env -u PAIRMUX_INSIDE ${box.bin} attach t`)).output, /to itself/);

  const shown = await box.run(`${box.bin} attach`, "--screen-text", "pairmux: inner");
  assertFields(shown, { status: "screen-found" });
  assertMatch((await box.json("run", "inner", `${box.bin} attach t`)).output, /to itself/);
  await box.json("send", "t", "--text", "echo in-$PAIRMUX_TERMINAL", "--enter");
  await eventually(async () => /^in-inner$/m.test((await box.json("log", "inner")).output));
  await box.json("send", "t", "--key", "C-q");
  assertFields(await box.untilStatus("idle"), { exit_code: 0 });
  assert(!(await box.tmux("list-clients")).stdout);
});
