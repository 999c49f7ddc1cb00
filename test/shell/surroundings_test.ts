/** Prompts, frameworks and settings that people have, and tools that hook their shells. */
import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertError, ifAble, whileStopped } from "../support/faults.ts";
import { assertFields, eventually, exists, test } from "../support/sandbox.ts";
import { drive, HOOKED_SHELLS, inShells, openShell, SHELLS } from "../support/shells.ts";

async function assertNoPromptText(t) {
  await t.gives("echo hi", "hi");
  await t.gives("sh -c 'exit 5'", "", 5);
  assertFields(await t.personRuns("echo typed"), { text: "echo typed", exit_code: 0 });
  await t.gives("sleep 99 &", "");
  await t.gives("echo beside", "beside");
  const lines = await t.journal();
  assertEquals(lines.filter((line) => !line.startsWith("$ ")), ["hi", "typed", "beside"]);
}

/** As powerlevel10k does: it goes last among the hooks, and draws a short prompt over the used one. */
const TRANSIENT = `theme() {
  precmd_functions=(\${precmd_functions:#theme} theme); PROMPT=$'top row\\n> ' RPROMPT=right
}
precmd_functions+=(theme)
zle-line-finish() { PROMPT='short> ' RPROMPT=; zle .reset-prompt }; zle -N zle-line-finish`;

for (
  const [name, rc] of Object.entries({
    "RPROMPT": "RPROMPT='right %T'",
    "a transient prompt": TRANSIENT,
  })
) inShells(["zsh"], `${name} stays out of the journal`, assertNoPromptText, { rc: { zsh: rc } });

inShells(["zsh", "fish"], "starship's right prompt stays out of the journal", async (t, _, box) => {
  box.write("~/.config/starship.toml", 'right_format = "right"');
  await assertNoPromptText(t);
}, {
  needs: ["starship"],
  rc: { zsh: 'eval "$(starship init zsh)"', fish: "starship init fish | source" },
});

inShells(
  ["zsh"],
  "a prompt setting that a theme hands to the next shell ends nothing",
  async (t, _, box) => {
    // powerlevel10k's instant prompt prints the last shell's PROMPT_EOL_MARK.
    box.write("~/.zshrc", 'print -nP -- "$(<~/cached)"; sleep .1');
    await t.gives("print -r -- $PROMPT_EOL_MARK >~/cached", "");
    assertFields(await t.run("exec zsh"), { status: "done", exit_code: 0 });
    await t.gives("echo ok", "ok");
  },
);

inShells(SHELLS, "text that was never entered never runs", async (t, _, box) => {
  for (const key of [[], ["Left", "Left"], ["C-a"], ["C-v"]]) {
    await t.terminal.send({ text: "touch x", key });
    await t.gives("echo ok", "ok");
  }
  assert(!exists(`${box.work}/x`));
  assertEquals((await t.journal()).filter((line) => !/^(\$ echo )?ok$/.test(line)), []);
});

inShells(
  HOOKED_SHELLS,
  "text that a slow shell has yet to read never runs either",
  async (t, _, box) => {
    await t.gives("echo ready", "ready");
    await t.terminal.send({ enter: true, done: true });
    await whileStopped(box.stateOf().processes.shell, async () => {
      await t.terminal.send({ text: "touch x ", key: ["C-v"] });
      assertError(await box.run("echo early", "--timeout=1s"), "E_BUSY", /not delivered/);
    });
    await t.gives("echo ok", "ok");
    assert(!exists(`${box.work}/x`));
  },
);

for (
  const [where, options] of Object.entries({
    "the environment": { flags: ["--env", "TMOUT=1"] },
    "an rc file": { rc: { bash: "TMOUT=1", zsh: "TMOUT=1" } },
  })
) {
  inShells(["bash", "zsh"], `TMOUT in ${where} doesn't end an idle shell`, async (t) => {
    // The quiet is what is tested.
    assertFields(await t.terminal.wait({ idle: 1500 }), { status: "idle" });
    await t.gives("echo $TMOUT", "1");
  }, options);
}

inShells(HOOKED_SHELLS, "what direnv says after a cd is in the reply", async (t, _, box) => {
  box.write("project/.envrc", "export FROM_ENVRC=yes");
  const blocked = await t.run("cd project");
  assertMatch(`${blocked.output}${blocked.hook_output}`, /\.envrc is blocked/);
  assertMatch((await t.run("direnv allow")).hook_output, /loading/);
  assertFields(await t.run("echo $FROM_ENVRC"), { output: "yes", hook_output: undefined });
}, {
  needs: ["direnv"],
  rc: {
    bash: 'eval "$(direnv hook bash)"',
    zsh: 'eval "$(direnv hook zsh)"',
    fish: "direnv hook fish | source",
  },
});

const APPENDING = {
  bash: ["~/.bashrc", "HISTFILE=~/history PROMPT_COMMAND='history -a'"],
  zsh: ["~/.zshrc", "HISTFILE=~/history SAVEHIST=99 HISTSIZE=99; setopt inc_append_history"],
};

for (const [shell, [file, rc]] of Object.entries(APPENDING)) {
  test(`${shell}: one that takes over or is nested adds nothing to the history`, async (box) => {
    const history = box.write("~/history", "echo old\n");
    box.write(file, rc);
    const t = await openShell(box, "dash");
    assertFields(await t.run(shell), { status: "awaiting-input" });
    assertFields(await t.run("echo far", { nested: true }), { output: "far" });
    assertFields(await t.run("exit", { nested: true }), { status: "done" });
    await box.untilStatus("idle");
    assertFields(await t.run(`exec ${shell}`), { status: "done" });
    await t.gives("echo near", "near");
    assertFields(await t.run("exit"), { status: "dead" });
    assertEquals(Deno.readTextFileSync(history), "echo old\n");
  }, { needs: [shell, "dash"] });
}

const WITHOUT_DEV_TTY = [
  ...["unshare", "-m", "sh", "-c"],
  'mount --bind /dev/null /dev/tty && mount -o remount,bind,nodev /dev/tty && exec "$@"',
  "sh",
];

for (const shell of SHELLS) {
  test(`${shell}: commands run where /dev/tty can't be opened`, async (box) => {
    await (await openShell(box, shell)).terminal.kill();
    await box.exec([...WITHOUT_DEV_TTY, box.bin, "new", "--name", "t", "--shell", shell]);
    const t = await drive(box);
    await t.gives("sh -c ': >/dev/tty' 2>/dev/null; echo hi; sh -c 'exit 3'", "hi", 3);
    assertEquals((await t.run("sh -c ': >/dev/tty'")).exit_code > 0, true);
    await t.run("head -n 1");
    assertFields(await t.terminal.send({ text: "one\ntouch x\n", done: true }), { exit_code: 0 });
    await eventually(async () => (await t.run("ls")).output === undefined);
  }, { needs: [shell], ...ifAble("hide /dev/tty", [...WITHOUT_DEV_TTY, "true"]) });
}
