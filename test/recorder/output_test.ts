import { assert, assertEquals } from "@std/assert";
import { assertFields, test } from "../support/sandbox.ts";
import { drive, inShells, openShell } from "../support/shells.ts";

inShells(["bash", "zsh", "fish", "dash"], "output is what a person would have read", async (t) => {
  const rows = {
    "abc\\b\\bX\\n": "aXc",
    "long\\r\\033[Khi\\n": "hi",
    "a\\r\\nb\\r\\n": "a\nb",
    "\\033[1;31mred\\033[0m\\033(B\\n": "red",
    "\\033]8;;http://x\\033\\134link\\033]8;;\\033\\134\\n": "link",
    "\\033]0;title\\007\\033ktitle\\033\\134\\033Pdata\\033\\134text\\n": "text",
    "50%%\\r": "50%",
  };
  for (const [format, output] of Object.entries(rows)) {
    await t.gives(`/usr/bin/printf '${format}'`, output);
  }
  await t.gives("tput bold; echo plain; tput sgr0", "plain");
  await t.gives(`sh -c "printf '\\346\\227'; sleep .1; printf '\\245 🎉\\n'"`, "日 🎉");

  for (
    const broken of ["\\377\\000\\033]x", "\\033P", "\\033[", "\\033[?1049h", "\\033[?7l\\016"]
  ) {
    assertFields(await t.run(`/usr/bin/printf '${broken}'; false`), { exit_code: 1 });
    await t.gives("echo clean", "clean");
  }
}, { needs: ["tput"] });

inShells(["bash"], "a progress display leaves its last frame", async (t) => {
  await t.gives("for i in $(seq 999); do printf '\\r%d/999' $i; done", "999/999");
  const { output } = await t.run(
    "for i in $(seq 200); do [ $i = 1 ] || printf '\\033[3A'; printf \"%s $i\\n\" a b c; done",
  );
  assert(output.endsWith("a 200\nb 200\nc 200") && output.split("\n").length <= 9, output);
});

inShells(["bash", "zsh", "fish", "dash"], "random bytes spoil nothing", async (t, _, box) => {
  let state = 7;
  const noise = Uint8Array.from(
    { length: 1 << 20 },
    () => (state = state * 48271 % 0x7fffffff) >> 8,
  );
  Deno.writeFileSync(`${box.work}/noise`, noise);
  const reply = await box.run("cat noise; sh -c 'exit 3'");
  assertFields(reply, { status: "done", exit_code: 3 });
  assert(reply.output.isWellFormed());
  await t.gives("echo clean", "clean");
});

test("text is intact with no locale at all", async (box) => {
  await box.json("new", "--name", "t", { env: { LANG: undefined } });
  await (await drive(box)).gives("echo 日本語 é 🎉", "日本語 é 🎉");
});

inShells(["bash"], "a bound cuts between characters", async (t) => {
  for (let maxBytes = 101; maxBytes <= 104; maxBytes++) {
    const { output, truncated } = await t.run(`echo ${"🎉".repeat(99)}`, { maxBytes });
    assert(truncated.omitted_bytes > 0 && output.includes("🎉"), output);
    assert(output.isWellFormed() && !output.includes("\uFFFD"), output);
  }
});

inShells(["bash"], "the last output before an exit is kept", async (t) => {
  assertFields(await t.run("seq 100000; exit"), { status: "dead", exit_code: 0 });
  assertEquals((await t.journal()).slice(-2), ["99999", "100000"]);
});

test("a line of 50 MB gives a bounded reply, and log has all of it", async (box) => {
  const t = await openShell(box, "bash");
  const reply = await t.run("head -c 50000000 /dev/zero | tr '\\0' x", { timeout: "2m" });
  assertFields(reply, { status: "done", exit_code: 0 });
  assert(reply.output.length <= 16 << 10);
  const whole = await box.shell("pairmux log t --cmd 1 --raw | tr -cd x | wc -c");
  assertEquals(whole.stdout.trim(), "50000000");
});

test("a long reply survives a slow reader, and one that leaves", async (box) => {
  await box.open();
  const run = `pairmux run t 'yes ${"x".repeat(99)} | head -n 50000' --raw`;
  assertFields(await box.shell(`${run} | { read -r _; sleep .3; wc -c; }`), {
    stdout: "4999900\n",
    stderr: "",
  });
  assertFields(await box.shell("pairmux log t --cmd 1 --raw | head -1"), {
    stdout: "x".repeat(99) + "\n",
    stderr: "",
  });
});

inShells(["bash"], "what vim draws is on the screen and not in the journal", async (t, _, box) => {
  box.write("file", "inside the editor\n");
  await t.run("echo before; vim -u NONE -i NONE file; echo after", { screenText: "inside the" });
  assert((await t.terminal.peek({ screen: true })).output.includes("inside the editor"));
  await t.terminal.send({ text: ":q", enter: true });
  await t.untilJournalHas("after");
  assertEquals((await t.journal()).slice(1), ["before", "after"]);
}, { needs: ["vim"] });
