import { assert, assertEquals, assertMatch } from "@std/assert";
import { Person } from "../../support/person.ts";
import { assertFields, eventually, test } from "../../support/sandbox.ts";

const MODES = "#{alternate_on} #{cursor_flag} #{wrap_flag}";
const COLOUR = /\[[\d;]*[34]\dm/;

test("watch shows every terminal, live", async (box, t) => {
  await using person = await Person.at(box);
  const start = async (prefix = "") => {
    await person.enter(
      `clear; was=$(stty -g); echo before; ${prefix} sh -c 'echo $$ >pid; exec pairmux watch'; ` +
        `echo "quit with $?"; [ "$was" = "$(stty -g)" ] && echo restored`,
    );
    await person.sees(/q quit/);
  };
  const assertRestored = async (code) => {
    await person.sees(new RegExp(`^before\\nquit with ${code}\\nrestored\\n`));
    assertEquals(await person.format(MODES), "0 1 1");
  };

  await t.step("terminals appear with their status, command, age and last lines", async () => {
    await start();
    await person.sees(/No terminals yet/);
    await box.open("a");
    await box.open("b");
    await box.json("run", "a", "echo out-$((1 + 1)); false");
    await person.sees(/> ● a +idle, exit 1 +\d+s +echo out-.*\n +│ out-2/);
  });
  await t.step("one that waits stands out", async () => {
    await box.json("run", "b", "read -p 'Name: ' x; echo hi-$x");
    await person.sees(/waiting: b[^]*! b +awaiting-input.*\n +│ Name:/);
    assertMatch(await person.screen("-e"), /43m ! b/);
  });
  await t.step("keys select, and Enter attaches and comes back", async () => {
    for (const [key, name] of [["j", "b"], ["Up", "a"], ["Down", "b"], ["k", "a"], ["Tab", "b"]]) {
      await person.press(key);
      await person.sees(new RegExp(`^> . ${name} `, "m"));
    }
    await person.press("Enter");
    await person.sees(/pairmux: b /);
    await person.enter("quentin");
    await person.sees(/hi-quentin/);
    await person.press("C-q");
    await person.sees(/> ● b +idle, exit 0[^]*│ hi-quentin/);
  });
  await t.step("a note's escapes and formats are shown as text", async () => {
    await box.json("note", "a", "\x1b]2;owned\x07\x1b[2J#{pid}\nnext");
    await person.sees(/note: \\x1b\]2;owned\\x07\\x1b\[2J#\{pid\} next/);
    assert(await person.format("#{pane_title}") !== "owned");
  });
  await t.step("it follows a resize, down to a tiny window", async () => {
    await person.resize(8, 1);
    await person.sees(/^> ● b.*\n$/);
    await person.press("k");
    await person.sees(/^> ● a.*\n$/);
    await person.resize(80, 24);
    await person.sees(/2 idle[^]*● a[^]*● b[^]*q quit/);
  });
  await t.step("a dead terminal goes last, and can't be attached", async () => {
    await box.json("run", "a", "exit 5");
    await person.sees(/● b[^]*> ○ a +dead, exit 5/);
    await person.press("Enter");
    await person.sees(/"a" is dead/);
    await box.json("prune", "a");
    await eventually(async () => !/○ a/.test(await person.screen()));
  });
  await t.step("q, Ctrl-C and a signal each restore the screen and the tty", async () => {
    await person.press("q");
    await assertRestored(0);
    await start("NO_COLOR=1");
    assert(!COLOUR.test(await person.screen("-e")));
    await person.press("C-c");
    await assertRestored(0);
    for (const attached of [false, true]) {
      await start();
      if (attached) await person.press("Enter").then(() => person.sees(/to leave/));
      Deno.kill(Number(Deno.readTextFileSync(`${box.work}/pid`)), "SIGTERM");
      await assertRestored(143);
    }
  });
  await t.step("without a tty it points to events", async () => {
    assertFields((await box.json("watch")).error, { code: "E_BAD_ARGS", hint: "pairmux events" });
  });
});

test("a long call on a tty shows its progress on one line, and then erases it", async (box) => {
  await box.open("t");
  await using person = await Person.at(box, { columns: 40 });
  box.write("job", `printf 'step %0100d\\n\\n' 1; until [ -e go ]; do sleep .1; done`);
  await person.enter("clear; pairmux run t '. ./job'");
  await person.sees(/^\[\d+\.\ds\] step 0+…\n\n/);
  box.write("go", "");
  await person.sees(/^t: done \(exit 0, .*\)\nstep 0/);
});
