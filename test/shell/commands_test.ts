import { assert, assertEquals, assertMatch, assertNotEquals, assertRejects } from "@std/assert";
import { assertFields, eventually } from "../support/sandbox.ts";
import { inShells, IS_BASH_3, openShell, POSIX_SHELLS, SHELLS } from "../support/shells.ts";

inShells(SHELLS, "any text arrives intact, and its output and code come back", async (t, shell) => {
  await t.gives("find . -maxdepth 0 -exec echo {} \\;", ".");
  await t.gives('echo "hi!zz"', "hi!zz");
  await t.gives("false", "", 1);
  await t.gives("# only a comment", "");
  await t.gives("true # note", "");
  await t.gives("echo one\nfalse\necho two", "one\ntwo");
  await t.gives("echo 'a\tb' \"it's\" 日本語 🎉", "a\tb it's 日本語 🎉");
  await t.gives(`echo ${"1234567890".repeat(2000)}`, "1234567890".repeat(2000));
  await t.gives("printf abc", "abc");
  await t.gives("printf 'a\\n\\n  b   \\n'", "a\n\n  b   ");
  await t.gives("sh -c 'exit 9'", "", 9);
  await t.gives(shell === "fish" ? "echo $status" : "echo $?", "9");
  assertFields(await t.run("sh -c 'kill -9 $$'"), { exit_code: 137 });
  await t.gives("mkdir d; cd d; rmdir ../d", "");
  await t.gives("cd /; pwd", "/");

  for (const command of ["nosuch", "--help"]) {
    const { exit_code, output } = await t.run(command);
    assertEquals(exit_code, 127);
    assertMatch(output, /not found|Unknown command/);
    assert(!/_pm|\/bin\//.test(output), output);
  }
  const open = await t.run('echo "open');
  assertEquals(open.status, "done");
  assertNotEquals(open.exit_code, 0);
  assert(!open.output.includes("_pm"), open.output);
  await t.gives("echo ok", "ok");
});

inShells(SHELLS, "variables, functions and the directory last", async (t, shell) => {
  if (shell === "fish") {
    await t.gives("cd /; set -x A 1; set -l B 2; function f; echo f$A; end", "");
  } else {
    await t.gives("cd /; export A=1; B=2; f() { echo f$A; }", "");
    await t.gives("cat <<Z\nhi\nZ", "hi");
  }
  await t.gives("f; pwd; echo $B; printenv A", "f1\n/\n2\n1");
});

inShells(SHELLS, "what a command prints or leaves behind spoils no other", async (t, _, box) => {
  const marks = "\\033]133;D;7\\007\\033]7771;wrong;end;7\\007";
  await t.run(`printf '${marks}go\\n'; sh -c 'until [ -e go ]; do sleep .02; done'`, {
    pattern: "go",
  });
  assertFields(await t.terminal.peek(), { status: "running" });
  box.write("go", "");
  assertFields(await t.terminal.wait({ done: true }), { exit_code: 0, output: "go" });

  await t.run("printf '\\033[6n\\033[c'");
  await t.gives("echo ok", "ok");

  const stopped = await t.run("sh -c 'stty raw -echo; kill -STOP $$'");
  assertEquals(stopped.status, "done");
  assertNotEquals(stopped.exit_code, 0);
  await t.gives("seq 2", "1\n2");
  await t.run("sh -c 'echo up; exec sleep 99'", { pattern: "up" });
  assertFields(await t.terminal.send({ key: "C-c", done: true, timeout: "20s" }), {
    exit_code: 130,
  });
});

inShells(SHELLS, "Ctrl-C gives 130, in a program and in the shell's own loop", async (t, shell) => {
  // busybox 1.35 can deadlock on its own stdout if the signal comes as any simple command ends.
  const loop =
    { fish: "while true; end", busybox: "while case x in esac; do case x in esac; done" }[shell] ??
      "while :; do :; done";
  for (const command of ["sh -c 'echo up; exec sleep 99'", `echo up; ${loop}`]) {
    assertFields(await t.run(command, { pattern: "up" }), { status: "pattern-found" });
    await t.terminal.send({ key: "C-c" });
    await t.gives("echo ok", "ok");
    assertEquals((await t.terminal.commands()).at(-2).exit_code, 130);
  }
});

inShells(
  SHELLS,
  "a job's output is journalled, and the shell's news of it is not",
  async (t, shell) => {
    const job = "sh -c 'until [ -e go ]; do sleep .02; done; echo late' &";
    await t.gives(job, "");
    t.box.write("go", "");
    await t.untilJournalHas("late");
    await t.gives("sleep 0.05 &", "");
    if (shell !== "fish") await t.gives("{ for i in 1; do sleep 0.05; done; : x; } &", "");
    await t.gives("sleep 0.2; echo next", "next");
    await t.gives("echo '[1]+  Done    make all'", "[1]+  Done    make all");
    const lines = (await t.journal()).filter((line) => line !== "" && !line.startsWith("$ "));
    assertEquals(lines, ["late", "next", "[1]+  Done    make all"]);
  },
);

inShells(["bash", "zsh"], "%1 and %2 are the first and second jobs", async (t) => {
  await t.run("sleep 98 & first=$!");
  await t.run("sleep 99 & second=$!");
  const ends = async (line) => (await t.run(line)).exit_code;
  assertEquals(await ends("kill %1; wait $first"), 143);
  assertEquals(await ends("kill -0 $second"), 0);
  assertEquals(await ends("kill %3"), 1);
  assertEquals(await ends("kill -KILL %2; wait $second"), 137);
  assertEquals(await ends("sh -c 'sleep .1; exit 7' & wait %1"), 7);
  await t.gives("type kill", "kill is a shell builtin");
});

inShells(["bash", "zsh"], "news of a job stays out however the shell rewords it", async (t) => {
  const pause = "until [ -e $D/go ]; do sleep .01; done";
  for (
    const job of [
      `case a in a) ${pause};; esac`,
      `{ f() { ${pause}; }; f; }`,
      `if false; then :; elif true; then ${pause}; fi >&2`,
      `for i in 1; do # a comment\n${pause} ${IS_BASH_3 ? "|" : "|&"} cat; done`,
      `(cat <<E >/dev/null\ntext\nE\n${pause})`,
      `sh -c '${pause}'`,
    ]
  ) {
    await t.run(`cd ${t.box.work}; rm -f go; export D=$PWD; ${job} &`);
    const outlast = `sh -c "touch $D/go; while kill -0 $! 2>/dev/null; do sleep .01; done"`;
    await t.gives(`cd /; ${outlast}; echo done; echo sleep`, "done\nsleep");
  }
  const output = (await t.journal()).filter((line) => !line.startsWith("$ "));
  assertEquals(new Set(output), new Set(["done", "sleep"]));
});

inShells(["bash", "zsh"], "news of a job's failure follows the command it fell in", async (t) => {
  await t.gives("sh -c 'until [ -e go ]; do sleep .02; done; exit 3' &", "");
  await t.gives('touch go; sh -c "while kill -0 $!; do sleep .02; done" 2>/dev/null; echo x', "x");
  await eventually(async () => assertMatch((await t.journal()).at(-1), /exit 3 /i) ?? true);
});

inShells(SHELLS, "a shell that ends is dead at once, with its code", async (t, shell, box) => {
  await t.gives("sleep 99 &", "");
  assertFields(await t.run("exit 3"), { status: "dead", exit_code: 3 });
  const rows = [
    ["echo bye; exit 7", { exit_code: 7, output: "bye" }],
    ["exec true", { exit_code: 0 }],
    [shell === "fish" ? "kill -9 $fish_pid" : "kill -9 $$", { exit_code: 137 }],
  ];
  for (const [command, expected] of rows) {
    await openShell(box, shell);
    assertFields(await t.run(command), { status: "dead", ...expected });
    await assertRejects(() => t.run("true"), Error, "dead");
  }
  assert((await t.journal()).includes("bye"));
});

inShells(["bash", "zsh"], "set -e stops the command and spares the shell", async (t, shell) => {
  await t.gives("set -euo pipefail; false; echo no", "", 1);
  await t.gives("false; echo ok", "ok");
  await t.gives("set -e; f() { sh -c 'exit 4'; echo no; }; f; echo no", "", 4);
  if (!IS_BASH_3) await t.gives("set -e; (false; echo no); echo no", "", 1);
  await t.gives("set -e; false || echo handled; false && true; echo on", "handled\non");
  if (shell !== "bash") return;
  await t.gives("set -e; trap 'echo caught $?' ERR; (exit 3) || false; echo no", "caught 1", 1);
  await t.gives("false", "caught 1", 1);
  await t.gives("trap - ERR; type -t trap >/dev/null", "");
  await t.gives("type -t trap", "builtin");
});

inShells(["dash", "busybox"], "set -e ends the shell, but only in its own command", async (t) => {
  await t.gives("set -e", "");
  await t.gives("false; echo ok", "ok");
  assertFields(await t.run("set -e; (exit 4); echo no"), {
    status: "dead",
    exit_code: 4,
    output: undefined,
  });
});

inShells(
  POSIX_SHELLS,
  "options, traps and overrides leave the plumbing alone",
  async (t, shell) => {
    await t.gives("set -auC; V=1", "");
    await t.gives("true", "");
    await t.gives("printenv V; env | grep -c '^_pm\\|7771'", "1\n0", 1);
    await t.gives("set +a; set -x", "");
    assertMatch((await t.run("echo hi")).output, /^\+.* echo hi\nhi$/);
    assertMatch((await t.run("false")).output, /^\+.* false$/);
    await t.run("set +x");
    await t.gives("trap 'echo mine' INT", "");
    await t.gives("true", "");
    await t.gives("trap >traps; grep -c mine traps; trap - INT", "1");
    await t.gives("keep=$PATH; PATH=/nowhere IFS=0123456789", "");
    await t.gives("(exit 12)", "", 12);
    await t.gives("PATH=$keep; unset IFS", "");
    await t.gives(
      "alias printf=false eval=false set=false builtin=false command=false .=false",
      "",
    );
    await t.gives("echo ok; (exit 3)", "ok", 3);
    // busybox draws its prompt on standard output.
    if (shell !== "busybox") {
      await t.gives("exec >out", "");
      await t.gives("echo filed; (exit 4)", "", 4);
      await t.gives("exec >/dev/tty; cat out", "filed");
    }
    await t.gives("exec 2>/dev/null", "");
    await t.gives("echo still; (exit 5)", "still", 5);
    assertEquals((await t.journal()).filter((line) => /_pm[_"]|\/command/.test(line)), []);
  },
);

inShells(["bash", "zsh", "fish", "dash"], "a virtual environment can be used", async (t, shell) => {
  await t.gives("python3 -m venv --without-pip env", "");
  await t.gives(shell === "fish" ? "source env/bin/activate.fish" : ". env/bin/activate", "");
  await t.gives("sh -c 'basename $VIRTUAL_ENV; exit 3'", "env", 3);
  await t.gives("deactivate", "");
  await t.gives("false", "", 1);
  assertEquals((await t.journal()).filter((line) => !line.startsWith("$ ")), ["env"]);
}, { needs: ["python3"] });
