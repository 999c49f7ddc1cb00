import { assert, assertEquals } from "@std/assert";
import { assertFields, eventually, test } from "../support/sandbox.ts";
import {
  BASH_VERSION,
  drive,
  HOOKED_SHELLS,
  inShells,
  openShell,
  RC_FILES,
  SHELLS,
} from "../support/shells.ts";

async function codesAreRight(t) {
  await t.gives("echo hi", "hi");
  await t.gives("sh -c 'exit 5'", "", 5);
  await t.gives("printf abc", "abc");
}

for (
  const [form, rc] of Object.entries({
    "a string": "PROMPT_COMMAND='seen=$?'",
    "a string that ends in a semicolon": "PROMPT_COMMAND='seen=$?; '",
    "an array": "PROMPT_COMMAND=('seen=$?' 'other=1')",
    "exported": "export PROMPT_COMMAND='seen=$?'",
    "read-only": "readonly PROMPT_COMMAND='seen=$?'",
  })
) {
  inShells(["bash"], `a PROMPT_COMMAND that is ${form} keeps working`, async (t) => {
    await codesAreRight(t);
    await t.gives("(exit 5)", "", 5);
    await t.gives("echo $seen", "5");
    await t.gives("echo 'echo child' | PS1= bash --norc -i 2>&1 | grep -c '_pm\\|7771'", "0", 1);
    if (form !== "read-only") await t.gives(". ~/.bashrc", "");
    await t.gives("false", "", 1);
    assertFields(await t.personRuns("(exit 6)"), { text: "(exit 6)", exit_code: 6 });
    assertEquals(
      (await t.journal()).filter((line) => !line.startsWith("$ ")),
      ["hi", "abc", "5", "0"],
    );
  }, { rc: { bash: rc }, ignore: form === "read-only" && BASH_VERSION < 404 });
}

inShells(HOOKED_SHELLS, "starship changes no output or code", async (t, shell) => {
  await codesAreRight(t);
  await t.gives(`source ${RC_FILES[shell]}`, "");
  await t.gives("false", "", 1);
  assertFields(await t.personRuns("sh -c 'exit 6'"), { text: "sh -c 'exit 6'", exit_code: 6 });
  assertEquals((await t.journal()).filter((line) => !line.startsWith("$ ")), ["hi", "abc"]);
}, {
  needs: ["starship"],
  rc: {
    bash: 'eval "$(starship init bash)"',
    zsh: 'eval "$(starship init zsh)"',
    fish: "starship init fish | source",
  },
});

inShells(["zsh"], "hooks that print or rebuild the prompt change no output", async (t) => {
  await codesAreRight(t);
  assertFields(await t.personRuns("(exit 6)"), { text: "(exit 6)", exit_code: 6 });
  await t.gives("print $seen", "6");
  assertFields(await t.run("sleep 99 & kill %1; wait $!"), { exit_code: 143 });
}, {
  rc: {
    zsh: `precmd() { seen=$?; print noise; PS1="$RANDOM> " }; preexec() { print more noise }
      setopt ksh_arrays no_unset rc_quotes sh_word_split`,
  },
});

inShells(["zsh"], "no line editor is needed", codesAreRight, { rc: { zsh: "unsetopt zle" } });
inShells(["bash"], "no line editor is needed", codesAreRight, { rc: { bash: "set +o emacs" } });

inShells(["bash"], "the user's DEBUG trap still fires", async (t) => {
  await codesAreRight(t);
  await t.gives("before=$count", "");
  await t.gives("((count > before))", "");
}, { rc: { bash: "trap 'count=$((count+1))' DEBUG" } });

inShells(["bash", "zsh"], "an rc file's strict options do no harm", async (t) => {
  await codesAreRight(t);
  await t.gives("false; echo on", "on");
}, { rc: { bash: "set -euo pipefail", zsh: "set -euo pipefail" } });

