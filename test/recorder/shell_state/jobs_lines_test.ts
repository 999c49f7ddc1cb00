/** What a job prints while the shell takes a command or draws its prompt is all journalled. */
import { assertEquals, assertMatch } from "@std/assert";
import { HOLD_MS } from "../../../lib/recorder/shell_state/transition.ts";
import { gate, later, whileStopped } from "../../support/faults.ts";
import { assertFields, eventually, exists, NEEDS_PROC } from "../../support/sandbox.ts";
import { HOOKED_SHELLS, inShells, IS_BASH_3, SHELLS } from "../../support/shells.ts";

/** Starts a job that stays. Gives a function that has it print some text. */
async function startJob(t) {
  const { box } = t;
  box.write("job", "while sleep .02; do [ ! -e text ] || { cat text; rm text; }; done");
  await t.run("sh job &");
  // This waits for the prompt, and types nothing.
  await t.terminal.send({ enter: true, done: true });
  return async (text) => {
    Deno.renameSync(box.write("next", text), `${box.work}/text`);
    await eventually(() => !exists(`${box.work}/text`));
  };
}

async function linesOf(t) {
  return (await t.journal()).filter((line) => !line.startsWith("$ "));
}

const WAYS = {
  run: (t, text) => t.run(text),
  send: (t, text) => t.terminal.send({ text, enter: true, done: true }),
};

for (const [way, enter] of Object.entries(WAYS)) {
  inShells(SHELLS, `a job's blank lines are kept as ${way} types`, async (t, _, box) => {
    const print = await startJob(t);
    const { shell } = box.stateOf().processes;
    const known = JSON.stringify(box.stateOf().resume);
    let reply;
    await whileStopped(shell, async () => {
      reply = later(enter(t, "echo mine"));
      await eventually(() => JSON.stringify(box.stateOf().resume) !== known);
      await print("\none\n\n\ntwo\n\n");
    });
    assertFields(await reply, { exit_code: 0 });
    assertEquals(await linesOf(t), ["", "one", "", "", "two", "", "mine"]);
    // At the pane's edge busybox breaks our line with a newline, which a job could have printed.
  }, { flags: ["--size", "300x50"] });

  inShells(
    [...HOOKED_SHELLS, "dash"],
    `a living job's unfinished line is kept as ${way} types`,
    async (t) => {
      const print = await startJob(t);
      await print("unfinished");
      await eventually(async () => (await t.terminal.peek()).output.endsWith("\nunfinished"));
      assertFields(await enter(t, "echo mine"), { exit_code: 0, output: "mine" });
      await print(" and ended\n");
      await t.untilJournalHas(" and ended");
      assertEquals(await linesOf(t), ["unfinished", "mine", " and ended"]);
    },
  );
}

inShells(HOOKED_SHELLS, "a person's editing erases none of a job's unfinished line", async (t) => {
  const print = await startJob(t);
  // A job's text is told from the editor's when there is a moment between them.
  const untilStill = () => t.terminal.wait({ idle: 2 * HOLD_MS + "ms" });
  const show = async (text) => {
    await untilStill();
    await print(text);
    await eventually(async () => (await t.terminal.peek()).output.endsWith(text));
    await untilStill();
  };
  const press = async (keys, shown) => {
    await t.box.tmux("send-keys", "-t", "=t:", ...keys);
    await eventually(async () => (await t.terminal.peek({ screen: true })).output.includes(shown));
  };
  await show("before-typing");
  await press(["echo mistake"], "mistake");
  await show("amid-typing");
  await press(["C-u", "expr 40 + 2", "Enter"], "\n42");
  await t.run("true");
  assertMatch((await linesOf(t)).join("\n"), /before-typing[^]*amid-typing/);
}, NEEDS_PROC);

const HOOK = "sh -c '[ ! -e armed ] || { mv armed text; while [ -e text ]; do sleep .02; done; }'";

inShells(HOOKED_SHELLS, "what a job prints just before a prompt is kept", async (t, _, box) => {
  await startJob(t);
  box.write("later", "\none\n\nunfinished");
  await t.run("mv later armed");
  await t.gives("echo mine", "mine");
  assertEquals(await linesOf(t), ["", "one", "", "unfinished", "mine"]);
}, {
  rc: {
    bash: `hook() { ${HOOK}; }; PROMPT_COMMAND=hook`,
    zsh: `precmd() { ${HOOK}; }`,
    fish: `function hook --on-event fish_prompt; ${HOOK}; end`,
  },
});

const PARAGRAPHS = 10_000;

// bash 3 echoes our line a key at a time, and one of them can land on a blank line.
const EXACT_SHELLS = [...HOOKED_SHELLS, "dash"].filter((shell) => shell !== "bash" || !IS_BASH_3);

inShells(EXACT_SHELLS, "no blank line of a flood is lost or added", async (t) => {
  t.box.write(
    "job",
    `${gate("go")}; for i in $(seq ${PARAGRAPHS}); do echo $i; echo; done; echo over`,
  );
  await t.run("sh job &");
  await t.terminal.send({ enter: true, done: true });
  t.box.write("go", "");
  await t.untilJournalHas("1");
  for (let round = 0; round < 25; round++) assertFields(await t.run("true"), { exit_code: 0 });
  await t.untilJournalHas("over");
  const lines = await linesOf(t);
  assertEquals(
    [lines.filter((line) => line === "").length, lines.length],
    [PARAGRAPHS, 2 * PARAGRAPHS + 1],
  );
});
