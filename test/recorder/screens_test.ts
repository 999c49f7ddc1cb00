/** Programs that take over the screen, and die there or redraw all of it. */
import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, eventually, test } from "../support/sandbox.ts";
import { inShells, openShell } from "../support/shells.ts";

const CRASH = "python3 -c 'import curses; curses.initscr().refresh(); 1/0'";
const TRACEBACK = /^Traceback[^]*\nZeroDivisionError: division by zero\nafter$/;
const ENTER = "printf '\\033[?1049h'";
const ERASE = "printf '\\033[2J\\033[3J\\033[H'";
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index + 1));

inShells(["bash", "zsh", "fish"], "a curses program's traceback is kept", async (t) => {
  assertMatch((await t.run(`${CRASH}; echo after`)).output, TRACEBACK);
  await t.gives("echo next", "next");
}, { needs: ["python3"] });

inShells(["dash"], "a curses program's traceback is kept", async (t) => {
  // curses leaves the tty raw, and dash has no line editor to set it right.
  assertMatch((await t.run(`${CRASH}; echo after`)).output, TRACEBACK);
  await t.gives("echo next", "next");
}, { needs: ["python3"] });

inShells(["bash"], "what follows a killed vim isn't mixed into its screen", async (t, _, box) => {
  box.write("file", "inside the editor\n".repeat(3));
  const vim = "vim -u NONE -i NONE -n file -c redraw -c 'call system(\"kill -9 \" . getpid())'";
  const { output } = await t.run(`${vim}; echo after`);
  assertMatch(output, /^(inside the editor *\n){3}[^]*\nafter$/);
}, { needs: ["vim"] });

inShells(["bash"], "vim neither wipes an earlier traceback nor adds to it", async (t, _, box) => {
  box.write("file", "inside the editor\n".repeat(999));
  const vim = "vim -u NONE -i NONE file -c 'for i in range(999) | exe 1 + i | redraw | endfor | q'";
  assertMatch((await t.run(`${CRASH}; ${vim}; echo after`)).output, TRACEBACK);
}, { needs: ["python3", "vim"] });

inShells(["bash"], "less leaves nothing, however far it scrolled", async (t) => {
  await t.run("seq -f '%080g' 20000 | less; echo after", { screenText: "00001" });
  await t.terminal.send({ text: "19000z", screenText: "19049" });
  assertFields(await t.terminal.send({ text: "q", done: true }), { output: "after" });
}, { needs: ["less"] });

inShells(["bash"], "megabytes printed on an abandoned alternate screen are kept", async (t) => {
  await t.run(`${ENTER}; seq 500000`);
  assertEquals((await t.journal()).slice(1).join(), numbers(500_000).join());
});

test("past the cap, an abandoned alternate screen's oldest lines are reported lost", async (box) => {
  await box.open("t", "--max-journal", "128K");
  const { output, lost } = await box.run(`${ENTER}; seq 300000`);
  assert(output.endsWith("\n299999\n300000"));
  const firstKept = Number(output.split("\n")[0]);
  assertEquals(lost, [{ reason: "rotated", lines: `2:${firstKept}` }]);
  assertFields(await box.json("log", "t", "--grep", "^300000"), { output: "300001:300000" });
});

inShells(["bash"], "a terminal that dies on the alternate screen keeps its text", async (t) => {
  assertFields(await t.run(`${ENTER}; echo last words; exit 3`), {
    status: "dead",
    output: "last words",
  });
});

test("a terminal that is killed on the alternate screen keeps its text", async (box) => {
  await box.open();
  await box.run(`${ENTER}; echo last words; sleep 99`, "--screen-text", "(?m)^last words");
  await box.json("kill", "t");
  assertMatch((await box.json("log", "t", "--cmd", 1)).output, /^last words/);
});

test("a value on an abandoned alternate screen is masked, even across rows", async (box) => {
  await box.open("t", "--redact", "TOKEN", { env: { TOKEN: "hunter2-secret" } });
  const draw = `printf '%s\\n%s\\033[3;1H%s' $TOKEN \${TOKEN%-*} -\${TOKEN#*-}`;
  assertFields(await box.run(`${ENTER}; ${draw}`), { output: "[redacted]\n[redacted]\n" });
});

inShells(["bash"], "40 frames taller than the pane leave about two", async (t, _, box) => {
  const frame = (index) => numbers(60).map((row) => `frame ${index} row ${row}\n`).join("");
  box.write("frames", numbers(40).map((index) => `\x1b[2J\x1b[3J\x1b[H${frame(index)}`).join(""));
  await t.gives("cat frames", (frame(1) + frame(40)).trimEnd());
});

inShells(["bash"], "clearing between outputs loses no line", async (t) => {
  await t.gives("echo a; clear; echo b", "a\nb");
  await t.gives(`for n in $(seq 40); do ${ERASE}; echo $n; done`, numbers(40).join("\n"));
  await t.run("for n in $(seq 40); do clear; seq 60; done");
  assertEquals((await Array.fromAsync(t.terminal.log({ cmd: "last" }))).length, 2400);
}, { needs: ["clear"] });

test("a pattern sees each run of a watcher that prints the same tall report", async (box) => {
  const t = await openShell(box, "bash");
  const watcher = `stty -echo; while ${ERASE}; seq 60; echo built; sleep .3; read -r; do :; done`;
  let { cursor } = await t.run(watcher, { pattern: "^built" });
  for (let run = 2; run <= 9; run++) {
    await t.terminal.send({ enter: true });
    const reply = await t.terminal.wait({ pattern: "^built", since: cursor });
    assertFields(reply.matched, { line: 1 + 61 * run });
    ({ cursor } = reply);
  }
  await eventually(async () => (await t.journal()).length === 1 + 61 * 9);
});