inShells(["bash"], "a shell that takes the first one's place is hooked in turn", async (t) => {
  await codesAreRight(t);
  t.box.write("~/.bashrc", "");
  t.box.write("~/.zshrc", "");
  for (const shell of ["bash", "zsh", "fish", "dash"]) {
    assertFields(await t.run(`exec ${shell}`), { status: "done", exit_code: 0 });
    await codesAreRight(t);
  }
}, { rc: { bash: "exec dash" }, needs: ["zsh", "fish", "dash"] });

test("a run that comes while the rc file is slow gets its own result", async (box) => {
  box.write("~/.bashrc", "echo loading; until [ -e go ]; do sleep .02; done; false\n");
  const running = box.run("echo mine", "--create");
  await eventually(async () => (await box.json("log", "t")).output === "loading");
  box.write("go", "");
  assertFields(await running, { status: "done", exit_code: 0, output: "mine" });
});

for (
  const [shell, rc] of Object.entries({
    bash: "read -p 'Update now? [y/N] ' answer",
    zsh: "read 'answer?Update now? [y/N] '",
    fish: "read -g -P 'Update now? [y/N] ' answer",
  })
) {
  test(`${shell}: new reports an rc file's question, and send answers it`, async (box) => {
    await (await openShell(box, shell, { rc: "" })).terminal.kill();
    box.write(RC_FILES[shell], rc);
    const reply = await box.json("new", "--name", "t", "--shell", shell);
    assertEquals(reply.status, "awaiting-input");
    assert(reply.prompt.text.includes("Update now?"), reply.prompt.text);
    await box.json("send", "t", "--text", "n", "--enter");
    await (await drive(box)).gives("echo $answer", "n");
  }, { needs: [shell] });
}

test("an unusable SHELL still gives a working terminal", async (box) => {
  for (const SHELL of ["/usr/sbin/nologin", "/no/such/shell", undefined]) {
    assertFields(await box.json("run", "t", "echo ok; exit", "--create", { env: { SHELL } }), {
      status: "dead",
      output: "ok",
    });
  }
});

for (const shell of SHELLS) {
  test(`${shell}: the user's history is left as it was`, async (box) => {
    const history = Array.from({ length: 3000 }, (_, index) => `echo ${index}\n`).join("");
    const files = [
      ".bash_history",
      ".zsh_history",
      ".ash_history",
      ".local/share/fish/fish_history",
    ]
      .map((name) => box.write(`~/${name}`, history));
    const rc = {
      bash: "HISTFILE=~/.bash_history HISTSIZE=10 PROMPT_COMMAND='history -a'",
      zsh: "HISTFILE=~/.zsh_history SAVEHIST=10 HISTSIZE=10; setopt share_history",
    }[shell];
    const t = await openShell(box, shell, { rc });
    await t.gives("echo hi", "hi");
    await t.personRuns("echo typed");
    assertFields(await t.run("exit"), { status: "dead" });
    for (const file of files) assert(Deno.readTextFileSync(file) === history, file);
  }, { needs: [shell] });
}

for (const shell of HOOKED_SHELLS) {
  test(`${shell}: --no-rc skips the user's rc file`, async (box) => {
    const t = await openShell(box, shell, { rc: "export FROM_RC=1", flags: ["--no-rc"] });
    await t.gives("printenv FROM_RC ZDOTDIR ENV PROMPT_COMMAND PAIRMUX_HOOKS", "", 1);
    await codesAreRight(t);
  }, { needs: [shell] });
}

test("zsh and dash load the files that ZDOTDIR and ENV name", async (box) => {
  box.write("zdot/.zshenv", "first=env");
  box.write("zdot/.zshrc", "second=rc");
  box.write("shrc", "first=env second=rc");
  for (const [shell, name, path] of [["zsh", "ZDOTDIR", "zdot"], ["dash", "ENV", "shrc"]]) {
    const t = await openShell(box, shell, { flags: ["--env", `${name}=${box.work}/${path}`] });
    await t.gives(`echo $first $second; printenv ${name}`, `env rc\n${box.work}/${path}`);
    await t.terminal.kill();
  }
}, { needs: ["zsh", "dash"] });
