import { assertEquals, assertRejects } from "@std/assert";
import { assertFields, eventually } from "../../support/sandbox.ts";
import { HOOKED_SHELLS, inShells, SHELLS } from "../../support/shells.ts";

const PROMPTS = {
  bash: String.raw`PS1='\[\e[32m\]\w\[\e[0m\]\nsecond row of it\n> '; set -o vi`,
  zsh: String.raw`PS1=$'%F{green}%~%f\nsecond row of it\n> ' RPS1=right; bindkey -v`,
  fish: `function fish_prompt; pwd; echo second row of it; echo -n '> '; end
    function fish_right_prompt; echo right; end; fish_vi_key_bindings`,
};

async function takeTurns(t) {
  const typed = "echo person; sh -c 'exit 3'";
  await t.gives("printf abc", "abc");
  assertFields(await t.personRuns(typed), { text: typed, exit_code: 3 });
  await t.press("Enter");
  await t.press("echo half");
  await t.terminal.wait({ screenText: "half" });
  await t.gives("echo whole", "whole");
  assertEquals(
    await t.journal(),
    ["$ printf abc", "abc", `$ ${typed}`, "person", "$ echo whole", "whole"],
  );
}

inShells(SHELLS, "a person's commands are journalled, and prompts and typing are not", takeTurns);

inShells(
  HOOKED_SHELLS,
  "the same holds in vi mode, under a tall prompt in a narrow pane",
  async (t) => {
    await takeTurns(t);
    await t.press("echo half", "Escape", "0");
    await t.terminal.wait({ screenText: "half" });
    await t.gives("echo again", "again");
  },
  { rc: PROMPTS, flags: ["--size", "24x10"] },
);

for (const [prompt, rc] of Object.entries({ plain: {}, tall: PROMPTS })) {
  inShells(
    HOOKED_SHELLS,
    `slow typing that wraps after a ${prompt} prompt stays out`,
    async (t) => {
      const words = ["echo", " one two three", " four five six", " seven eight nine", " ten"];
      await t.press(words[0]);
      for (const keys of [...words.slice(1), "Enter"]) {
        // The pause is what is tested: it is longer than a line is held for.
        await new Promise((resolve) => setTimeout(resolve, 250));
        await t.box.tmux("send-keys", "-t", "=t:", keys);
      }
      const typed = words.join("");
      await t.untilJournalHas(typed.slice("echo ".length));
      assertEquals(await t.journal(), [`$ ${typed}`, typed.slice("echo ".length)]);
    },
    { rc, flags: ["--size", "24x10"] },
  );
}

inShells(["zsh"], "the echo of a line that the shell is slow to start stays out", async (t) => {
  await t.personRuns("echo late");
  assertEquals(await t.journal(), ["$ echo late", "late"]);
}, { rc: { zsh: "zshaddhistory() { sleep .4 >/dev/null 2>&1 }" } });

inShells(SHELLS, "a person's command makes the terminal busy", async (t, _, box) => {
  await t.press("sh -c 'until [ -e go ]; do sleep .02; done; exit 4'", "Enter");
  await box.untilStatus("running");
  assertEquals((await assertRejects(() => t.run("echo no"))).code, "E_BUSY");
  box.write("go", "");
  assertFields(await t.terminal.wait({ done: true }), { exit_code: 4 });

  await box.tmux("copy-mode", "-t", "=t:");
  await t.gives("echo scrolled back", "scrolled back");
});

inShells(
  ["bash", "zsh", "dash"],
  "a command typed over several lines is one command",
  async (t) => {
    assertFields(await t.personRuns("for i in 1 2; do", "echo $i; done"), {
      text: "for i in 1 2; do\necho $i; done",
      exit_code: 0,
    });
    assertEquals(await t.journal(), ["$ for i in 1 2; do", "1", "2"]);

    await t.press("echo 'never closed", "Enter");
    await t.terminal.wait({ screenText: "closed\\s*$" });
    await eventually(async () =>
      /^\w*> ?$/m.test((await t.terminal.peek({ screen: true })).output)
    );
    await t.gives("echo ok", "ok");
  },
);

inShells(["bash"], "what a prompt hook prints is not taken for a command", async (t) => {
  await t.press("Enter");
  await t.personRuns("true");
  assertEquals((await t.terminal.commands()).map(({ text }) => text), ["true"]);
}, { rc: { bash: "PROMPT_COMMAND='echo noise'" } });

const TICKS = 20_000;

async function runBesideFlood(t) {
  await t.run(`sh -c 'i=0; while [ $i -lt ${TICKS} ]; do i=$((i+1)); echo tick-$i; done' &`);
  const expected = [];
  for (let round = 0; round < 25; round++) {
    assertFields(await t.run(`echo r${round}; sh -c 'exit ${round}'`), { exit_code: round });
    expected.push(`r${round}`);
  }
  await t.untilJournalHas(`tick-${TICKS}`);
  const lines = (await t.journal()).filter((line) => !line.startsWith("$ "));
  assertEquals(lines.filter((line) => !/^tick-\d+$/.test(line)), expected);
  assertEquals(lines.length - expected.length, TICKS);
}

inShells(["bash", "zsh", "dash", "fish"], "no line of a flooding job is lost", runBesideFlood);
inShells(["bash", "zsh"], "nor is one lost to a tall prompt", runBesideFlood, { rc: PROMPTS });
