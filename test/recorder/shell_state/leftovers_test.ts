import { assert, assertEquals } from "@std/assert";
import { processInfo } from "../../../lib/system/processes.ts";
import { assertFields, eventually } from "../../support/sandbox.ts";
import { inShells } from "../../support/shells.ts";

const SHELLS = ["bash", "zsh", "fish", "dash"];

/** Has a job print an unfinished line at the prompt, and end. */
async function leaveLastWords(t, words) {
  const { box } = t;
  box.write("job", `echo $$ >pid; until [ -e $1 ]; do sleep .02; done; printf $1`);
  await t.run(`sh job ${words} &`);
  // This waits for the prompt, and types nothing.
  await t.terminal.send({ enter: true, done: true });
  box.write(words, "");
  await eventually(async () => (await t.terminal.peek()).output.endsWith(`\n${words}`));
  const pid = Number(Deno.readTextFileSync(`${box.work}/pid`));
  await eventually(() => (processInfo(pid)?.state ?? "Z") === "Z");
}

inShells(SHELLS, "a job's unfinished last line outlasts the job", async (t) => {
  await leaveLastWords(t, "late");
  await t.gives("echo mine", "mine");
  await leaveLastWords(t, "later");
  assertFields(await t.terminal.send({ text: "echo sent", enter: true, done: true }), {
    exit_code: 0,
    output: "sent",
  });
  const lines = (await t.journal()).filter((line) => /^(late|mine|sent)/.test(line));
  assertEquals(lines, ["late", "mine", "later", "sent"]);
});

inShells(SHELLS, "a redacted value is masked in the working directory", async (t, _, box) => {
  await t.gives('mkdir "$SEC"; cd "$SEC"', "");
  await t.gives("true", "");
  assertEquals((await box.json("ls")).terminals[0].cwd, `${box.work}/[redacted]`);
  const found = await box.exec(["grep", "-rl", "s3cr3tval", `${box.state}/default/terminals`]);
  assert(found.code === 1, found.stdout);
}, { flags: ["--env", "SEC=s3cr3tval", "--redact", "SEC"] });
