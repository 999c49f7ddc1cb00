import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, eventually, exists, test } from "../../support/sandbox.ts";

const DONE = { status: "done", exit_code: 0 };

function send(box, ...args) {
  return box.json("send", "t", ...args);
}

function received(box) {
  return Deno.readTextFileSync(`${box.work}/got`);
}

/** Starts a program that sets these modes and keeps so many raw bytes. */
async function capture(box, bytes, modes = "") {
  const command = `printf '${modes}'; stty raw -echo; head -c ${bytes} >got; stty sane`;
  await box.runReader(command, "--create");
}

async function assertTyped(box, args, { modes, expected }) {
  await capture(box, new TextEncoder().encode(expected).length, modes);
  assertFields(await send(box, ...args, "--done"), DONE);
  assertEquals(received(box), expected);
}

function assertRefused(reply, reason) {
  assertEquals(reply.error?.code, "E_BAD_ARGS", JSON.stringify(reply));
  assertMatch(reply.error.message, reason);
  assertMatch(reply.error.message, /not delivered/);
}

test("text is typed exactly, and all input in the order given", async (box) => {
  for (const text of ["select 1;", "-x", "Enter", "#{pane_id} $(x) \\ é 漢 😀\t"]) {
    await assertTyped(box, ["--text", text], { expected: text });
  }
  await assertTyped(box, ["--enter", "--key", "tab", "--text", "a", "--key", "ctrl+c"], {
    expected: "\ta\x03\r",
  });
  const mixed = ["--text=a", "--enter", "--key=Up", "--text=b", "--text=b", "--enter", "--enter"];
  await assertTyped(box, mixed, { expected: "a\r\x1b[Abb\r\r" });
  await capture(box, 4);
  await send(box, "--key=Tab", "--stdin", "--text=c", "--done", { input: "ab" });
  assertEquals(received(box), "\tabc");
  assertRefused(await send(box, "--text=a", "--key=Entr", "--text=b"), /bad --key "Entr"/);
});

test("arrows and pastes follow the modes that the program asked for", async (box) => {
  const args = ["--paste", "--text", "a\nb", "--key", "Up"];
  await assertTyped(box, args, { expected: "a\nb\x1b[A" });
  await assertTyped(box, args, {
    modes: "\\033[?1h\\033[?2004h",
    expected: "\x1b[200~a\nb\x1b[201~\x1bOA",
  });
});

test("the mouse works for a program that asked for it", async (box) => {
  await assertTyped(box, ["--click", "3,4", "--scroll", "-1"], {
    modes: "\\033[?1000h\\033[?1006h",
    expected: "\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<64;3;4M",
  });
});

test("an Enter after a paste comes late enough to submit", async (box) => {
  box.write(
    "editor.js",
    `let last = 0; process.stdout.write("> ");
    process.stdin.setRawMode(true).on("data", (data) => {
      if (data == "\\r" && Date.now() - last > 120) process.exit();
      last = Date.now();
    });`,
  );
  await box.run("node editor.js", "--create");
  assertFields(await send(box, "--paste", "--text", "one\ntwo", "--enter", "--done"), DONE);
}, { needs: ["node"] });

test("200 kB and 16 MiB arrive whole, and a byte more is refused", async (box) => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `line ${n}\n`).join("");
  await box.runReader("cat >got", "--create");
  assertFields(await send(box, "--stdin", "--key", "C-d", "--done", { input: lines }), DONE);
  assert(received(box) === lines);

  const input = "0123456789abcdef".repeat(1 << 20);
  await capture(box, input.length);
  assertMatch((await send(box, "--stdin", { input: input + "x" })).error.message, /16 MiB/);
  assertFields(await send(box, "--stdin", "--done", { input }), DONE);
  assert(received(box) === input);
});

test("concurrent sends are never interleaved", async (box) => {
  const letters = [..."abcdef"];
  await capture(box, letters.length * 20_003);
  await Promise.all(
    letters.map((letter) =>
      send(box, "--text", letter.repeat(20_000), "--key", "Escape", "--key", letter, "--enter")
    ),
  );
  await box.untilStatus("idle");
  assertEquals(
    received(box).split("\r").filter(Boolean).sort(),
    letters.map((letter) => `${letter.repeat(20_000)}\x1b${letter}`),
  );
});

test("a refused send types nothing", async (box) => {
  await box.runReader("cat >got", "--create");
  const text = ["--text", "x"];
  const most = Deno.build.os === "linux" ? 4095 : 1023;
  assertRefused(await send(box, ...text, "--key", "Entr"), /unknown key "Entr"/);
  assertRefused(await send(box, ...text, "--click", "1,1"), /mouse/);
  assertRefused(await send(box, ...text, "--pattern", "("), /pattern/i);
  assertRefused(
    await send(box, "--text", "ok\n" + "x".repeat(most + 1), "--enter"),
    RegExp(`${most}`),
  );
  assertRefused(await send(box), /nothing to send/);
  await send(box, "--text", "x".repeat(most - 95));
  assertRefused(await send(box, "--text", "x".repeat(96)), RegExp(`${most}`));
  await send(box, "--text", "x".repeat(95), "--enter");
  assertFields(await send(box, "--key", "C-d", "--done"), DONE);
  assertEquals(received(box), "x".repeat(most) + "\n");
  await box.run("exit");
  assertEquals((await send(box, ...text)).error.code, "E_DEAD");
});

for (const shell of ["bash", "zsh", "fish", "dash"]) {
  test(`${shell} runs none of the input that a command never read`, async (box) => {
    await box.open("t", "--shell", shell);
    await box.run("sh -c 'echo go; exec sleep 99'", "--pattern", "^go");
    await send(box, "--text", "touch x\n".repeat(1000));
    assertFields(await send(box, "--key", "C-c", "--done"), { status: "done", exit_code: 130 });
    await box.runReader("head -n 1");
    assertFields(await send(box, "--text", "one\ntouch x\ntouch x", "--done"), DONE);
    assertFields(await box.run("echo ok"), { ...DONE, output: "ok" });
    assert(!exists(`${box.work}/x`));
  }, { needs: [shell] });
}

test("a line sent to the shell's prompt is a command of its own", async (box) => {
  await box.open();
  assertFields(await send(box, "--text", "echo hi; (exit 4)", "--enter", "--done"), {
    status: "done",
    exit_code: 4,
    output: "hi",
  });
  const { status, cursor } = await send(box, "--text", "echo there", "--enter");
  assertEquals(status, "sent");
  await eventually(async () =>
    assertMatch((await box.json("peek", "t", "--since", cursor)).output, /^there$/m) ?? true
  );
});

test("vim can be driven from start to finish", async (box) => {
  await box.run("vim -u NONE -N -n got", "--create");
  await send(box, "--text", "ihello", "--key", "Escape", "--key", "Left", "--screen-text", "hello");
  assertFields(await send(box, "--text", "x:wq", "--enter", "--done"), DONE);
  assertEquals(received(box), "helo\n");
}, { needs: ["vim"] });
