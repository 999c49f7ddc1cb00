import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, eventually, test } from "../support/sandbox.ts";
import { drive, inShells, openShell, SHELLS } from "../support/shells.ts";
import { processesWith } from "../support/waits.ts";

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
  assertEquals(processesWith(secret), []);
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

/** Everything stored, less the escape sequences and breaks that could stand between characters. */
function assertNoPieceStored(box, secret) {
  const paths = filesUnder(`${box.state}/default/terminals`);
  const stored = paths.map((path) => Deno.readTextFileSync(path)).join()
    .replace(/"\]\n\[[\d.]+,"o","|\\u001b(\[[\d;?]*.|.)|\\u000f|\\[rnb\\]|[\\\n]/g, "");
  const pieces = Array.from(secret.slice(4), (_, at) => secret.slice(at, at + 5));
  assertEquals(pieces.filter((piece) => stored.includes(piece)), []);
}

/** No five of its letters turn up in a file by chance. */
const WIDE_SECRET = "QXZJKWVQZXKJQWZVXKQJZWXVKZQJXWKVZJQXWZKVJ";
const NARROW = ["--redact", "TOKEN", "--record", "--size", "30x10"];

for (const shell of SHELLS) {
  test(
    `${shell}: a redacted value that is typed at the prompt and wraps is not stored`,
    async (box) => {
      box.env.TOKEN = WIDE_SECRET;
      const t = await openShell(box, shell, { flags: NARROW });
      await t.personRuns(`echo ${WIDE_SECRET} | wc -c`);
      await t.terminal.send({ text: `echo ${WIDE_SECRET}` });
      await t.terminal.send({ key: ["Left", "Left"] });
      await t.gives("echo after", "after");
      await t.untilJournalHas(`${WIDE_SECRET.length + 1}`);
      assertNoPieceStored(box, WIDE_SECRET);
      assertMatch(
        (await box.cli("log", "t", "--cast")).stdout,
        /o \[redacted\][^]*42\\r[^]*echo after/,
      );
    },
    { needs: [shell] },
  );
}

/** Breaks rows with a backslash and draws the line again at each key, as Python 3.13 does. */
const EDITOR = String.raw`stty -echo -icanon; printf '> '; line=
while IFS= read -rn1 key && [ -n "$key" ]; do
  line+=$key; printf '\r\033[K> %s' "$(tail -c 12 <<<"$line")"
done
printf '\r'; fold -w 17 <<<"$line" | sed 's/$/\\/'; stty sane; echo "got $(wc -c <<<"$line")"`;

for (const [repl, line] of [["bash editor", "%"], ["fish -N", "echo got (echo % | wc -c)"]]) {
  test(`a redacted value that is sent to ${repl} is not stored`, async (box) => {
    box.env.TOKEN = WIDE_SECRET;
    box.write("editor", EDITOR);
    const t = await openShell(box, "bash", { flags: NARROW });
    assertFields(await t.run(repl), { status: "awaiting-input" });
    const text = line.replace("%", WIDE_SECRET);
    await t.terminal.send({ text, enter: true, pattern: "^got 42" });
    assert(!/[QXZJKWV]{5}/.test((await t.terminal.peek({ screen: true })).output));
    if (repl === "fish -N") await t.terminal.send({ key: ["C-d"] });
    await t.terminal.wait({ done: true });
    assertNoPieceStored(box, WIDE_SECRET);
    assertMatch((await box.cli("log", "t", "--cast")).stdout, /got 42/);
  }, { needs: [repl.split(" ")[0]] });
}

test("a redacted value in a nested command is not stored", async (box) => {
  box.env.TOKEN = WIDE_SECRET;
  const t = await openShell(box, "bash", { flags: NARROW });
  await t.run("busybox ash");
  assertFields(await t.run(`echo ${WIDE_SECRET} | wc -c`, { nested: true }), { output: "42" });
  assertNoPieceStored(box, WIDE_SECRET);
}, { needs: ["busybox"] });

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
