import { assert, assertEquals } from "@std/assert";
import { assertFields, eventually, test } from "../support/sandbox.ts";
import { drive, inShells, openShell, SHELLS } from "../support/shells.ts";

/** Made here, so that no other process on the machine can hold it. */
function newSecret() {
  return `s${crypto.randomUUID()}`;
}

function filesUnder(folder) {
  return Array.from(Deno.readDirSync(folder)).flatMap(({ name, isDirectory, isFile }) =>
    isDirectory ? filesUnder(`${folder}/${name}`) : isFile ? [`${folder}/${name}`] : []
  );
}

function holders(paths, secret) {
  return paths.filter((path) => {
    try {
      return Deno.readTextFileSync(path).includes(secret);
    } catch {
      return false; // It has just gone.
    }
  });
}

function assertInNoArgv(secret) {
  const pids = Array.from(Deno.readDirSync("/proc")).filter(({ name }) => /^\d+$/.test(name));
  assertEquals(holders(pids.map(({ name }) => `/proc/${name}/cmdline`), secret), []);
}

function assertStoredNowhere(box, secret) {
  assertEquals(holders([...filesUnder(box.state), ...filesUnder(box.home)], secret), []);
}

for (const shell of SHELLS) {
  test(`${shell}: a redacted value is in no reply, file or argv`, async (box) => {
    const secret = box.env.TOKEN = newSecret();
    const t = await openShell(box, shell, { flags: ["--redact", "TOKEN", "--record"] });
    await t.gives("echo a $TOKEN b", "a [redacted] b");
    await t.gives(`echo ${secret} | wc -c`, `${secret.length + 1}`);
    await t.gives(
      "sh -c 'printf %.9s $TOKEN; sleep .1; printf \"\\033[1m\"; echo ${TOKEN#?????????}'",
      "[redacted]",
    );
    await t.personRuns(`echo ${secret}`);
    await t.run("sh -c 'printf \"$TOKEN? \"; read x'");
    const replies = [
      await t.terminal.peek(),
      await t.terminal.peek({ screen: true }),
      await t.terminal.commands(),
      await t.journal(),
    ];
    assert(!JSON.stringify(replies).includes(secret), JSON.stringify(replies));
    assertInNoArgv(secret);
    assertStoredNowhere(box, secret);
  }, { needs: [shell] });
}

inShells(["bash", "zsh"], "input that isn't echoed is never stored", async (t, _, box) => {
  const secret = newSecret();
  assertFields(await t.run("printf 'Key: '; read -s key; echo ${#key}"), {
    status: "awaiting-input",
  });
  const reply = await t.terminal.send({ text: secret, enter: true, done: true });
  assert(reply.output.endsWith(`${secret.length}`), reply.output);
  assertStoredNowhere(box, secret);
}, { flags: ["--record"] });

test("no command, program line or variable is in the argv of a process of ours", async (box) => {
  const secret = box.env.PLAIN = box.env["odd.name"] = newSecret();
  await box.open("t", "--env", `GIVEN=${secret}`);
  await box.open("p", "--cmd", `read line # ${secret}`);
  await (await drive(box)).run(`read line # ${secret}`);
  assertInNoArgv(secret);
});

test("the environment is not left on disk", async (box) => {
  const secret = box.env.PLAIN = newSecret();
  await box.open();
  await eventually(() => holders(filesUnder(box.state), secret).length === 0);
  assertFields(await box.run("echo ${#PLAIN}"), { output: `${secret.length}` });
});
