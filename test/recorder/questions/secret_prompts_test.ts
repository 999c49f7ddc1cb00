import { assert, assertEquals } from "@std/assert";
import { ifAble } from "../../support/faults.ts";
import { answerOf, asker, inkInput, testWithLibraries } from "../../support/interactive.ts";
import { assertNotStored, Person } from "../../support/person.ts";
import { assertFields, eventually, NEEDS_PROC, test } from "../../support/sandbox.ts";

const SECRET = "tr0ub4dor-3";
const DONE = { status: "done", exit_code: 0 };

function answer(box) {
  return box.json("send", "t", "--text", SECRET, "--enter", "--done");
}

const from = (library, call) => `import("${library}").then((library) => library.${call})`;

const LIBRARIES = {
  "prompts": from("prompts", `default({ type: "password", name: "v", message: "Password" })`) +
    ".then(({ v }) => v)",
  "inquirer": from("@inquirer/prompts", `password({ message: "Enter your password" })`),
  "clack": from("@clack/prompts", `password({ message: "Your passphrase" })`),
  "clack, which shows it": from("@clack/prompts", `text({ message: "Paste your API key" })`),
  "Ink": inkInput("Deploy token: ", { mask: "*" }),
};

testWithLibraries("prompt libraries' secrets are known, and never stored", async (box, t) => {
  await box.open("t", "--record");
  for (const [name, expression] of Object.entries(LIBRARIES)) {
    await t.step(name, async () => {
      const { prompt } = await box.run(`${asker(box, expression)}; cat got`, "--replace");
      assertEquals(prompt?.kind, "secret");
      assertFields(await answer(box), DONE);
      assertEquals(answerOf(box), SECRET);
      await assertNotStored(box, SECRET.slice(0, 5));
    });
  }
}, NEEDS_PROC);

testWithLibraries("a masked echo shows a secret that the words don't", async (box) => {
  const program = asker(box, from("@clack/prompts", `password({ message: "Widget" })`));
  await box.run(`${program}; cat got`, "--create");
  assertEquals((await box.json("send", "t", "--text", SECRET, "--done")).prompt.kind, "secret");
  assertFields(await box.json("send", "t", "--enter", "--done"), DONE);
  assertEquals(answerOf(box), SECRET);
  await assertNotStored(box, SECRET);
}, NEEDS_PROC);

test("a framed question is read whole, however its rows arrive", async (box) => {
  box.write(
    "ask.py",
    `import os, time, tty
tty.setcbreak(0)
os.write(1, "\\x1b[?25l◆  Paste your API key\\n".encode())
while not os.path.exists("rest"): time.sleep(0.02)
os.write(1, "│  _\\n└\\n".encode())
os.read(0, 1)
`,
  );
  await box.run("python3 ask.py", "--create", "--pattern", "API key");
  box.write("rest", "");
  await eventually(async () => {
    const { output, prompt } = await box.json("peek", "t");
    assertEquals([output.at(-1), prompt?.kind], ["└", "secret"]);
    return true;
  });
}, { ...NEEDS_PROC, needs: ["python3"] });

test("a mask that is drawn late shows a secret too", async (box) => {
  box.write(
    "ask.py",
    `import os, select, tty
tty.setcbreak(0)
os.write(1, b"Widget? ")
text = b""
while not text.endswith(b"\\n"):
    if select.select([0], [], [], 0.02)[0]: text += os.read(0, 99)
    if os.path.exists("draw"):
        os.remove("draw")
        os.write(1, b"*" * len(text))
os.write(1, b"\\ngot " + text)
`,
  );
  await box.run("python3 ask.py", "--create", "--pattern", "Widget");
  await box.json("send", "t", "--text", SECRET);
  box.write("draw", "");
  await eventually(async () => (await box.json("peek", "t")).output.endsWith("***"));
  const { output } = await box.json("send", "t", "--enter", "--pattern", "^got");
  assert(output.includes("got [redacted]"), output);
  await assertNotStored(box, SECRET);
}, { ...NEEDS_PROC, needs: ["python3"] });

