import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { find } from "../../../lib/mod.ts";
import { assertFields, test } from "../../support/sandbox.ts";

const KIB = 1024;
const LONG_NOTES = [..."abcde"].map((letter) => letter.repeat(10 * KIB));

function textLength({ output = "", notes = [], cause = [], results = [] }) {
  const texts = [output, ...notes, ...cause.map(({ text }) => text)];
  return results.reduce((sum, result) => sum + textLength(result), texts.join("").length);
}

async function leave(box, notes, terminal = "t") {
  for (const note of notes) await box.json("note", terminal, note);
}

async function assertBoundedAndKept(box, reply) {
  assert(textLength(reply) <= 16 * KIB, `${textLength(reply)} bytes`);
  const { stdout } = await box.shell(reply.truncated.get_full);
  for (const note of LONG_NOTES) assertStringIncludes(stdout, `note: ${note}\n`);
}

test("long notes are shortened on the command line and in the library, and kept whole", async (box) => {
  await box.open();
  await leave(box, LONG_NOTES);
  await assertBoundedAndKept(box, await box.json("peek", "t"));
  assertEquals((await box.json("peek", "t", "--max-bytes=64k")).notes, LONG_NOTES);
  const reply = await box.run("echo hi; false");
  assertFields(reply, { exit_code: 1, output: "hi" });
  await assertBoundedAndKept(box, reply);

  await leave(box, LONG_NOTES);
  const terminal = await find("t", { stateDir: box.state, project: box.work });
  await assertBoundedAndKept(box, await terminal.wait({ note: true }));
});

test("output gives way to a note that fits, also in a wait on several terminals", async (box) => {
  await Promise.all([box.open(), box.open("u")]);
  const [note] = LONG_NOTES;
  await leave(box, [note]);
  const reply = await box.run("seq -f %0100g 900");
  assertFields(reply, { notes: [note] });
  assert(textLength(reply) <= 16 * KIB && reply.output.endsWith("0900"));
  assertEquals(reply.truncated.get_full, "pairmux log t --cmd 1");

  await box.json("run", "u", "true");
  await leave(box, [note], "u");
  const both = await box.json("wait", "t,u", "--done", "--all");
  assertEquals(both.results[1].notes, [note]);
  assert(textLength(both) <= 16 * KIB);
});
