import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, eventually, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { follow, gate } from "../../support/waits.ts";

const SHORT = ["--timeout", "150ms"];

function untilShown(box, text) {
  return eventually(async () => {
    const reply = await box.json("peek", "t", "--tail", "1");
    return reply.output?.trimEnd() === text && reply;
  });
}

test("neither the command's own text nor an old line matches", async (box) => {
  await box.open();
  const lines = [];
  for (const file of ["one", "two"]) {
    const early = await box.run(`${gate(file)}; echo READY`, "--pattern", "READY", ...SHORT);
    assertFields(early, { status: "running" });
    box.write(file, "");
    const found = await follow(box, early.next.at(-1).replace("150ms", "30s"));
    assertFields(found, { status: "pattern-found", output: "READY" });
    lines.push(found.matched.line);
    await box.json("wait", "t", "--done");
  }
  assertEquals(lines, [2, 4]);
});

test("the earliest line wins, and matched says which pattern", async (box) => {
  await box.open();
  const reply = await box.run("printf 'x\\nbeta\\nalpha\\n'", "--pattern=alpha", "--pattern=be.a");
  assertFields(reply, { output: "beta", matched: { pattern: "be.a", line: 3 } });
  assertEquals(reply.next, ["pairmux peek t"]);
  await box.json("wait", "t", "--done");
  const flags = ["--pattern", "A.C (", "--fixed", "--ignore-case"];
  assertFields(await box.run("echo 'abc ('; echo 'a.c ('", ...flags), { output: "a.c (" });
});

test("cursors walk through every match once, and then give the result", async (box) => {
  await box.open();
  const first = await box.run("printf 'hit %s\\nmiss\\n' 1 2 3; false", "--pattern", "hit");
  assertFields(await box.json("wait", "t", "--done"), { exit_code: 1 });
  const seen = [];
  let reply = first;
  for (; reply.status === "pattern-found";) {
    seen.push(reply.output);
    reply = await box.json("wait", "t", "--pattern", "hit", "--since", reply.cursor);
  }
  assertEquals(seen, ["hit 1", "hit 2", "hit 3"]);
  assertFields(reply, { status: "done", exit_code: 1 });
});

test("a line printed between two calls is found from the cursor, and only so", async (box) => {
  await box.open();
  await box.run("echo older");
  const { cursor } = await box.run(`${gate("go")}; echo listening; sleep 99`, ...SHORT);
  box.write("go", "");
  await untilShown(box, "listening");
  const wait = (...flags) => box.json("wait", "t", ...flags);
  for (const since of [cursor, "cmd", "start"]) {
    assertFields(await wait("--pattern", "listen", "--since", since), { output: "listening" });
  }
  assertFields(await wait("--pattern", "listen", ...SHORT), {
    status: "timeout",
    output: "listening",
    earlier_match: { pattern: "listen", line: 4, text: "listening" },
  });
  assertFields(await wait("--pattern", "older", "--since", "cmd", ...SHORT), {
    status: "timeout",
    earlier_match: undefined,
  });
  assertFields(await wait("--pattern", "older", "--since", "start"), { output: "older" });
});

test("an unfinished line matches once, however it then ends", async (box) => {
  await box.open();
  const script = `printf 'ready '; ${gate("a")}; echo; printf 'part'; ${gate("b")}; ` +
    `printf 'ial'; ${gate("c")}; echo ' line'; sleep 99`;
  const ready = await box.run(script, "--pattern", "ready $");
  assertFields(ready, { status: "pattern-found" });
  const since = ({ cursor }, pattern, ...flags) =>
    box.json("wait", "t", "--since", cursor, "--pattern", pattern, ...flags);
  assertFields(await since(ready, "ready", ...SHORT), { status: "timeout" });
  box.write("a", "");
  const part = await since(ready, "ready|part");
  assertFields(part, { output: "part" });
  box.write("b", "");
  const whole = await since(part, "partial");
  assertFields(whole, { output: "partial" });
  box.write("c", "");
  await untilShown(box, "partial line");
  assertFields(await since(whole, "partial", ...SHORT), { status: "timeout" });
  assertFields(await since(whole, "l line"), { output: "partial line" });
});

test("the end of a line that is still arriving is not its end", async (box) => {
  await box.open();
  const script = `${gate("go")}; printf 'port 80'; sleep 0.02; echo 80; printf 'port 80'; sleep 99`;
  const { cursor } = await box.run(script, ...SHORT);
  const wait = (...flags) => box.json("wait", "t", "--pattern", "^port 80$", ...flags);
  const waiting = wait("--since", cursor);
  box.write("go", "");
  const found = { output: "port 80", matched: { pattern: "^port 80$", line: 3 } };
  assertFields(await waiting, found);
  const hasty = await wait("--since", cursor, "--timeout=1ms");
  assertFields(hasty, { status: "timeout" });
  assertFields(await wait("--since", hasty.cursor), found);
});

