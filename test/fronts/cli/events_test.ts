import { assert, assertEquals, assertMatch } from "@std/assert";
import { TextLineStream } from "@std/streams/text-line-stream";
import { assertFields, eventually, NEEDS_PROC, test } from "../../support/sandbox.ts";

/** Starts `events`, and returns once its snapshot has come. */
async function listen(box, ...flags) {
  const child = box.spawn([box.bin, "events", ...flags], { stderr: "null" });
  const events = [];
  const read = (async () => {
    const lines = child.stdout.pipeThrough(new TextDecoderStream()).pipeThrough(
      new TextLineStream(),
    );
    for await (const line of lines) events.push(JSON.parse(line));
  })();
  await eventually(() => events.length > 0);
  let taken = 1;
  return {
    child,
    snapshot: events[0],
    /** The events since the last call, up to the first of this kind. */
    async through(kind) {
      const end = await eventually(() =>
        events.findIndex(({ event }, at) => at >= taken && event === kind) + 1 || false
      );
      return events.slice(taken, taken = end);
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await Promise.all([read, child.status]);
    },
  };
}

const brief = (events) =>
  events.map(({ event, cmd, exit_code }) =>
    [event, cmd, exit_code].join(" ").replace(/ +/g, " ").trim()
  );

test("events tells a terminal's whole life", async (box, t) => {
  await using stream = await listen(box);
  assertFields(stream.snapshot, {
    schema: "pairmux.v1",
    ok: true,
    status: "snapshot",
    event: "snapshot",
  });

  await t.step("created, started and finished", async () => {
    await box.open("t");
    await box.run("(exit 3)");
    const events = await stream.through("finished");
    assertEquals(brief(events), ["created", "started 1", "finished 1 3"]);
    for (const one of events) assertFields(one, { ok: true, status: one.event, terminal: "t" });
    assertFields(events[2], { command: "(exit 3)" });
    assert(events[2].duration_ms >= 0 && Date.parse(events[2].time) >= Date.parse(events[1].time));
  });
  await t.step("a question, once, and a note, which stays unread", async () => {
    await box.run("read -sp 'Password: ' x");
    const asked = await stream.through("awaiting-input");
    assertFields(asked[1].prompt, { kind: "secret" });
    assertMatch(asked[1].for_human, / attach t@work-\w+$/);
    await box.json("note", "t", "hello");
    assertEquals((await stream.through("note")).map(({ notes }) => notes), [["hello"]]);
    assertFields(await box.json("peek", "t"), { notes: ["hello"] });
    await box.json("send", "t", "--enter");
    assertEquals(brief(await stream.through("finished")), ["finished 2 0"]);
  });
  await t.step("commands in a nested shell end before the shell does", async () => {
    await box.run("env -i sh");
    await box.run("false", "--nested");
    await box.json("send", "t", "--text", "exit 4", "--enter");
    const events = [...await stream.through("finished"), ...await stream.through("finished")];
    assertEquals(
      brief(events.filter(({ event }) => event !== "awaiting-input")),
      ["started 3", "started 4", "finished 4 1", "finished 3 4"],
    );
  });
  await t.step("a death ends the running command too", async () => {
    await box.run("exit 7");
    assertEquals(brief(await stream.through("died")), ["started 5", "finished 5 7", "died 7"]);
  });
  await t.step("a life that passed while the listener was stopped is told in full", async () => {
    stream.child.kill("SIGSTOP");
    await box.open("t");
    for (const code of [1, 2]) await box.run(`(exit ${code})`);
    await box.run("exit 0");
    stream.child.kill("SIGCONT");
    assertEquals(brief(await stream.through("died")), [
      ...["created", "started 6", "finished 6 1", "started 7", "finished 7 2"],
      ...["started 8", "finished 8 0", "died 0"],
    ]);
  });
  await t.step(
    "a pruned name starts afresh, and a program that exits at once is not missed",
    async () => {
      await box.json("prune", "t");
      await box.json("new", "--name", "t", "--cmd", "sh -c 'exit 9'");
      assertEquals(brief(await stream.through("died")), [
        "created",
        "started 1",
        "finished 1 9",
        "died 9",
      ]);
    },
  );
});

test(
  "events starts from a snapshot, misses none of a burst, and stops when told",
  async (box, t) => {
    await box.open("t");
    await box.run("true");
    await box.json("note", "t", "old");
    await box.run("read -p 'Go? ' x");

    await t.step("what came before is in the snapshot, and is not told again", async () => {
      await using stream = await listen(box, "--status", "snapshot,finished,note,awaiting-input");
      assertFields(stream.snapshot.terminals[0], { name: "t", status: "awaiting-input" });
      await box.json("send", "t", "--enter", "--done");
      await box.json("send", "t", "--text", "true\n".repeat(50));
      await eventually(async () =>
        (await box.json("log", "t", "--cmds")).commands[51]?.exit_code === 0
      );
      await box.json("note", "t", "end");
      assertEquals(brief(await stream.through("note")), [
        ...Array.from({ length: 51 }, (_, index) => `finished ${index + 2} 0`),
        "note",
      ]);
    });
    await t.step("--max, --timeout and a closed pipe each end it", async () => {
      const one = await box.cli("events", "--max", "1");
      assertFields({ ...one, ...JSON.parse(one.stdout) }, { code: 0, event: "snapshot" });
      assertEquals(await box.cli("events", "--status", "died", "--timeout", "100ms"), {
        code: 0,
        stdout: "",
        stderr: "",
      });
      // Without /proc, only the next write shows that the reader has gone.
      if (NEEDS_PROC.ignore) return;
      assertFields(await box.shell("set -o pipefail; pairmux events | head -1"), {
        code: 0,
        stderr: "",
      });
    });
    await t.step("an unknown kind is refused", async () => {
      const { code, stderr } = await box.cli("events", "--status", "died,finishd");
      assertEquals(code, 2);
      assertMatch(stderr, /did you mean finished/);
    });
  },
);
