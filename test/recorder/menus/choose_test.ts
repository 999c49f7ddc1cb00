import { assert, assertEquals, assertMatch } from "@std/assert";
import { quote } from "../../../lib/shell/quote.ts";
import { connect } from "../../support/mcp.ts";
import {
  assertFields,
  eventually,
  exists,
  NEEDS_PROC,
  ROOT,
  test,
  which,
} from "../../support/sandbox.ts";

const PYTHON = { needs: ["python3"] };
const LABELS = ["React", "Preact", "React Native", "Vue 2", "Vue 3"];

function menu(behaviour, labels = LABELS) {
  const words = [`${ROOT}/test/fixtures/menus/menu.py`, behaviour, ...labels];
  return `rm -f answer; python3 ${words.map(quote).join(" ")}`;
}

function choose(box, ...labels) {
  return box.json("send", "t", ...labels.map((label) => `--choose=${label}`), "--done");
}

function answer(box) {
  return exists(`${box.work}/answer`) ? Deno.readTextFileSync(`${box.work}/answer`) : undefined;
}

async function assertRefused(box, labels, [code, message]) {
  const reply = await choose(box, ...labels);
  assertEquals(reply.error?.code, code, JSON.stringify(reply));
  assertMatch(reply.error.message, message);
  assertMatch(reply.error.message, /not delivered/);
  assertEquals(answer(box), undefined);
  return reply;
}

test("a label that is unknown or ambiguous confirms nothing, and gets the options", async (box) => {
  await box.run(menu("behaves"), "--create");
  for (
    const [labels, message] of [
      [["svelte"], /no option is "svelte"; the options are "React", "Preact", .*"Vue 3"/],
      [["vue"], /"vue" may mean "Vue 2", "Vue 3"/],
      [["..."], /no option is/],
      [["React", "Preact"], /takes one answer/],
    ]
  ) {
    const { prompt } = await assertRefused(box, labels, ["E_BAD_ARGS", message]);
    assertFields(prompt, { text: "Which one?", options: LABELS, selected: "React" });
  }
  // A whole label comes before a part of another.
  assertFields(await choose(box, " REACT"), { exit_code: 0 });
  assertEquals(answer(box), "React");

  await box.run(menu("behaves", ["Keep", "Drop", "Drop"]));
  await assertRefused(box, ["Drop"], ["E_BAD_ARGS", /may mean "Drop", "Drop"/]);
}, PYTHON);

test("what earlier commands printed is no part of a menu", async (box) => {
  await box.run("echo 'Old question?'; echo Stale", "--create");
  box.write("bare.sh", `printf '\\033[?25l\\033[7mone\\033[m\\ntwo'; read -rsn1`);
  const { prompt } = await box.run("bash bare.sh");
  assertFields(prompt, { text: "", options: ["one", "two"], selected: "one" });
});

test("an editor's lines are no options, though it lights one and hides its cursor", async (box) => {
  box.write(
    "hx",
    `#!/bin/bash\nprintf '\\033[?1049h\\033[?25l\\033[7mone\\033[m\\ntwo'; read -rsn1`,
  );
  await box.run("chmod +x hx; cp hx lister", "--create");
  assertFields((await box.run("./lister")).prompt, { options: ["one", "two"] });
  const { prompt } = await box.run("./hx", "--replace");
  assertFields(prompt, { kind: "fullscreen", options: undefined });
}, NEEDS_PROC);

test("a number names its option, unless it is part of another's label", async (box) => {
  await box.run("select v in 'Python 3' Node Go; do echo $v >answer; break; done", "--create");
  await assertRefused(box, ["3"], ["E_BAD_ARGS", /"3" may mean "Go", "Python 3"/]);
  await choose(box, "2");
  assertEquals(answer(box), "Node\n");
});

test("numbers that a question offers have the labels of the list above it", async (box) => {
  const asks =
    `printf '  1 - BSD\\n  2 - MIT\\n'; read -p 'Choose from [1/2] (1): ' v; echo $v >answer`;
  const { prompt } = await box.run(asks, "--create");
  assertFields(prompt, { options: ["BSD", "MIT"], selected: "BSD" });
  await choose(box, "mit");
  assertEquals(answer(box), "2\n");
});