test("a redrawn line is new text", async (box) => {
  await box.open();
  const script = `printf 'step 10%%'; ${gate("go")}; printf '\\rstep 99%%'; sleep 99`;
  const first = await box.run(script, "--pattern", "step \\d+%");
  assertFields(first, { output: "step 10%" });
  box.write("go", "");
  const second = await box.json("wait", "t", "--pattern", "step \\d+%", "--since", first.cursor);
  assertFields(second, { output: "step 99%", matched: first.matched });
});

test("a wait with no cursor sees what is printed after it starts", async (box) => {
  await box.open();
  await box.run("for n in $(seq 9999); do echo tick $n; sleep 0.05; done", "--pattern", "tick 2");
  const { output } = await box.json("wait", "t", "--pattern", "^tick \\d+$");
  assert(Number(output.slice(5)) > 2, output);
});

test("send's echo doesn't match, and its reply has all output since", async (box) => {
  await box.open();
  await box.run(`while read -p '> ' line; do echo first; echo "got $line"; done`);
  const send = (text, ...flags) => box.json("send", "t", "--text", text, "--enter", ...flags);
  const found = await send("needle", "--pattern", "needle");
  assertFields(found, { status: "pattern-found", matched: { pattern: "needle", line: 4 } });
  assertMatch(found.output, /first\ngot needle/);
  await box.json("wait", "t", "--done");
  const step = await send("other", "--pattern", "needle");
  assertFields(step, { status: "awaiting-input" });
  assertMatch(step.output, /first\ngot other/);
  assert(!step.output.includes("needle"));
  await box.json("send", "t", "--key", "C-d", "--done");
  assertFields(await send("echo $((6 * 7)) end", "--pattern", "end"), { output: "42 end" });
}, NEEDS_PROC);

test("a pattern that makes a backtracker hang ends with its command", async (box) => {
  await box.open();
  box.write("text", `${"a".repeat(100_000)}b\n`);
  assertFields(await box.run("cat text", "--pattern", "(a+)+$"), { status: "done", exit_code: 0 });
});

test("a search that would take minutes ends at the deadline, and skips nothing", async (box) => {
  await box.open();
  box.write("text", `${"a".repeat(1_000_000)}\nend\n`);
  await box.run("cat text; sleep 99", "--pattern", "^end");
  const slow = `${".".repeat(60_000)}\\d`;
  const reply = await box.json("wait", "t", "--pattern", slow, "--since", "cmd", ...SHORT);
  assertFields(reply, { status: "timeout" });
  const rest = await box.json("wait", "t", "--pattern", "end", "--since", reply.cursor);
  assertFields(rest, { output: "end" });
});

test("a long matching line is cut, and get_full gives it whole", async (box) => {
  await box.open();
  const reply = await box.run("printf 'x%.0s' $(seq 500); echo y", "--pattern=y", "--max-bytes=99");
  assert(reply.output.length <= 99);
  assertFields(await follow(box, reply.truncated.get_full), { output: `${"x".repeat(500)}y` });
});

test("screen conditions see a full-screen program, and not the command's text", async (box) => {
  await box.open();
  const script = `${gate("a")}; printf '\\033[?1049h\\033[5;5HLoading'; ${gate("b")}; ` +
    `printf '\\033[2JMenu'; read -rsn1; printf '\\033[?1049l'`;
  assertFields(await box.run(script, "--screen-text", "Loading", ...SHORT), { status: "running" });
  box.write("a", "");
  const wait = (...flags) => box.json("wait", "t", ...flags);
  assertFields(await wait("--screen-text", "Load"), {
    status: "screen-found",
    output: "    Loading",
  });
  assertFields(await wait("--screen-gone", "Load", ...SHORT), { status: "timeout" });
  box.write("b", "");
  assertFields(await wait("--screen-gone", "Load"), { status: "screen-gone" });
  assertFields(await wait("--screen-text", "menu", "--ignore-case"), { status: "screen-found" });
  const left = await box.json("send", "t", "--key", "q", "--screen-gone", "^ *Menu$");
  assertFields(left, { status: "screen-gone" });
  await wait("--done");
  assertFields(await box.run("echo a", "--screen-text", "^b$"), { status: "done", exit_code: 0 });
  assertFields(await box.run("echo b", "--screen-text", "^b$"), { status: "screen-found" });
  await wait("--done");
  const asked = await box.run("read -p '>>> '", "--screen-text", "^>>> $");
  assertFields(asked, { status: "screen-found" });
});
