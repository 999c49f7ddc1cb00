/** A command means what the same text means to its shell as a script. */
import { assert, assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { compare } from "../../scripts/differential/compare.ts";
import { assertFields, exists, test } from "../support/sandbox.ts";
import { BASH_VERSION, inShells, IS_BASH_3, POSIX_SHELLS } from "../support/shells.ts";

for (const shell of ["bash", "zsh", "dash"]) {
  for (const withRc of [false, true]) {
    test(
      `${shell}: generated scripts agree with the shell, ${withRc ? "with" : "no"} rc`,
      async (box) => {
        assertEquals(await compare({ shell, withRc, seed: 7, scripts: 40, folder: box.work }), []);
      },
      // The rc file has a DEBUG trap, for which docs/shells.md has a limit in older bash.
      { needs: [shell], ignore: BASH_VERSION < 500 && shell === "bash" && withRc },
    );
  }
}

inShells(POSIX_SHELLS, "what stops a script stops the command", async (t, _, box) => {
  box.write("kept.o", "");
  for (
    const first of ['cd "${DIR:?}"', "set -u\necho $nothing", 'f() { : "${x:?}"; }\nf', "echo )"]
  ) {
    const { status, exit_code, output } = await t.run(`echo before\n${first}\nrm ./*.o; echo on`);
    assertEquals(status, "done");
    assertNotEquals(exit_code, 0);
    assertMatch(output, /^before\n(?!on)[^\n]+(\n.*\)'?)?$/);
    assert(exists(`${box.work}/kept.o`));
  }
  await t.gives("set +u; echo ok", "ok");
});

// Before 5.2, bash doesn't parse a substitution until it runs it.
inShells(["bash"], "no line runs after a syntax error in a substitution", async (t, _, box) => {
  assertNotEquals((await t.run("f() {\n  x=$(fi)\n  touch ran\n}\ntouch ran")).exit_code, 0);
  assert(!exists(`${box.work}/ran`));
}, { ignore: BASH_VERSION < 502 });

inShells(["bash"], "each line is parsed after the one before it has run", async (t) => {
  await t.gives("alias hi='echo hello'\nhi there", "hello there");
  await t.gives("shopt -s extglob\ncase ab in\n  a@(b|c)) echo matched;;\nesac", "matched");
  await t.gives(
    `cat <<E | wc -l\n${"line\n".repeat(5000)}E\nalias hi='echo again'\nhi`,
    "5000\nagain",
  );
  assertMatch((await t.run("cat <<E\nnever closed")).output, /^never closed$/m);
  if (!IS_BASH_3) assertMatch((await t.run("break\necho on")).output, /^on$/m);
});

inShells(POSIX_SHELLS, "a backslash continues a line, wherever it stands", async (t) => {
  await t.gives("echo one \\\n  two\necho three \\\n  four", "one two\nthree four");
  await t.gives("(echo a) \\\n  | tr a b", "b");
  await t.gives("cat <<E \\\n; echo two\none\nE", "one\ntwo");
  await t.gives("echo a\\\\\necho b # \\\necho c", "a\\\nb\nc");
});

inShells(["bash"], "lines are still told apart once LINENO is unset", async (t) => {
  await t.gives("unset LINENO", "");
  await t.gives("echo a \\\n b\nif true\nthen cat <<E\nc\nE\nfi\necho d", "a b\nc\nd");
  await t.gives("for i in 1\ndo : ${x?missing}; done\necho no", "bash: x: missing", 1);
});

inShells(["bash", "zsh"], "a test can span lines", async (t) => {
  await t.gives("[[ a == a\n&& b == b\n]] && echo yes\necho on", "yes\non");
  await t.gives(`[[ a == a\n${"&& a == a\n".repeat(300)}]] && echo yes`, "yes");
});

inShells(["zsh"], "an error gives 1, whatever the status before it", async (t) => {
  await t.gives("set -- -c; getopts c no-name; echo on", "zsh: not an identifier: no-name", 1);
  await t.gives("(exit 7); : ${x?}", "zsh: x: parameter not set", 1);
  await t.gives("printf left; return 0; echo on", "left");
  await t.gives("true || return; true && return; echo on", "");
  await t.gives("return 3", "", 3);
});

inShells(["zsh"], "changing directory prints nothing", async (t) => {
  await t.gives("pushd /; popd; cd /; cd -", "");
});

for (const flags of [[], ["--no-rc"]]) {
  inShells(["bash"], `PIPESTATUS is set, with flags [${flags}]`, async (t) => {
    await t.personRuns("false | cat; (exit ${PIPESTATUS[0]})");
    assertFields(await t.terminal.peek(), { exit_code: 1 });
    await t.gives("false | cat; (exit ${PIPESTATUS[0]})", "", 1);
    await t.gives("(exit 3) | true", "");
    await t.gives("echo ${PIPESTATUS[*]}; printenv PIPESTATUS", "3 0", 1);
  }, { flags });
}

inShells(POSIX_SHELLS, "the last command's status is there for whatever reads it", async (t) => {
  await t.gives("f() { echo $?; }", "");
  await t.gives("(exit 7)", "", 7);
  await t.gives("f", "7");
  await t.gives("(exit 7)", "", 7);
  await t.gives("# nothing but a comment", "");
});

inShells(["bash", "zsh"], "$_ is the last word, as at a prompt", async (t) => {
  await t.gives("ls /nope 2>/dev/null; echo $_", "/nope");
  await t.gives("mkdir made", "");
  await t.gives("cd $_; basename $PWD", "made");
});

inShells(["bash", "zsh"], "set -v shows none of our own lines", async (t) => {
  await t.gives("set -v; false", "", 1);
  await t.run("false; true");
  await t.run("set +v");
  assertEquals((await t.journal()).filter((line) => line.includes("_pm")), []);
});

const BASH_OPTIONS = [
  "shopt -s nocasematch",
  "set -k",
  "set -o posix",
  "set -T; trap 'echo -n' DEBUG RETURN",
  "shopt -s nullglob failglob extdebug",
  "shopt -u expand_aliases promptvars interactive_comments",
  "set +o history; set +H -f",
  "readonly IFS=: text=1 count=2 status=3",
];

for (const options of BASH_OPTIONS) {
  inShells(["bash"], `our hooks work after ${options}`, async (t) => {
    await t.gives(options, "");
    await t.gives("false; echo on # a comment", "on");
    await t.gives("for i in 1\ndo (exit 4); done", "", 4);
    await t.gives(`set -e; ${IS_BASH_3 ? "sh -c 'exit 5'" : "(exit 5)"}; echo no`, "", 5);
    assertFields(await t.personRuns("(exit 6)"), { text: "(exit 6)", exit_code: 6 });
    assertEquals((await t.journal()).filter((line) => !line.startsWith("$ ")), ["on"]);
  });
}

const ZSH_OPTIONS = [
  "setopt local_options local_traps",
  "setopt ksh_arrays no_unset rc_quotes sh_word_split glob_subst",
  "emulate sh",
  "setopt warn_create_global no_prompt_sp correct_all",
  "unsetopt aliases",
  "alias -g echo2=false; setopt err_return; unsetopt err_return",
];

for (const options of ZSH_OPTIONS) {
  inShells(["zsh"], `our hooks work after ${options}`, async (t) => {
    await t.gives(options, "");
    await t.gives("false; echo 'on!x' # it's a comment", "on!x");
    await t.gives(`set -e; ${IS_BASH_3 ? "sh -c 'exit 5'" : "(exit 5)"}; echo no`, "", 5);
    assertFields(await t.personRuns("(exit 6)"), { text: "(exit 6)", exit_code: 6 });
    assertEquals((await t.journal()).filter((line) => !line.startsWith("$ ")), ["on!x"]);
  });
}

inShells(["bash"], "a DEBUG trap sees the command's lines, and none of ours", async (t) => {
  await t.gives("a=$n; :; test $n -gt $a", "");
  await t.gives(
    `trap 'echo "> $BASH_COMMAND"' DEBUG\necho a\ntrap - DEBUG`,
    "> echo a\na\n> trap - DEBUG",
  );
}, { rc: { bash: "trap 'n=$((n+1))' DEBUG" } });

inShells(["bash", "zsh"], "an ERR trap that exits is left alone by our hooks", async (t) => {
  await t.gives("trap 'exit 1' ERR", "");
  await t.gives("echo lives", "lives");
  await t.personRuns("true");
  await t.gives("false && true", "", 1);
  assertFields(await t.run("false; echo no"), { status: "dead", exit_code: 1, output: undefined });
});

inShells(["bash", "zsh"], "a job has its number in a function too", async (t) => {
  await t.gives("sleep 99 & job=$!", "");
  await t.gives("f() { kill %1; }; f; wait $job", "", 143);
});

inShells(["bash", "zsh"], "an interactive shell's conveniences don't apply", async (t, _, box) => {
  box.write("folder/file", "");
  assertNotEquals((await t.run("folder")).exit_code, 0);
  assertNotEquals((await t.run("cd foldre")).exit_code, 0);
  await t.gives("cd folder; rm *; ls", "");
  await t.personRuns("..");
  await t.gives("pwd", box.work);
}, {
  rc: { bash: "shopt -s autocd cdspell 2>/dev/null || ..() { cd ..; }", zsh: "setopt auto_cd" },
});

inShells(["fish"], "a command that is stopped gives 148, whatever came before", async (t) => {
  await t.gives("sh -c 'exit 9'", "", 9);
  assertFields(await t.run("sh -c 'kill -STOP $$'"), { exit_code: 148 });
});

inShells(["fish"], "only leaving ends the shell", async (t) => {
  await t.gives("function leave; exit 3; end; echo exit", "exit");
  assertFields(await t.run("leave"), { status: "dead", exit_code: 3 });
});

const LISTINGS = { bash: "declare -p", zsh: "typeset -pm '_*'", dash: "set", busybox: "set" };

inShells(
  POSIX_SHELLS,
  "to load a listing of variables runs no line again",
  async (t, shell, box) => {
    const save = (file) => `${LISTINGS[shell]} | grep -v '^PPID' >${file}`;
    const load = (file) => `. ./${file} >/dev/null 2>&1`;
    await t.gives(`${save("own")}\necho a\n${load("own")}\necho b`, "a\nb");
    await t.gives(`${load("own")}\necho c`, "c");
    await t.gives(`${load("own")}; echo d`, "d");
    await box.open("other", "--shell", shell);
    await box.json("run", "other", `${save("others")}\necho theirs`);
    await t.gives(`${load("others")}\necho e`, "e");
    await t.gives("echo f", "f");
  },
);

inShells(["bash"], "an ERR trap sees the PIPESTATUS of what failed", async (t) => {
  await t.gives("trap 'echo $? ${PIPESTATUS[*]}' ERR\n(exit 3) | true | false", "1 3 0 1", 1);
  await t.gives("trap '# nothing' ERR\nfalse\necho on", "on");
});

inShells(
  POSIX_SHELLS,
  "a command that is cut off ends as its script would",
  async (t, shell, box) => {
    const cutOff = [
      "if true; echo a",
      "while false",
      "echo a \\",
      "false && # b",
      "false ;; (y) :",
    ];
    for (const text of [...cutOff, "for i in 1 2; echo $i", "f()", "echo a |"]) {
      const args = [...shell === "busybox" ? ["sh"] : [], box.write("script", `${text}\n`)];
      const { code, stdout } = new Deno.Command(shell, { args }).outputSync();
      const { exit_code, output = "" } = await t.run(text);
      assertEquals([text, exit_code], [text, code]);
      assert(output.includes(new TextDecoder().decode(stdout).trim()), output);
    }
  },
);

inShells(
  ["bash", "zsh"],
  "a subshell's job is the process that a script's is",
  async (t, shell, box) => {
    const look = "until [ -s pid ]; do sleep .01; done; [ $(cat pid) = $! ]; echo $?; rm pid";
    const program = "sh -c 'echo $$ >pid'";
    for (const job of [`(${program})&`, `(cd . && ${program}) >/dev/null 2>&1 &`]) {
      const text = `${job} ${look}`;
      const script = new Deno.Command(shell, { args: [box.write("script", text)], cwd: box.work });
      await t.gives(text, new TextDecoder().decode(script.outputSync().stdout).trim());
    }
    await t.gives("(true) & wait\nf() { set -e; false; }\nf\necho on", "", 1);
    await t.gives("(true) & wait", "");
    await t.gives("f; echo on", "", 1);
    await t.run("(true) & wait; sh -c 'echo up; exec sleep 99'; echo on", { pattern: "up" });
    assertFields(await t.terminal.send({ key: "C-c", done: true }), { exit_code: 130 });
    await t.gives("echo alive", "alive");
    box.write("strict", "set -e; false\n");
    for (const word of ["source", "."]) {
      await t.gives(`(true) & wait\n${word} ./strict\necho on`, "", 1);
    }
    await t.gives("echo alive", "alive");
  },
);

inShells(["bash"], "a failed exec stops the command, unless execfail is on", async (t) => {
  const stopped = await t.run("exec ./missing\necho on");
  assertFields(stopped, { status: "done", exit_code: IS_BASH_3 ? 126 : 127 });
  assertMatch(stopped.output, /missing[^\n]*$/);
  assertMatch((await t.run("trap - ERR; missing\necho on")).output, /\non$/);
  await t.gives("set -e; false\necho on", "", 1);
  assertMatch((await t.run("shopt -s execfail\nexec ./missing\necho on")).output, /\non$/);
});

inShells(["bash", "zsh"], "an alias reaches the later lines of its command", async (t) => {
  await t.gives("alias hi='echo hello'\nhi there; typeset kept=1; (exit 3)", "hello there", 3);
  await t.gives("alias a=true\nset -e; false; echo on", "", 1);
  const stopped = await t.run('alias b=true\n: "${MISSING:?}"\necho on');
  assertEquals([stopped.exit_code, stopped.output.endsWith("on")], [1, false]);
  await t.gives("hi $kept", "hello 1");
});