test("a menu that changes, ends or doesn't follow the keys is not confirmed", async (box) => {
  await Promise.all(
    [
      ["shuffles", "E_ENDED", /the menu changed/],
      ["another", "E_ENDED", /the menu changed/],
      ["quits", "E_ENDED", /the menu changed/],
      ["deaf", "E_BAD_ARGS", /arrow keys don't move/],
      ["skips", "E_BAD_ARGS", /does not stop at "Preact"/],
    ].map(async ([behaviour, code, message]) => {
      await box.json("run", behaviour, menu(behaviour), "--create");
      const { error } = await box.json("send", behaviour, "--choose", "Preact", "--done");
      assertEquals(error?.code, code, behaviour);
      assertMatch(error.message, message);
    }),
  );
  assertEquals(answer(box), undefined);
  assertFields(await box.json("run", "quits", "echo clean"), { output: "clean" });
}, PYTHON);

test("a choice is not given to a question that its caller hasn't seen", async (box) => {
  await box.run(menu("moves-on"), "--create");
  box.write("go", "");
  await eventually(async () => (await box.tmux("capture-pane", "-p")).stdout.includes("And now?"));
  const { prompt } = await assertRefused(box, ["Preact"], ["E_ENDED", /"Which one\?" has gone/]);
  assertFields(prompt, { text: "And now?" });
  assertFields(await choose(box, "Preact"), { exit_code: 0 });
  assertEquals(answer(box), "Preact");
}, PYTHON);

test("--choose is refused where there is no question, or none with options", async (box) => {
  await box.open();
  await assertRefused(box, ["ls"], ["E_BAD_ARGS", /asks no question/]);
  await assertRefused(box, [" "], ["E_BAD_ARGS", /it is empty/]);
  const { error } = await box.json("send", "t", "--choose", "a", "--enter");
  assertMatch(error.message, /give no other input/);
  await box.run("echo go; sleep 99", "--pattern", "go");
  await assertRefused(box, ["go"], ["E_BAD_ARGS", /asks no question/]);
  await box.run("read -p 'Name: ' name; echo \"$name\" >answer", "--replace");
  await assertRefused(box, ["Ann"], ["E_BAD_ARGS", /no options can be read/]);
  await box.run("read -s -p 'Password (y/n): ' name", "--replace");
  await assertRefused(box, ["y"], ["E_BAD_ARGS", /asks for a secret/]);
});

test("a key that is a whole answer gets no Enter, which the next question would take", async (box) => {
  const ask = (flags, name) => `read ${flags} -p 'Is it ${name}? [Y/n] ' ${name}`;
  const command = [ask("-n1", "a"), "echo", ask("-sn1", "b"), ask("-e", "c"), ask("", "d")];
  await box.run(`${command.join("; ")}; echo "$a$b$c$d" >answer`, "--create");
  for (const label of ["no", "YES", "n"]) {
    assertFields(await choose(box, label), { status: "awaiting-input" });
  }
  assertFields(await choose(box, "no"), { exit_code: 0 });
  assertEquals(answer(box), "nynn\n");
});

test(
  "each hint chooses its own option as printed, on the command line and over MCP",
  async (box) => {
    const labels = ["-rf it's $(here)", 'say "hi"; ok', "日本語"];
    for (const [at, label] of labels.entries()) {
      const { stdout } = await box.cli("run", "t", menu("behaves", labels), "--create");
      assert(stdout.includes(`selected: ${JSON.stringify(labels[0])}`), stdout);
      await box.shell(stdout.match(/(?<=^next: ).*/gm)[at]);
      assertEquals(answer(box), label);
    }
    await using mcp = await connect(box);
    const { next } = await mcp.call("run", { terminal: "t", command: menu("behaves", labels) });
    assertFields(await mcp.follow(next[1]), { exit_code: 0 });
    assertEquals(answer(box), labels[1]);
  },
  PYTHON,
);

test("a value to redact is masked in a menu", async (box) => {
  await box.open("t", "--env", "TOKEN=hunter2hunter2", "--redact", "TOKEN");
  const { prompt } = await box.run(`${menu("behaves", ["none"])} "use $TOKEN"`);
  assertFields(prompt, { options: ["none", "use [redacted]"] });
}, PYTHON);

test("a REPL's prompt costs no call of tmux", async (box) => {
  const tmux = box.env.PAIRMUX_TMUX ?? which("tmux");
  const logger = `#!/bin/sh\necho "$*" >>${box.work}/calls\nexec ${quote(tmux)} "$@"\n`;
  box.env.PAIRMUX_TMUX = box.write("tmux", logger, 0o755);
  await box.run("python3 -q", "--create");
  box.write("calls", "");
  for (const text of ["6 * 7", "print('1) a\\n2) b')"]) {
    const { prompt } = await box.json("send", "t", "--text", text, "--enter", "--done");
    assertFields(prompt, { text: ">>> ", options: undefined });
  }
  assertEquals(Deno.readTextFileSync(`${box.work}/calls`), "");
}, PYTHON);