test("a token that the tty echoes is not stored", async (box) => {
  await box.run("read -p 'Token: ' x; echo $x | tee got", "--create", "--record");
  assertFields(await answer(box), { ...DONE, output: "[redacted]\n[redacted]" });
  assertEquals(Deno.readTextFileSync(`${box.work}/got`), `${SECRET}\n`);
  await assertNotStored(box, SECRET);
});

testWithLibraries("nor is one that a person types in plain view", async (box) => {
  await box.open("t", "--record");
  await using person = await Person.at(box);
  await person.attach();
  const clack = asker(box, LIBRARIES["clack, which shows it"]);
  for (const command of [`read -p 'Token: ' x; printf '"%s"' $x >got`, clack]) {
    assertEquals((await box.run(`${command}; cat got`)).prompt.kind, "secret");
    await person.press("-l", SECRET);
    await person.sees(RegExp(`${SECRET}.?\\s*(└\\s*)?\\n.*to leave`));
    assert(!JSON.stringify(await box.json("peek", "t")).includes(SECRET));
    await person.press("Enter");
    await box.untilStatus("idle");
    assertEquals(answerOf(box), SECRET);
    await assertNotStored(box, SECRET);
  }
}, NEEDS_PROC);

for (const pinentry of ["pinentry-tty", "pinentry-curses"]) {
  test(`gpg's passphrase is a secret under ${pinentry}`, async (box) => {
    const { stdout: path } = await box.shell(`command -v ${pinentry}`);
    box.write("~/.gnupg/gpg-agent.conf", `pinentry-program ${path}`);
    box.write("plain", "hello");
    await box.shell(
      `chmod 700 ~/.gnupg; gpg --no-autostart --batch --passphrase ${SECRET} --s2k-count 65536 ` +
        "--pinentry-mode loopback -c plain",
    );
    const decrypt = "GPG_TTY=$(tty) gpg -q -o got -d plain.gpg";
    assertEquals((await box.run(decrypt, "--create", "--timeout=20s")).prompt?.kind, "secret");
    assertFields(await answer(box), DONE);
    assertEquals(Deno.readTextFileSync(`${box.work}/got`), "hello");
    await assertNotStored(box, SECRET);
  }, { needs: ["gpg", pinentry], ...NEEDS_PROC });
}

test(
  "a multiplexer's server takes the tty as pinentry does, and asks for no secret",
  async (box) => {
    const { prompt } = await box.run("tmux -S own -f /dev/null new 'head -n 1 >got'", "--create");
    assertFields(prompt, { kind: "fullscreen" });
    await box.json("send", "t", "--text", "plain words", "--enter");
    await eventually(async () => (await box.json("peek", "t")).status === "idle");
    assertEquals(Deno.readTextFileSync(`${box.work}/got`), "plain words\n");
  },
  { needs: ["tmux"], ...NEEDS_PROC },
);

test("a prompt is found although its program has left the session, as under su -c", async (box) => {
  const asks = `setsid -w bash -c 'read -sp Password: x; printf %s "$x" >got'`;
  assertFields((await box.run(asks, "--create")).prompt, { kind: "secret", certain: true });
  assertFields(await answer(box), DONE);
  assertEquals(Deno.readTextFileSync(`${box.work}/got`), SECRET);
}, { needs: ["setsid"], ...NEEDS_PROC });

test("a question is found on the tty that sudo makes for its command", async (box) => {
  const asks = `sudo -n sh -c 'printf Name:; read x; echo "got $x"'`;
  const { prompt } = await box.run(asks, "--create");
  assertFields(prompt, { kind: "line", text: "Name:" });
  assert((await answer(box)).output.endsWith(`got ${SECRET}`));
}, ifAble("use sudo with no password", ["sudo", "-n", "true"]));
