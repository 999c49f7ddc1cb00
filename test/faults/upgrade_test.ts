import { assert, assertEquals } from "@std/assert";
import {
  assertError,
  contentsOf,
  editState,
  folderOf,
  signal,
  untilNothingRuns,
} from "../support/faults.ts";
import { assertFields, ROOT, test } from "../support/sandbox.ts";

const names = ({ terminals = [] }) => terminals.map(({ name }) => name);

// The fixture is never made again: it stands for the journals that users already have.
test("a journal of format 1 is read, and carried on", async (box) => {
  Deno.mkdirSync(folderOf(box, ""), { recursive: true, mode: 0o700 });
  await box.exec(["cp", "-R", `${ROOT}/test/fixtures/format_1`, `${folderOf(box, "")}/t`]);
  assertFields(await box.json("peek", "t", "--tail", 1), {
    status: "dead",
    exit_code: 7,
    output: "bye",
  });
  const { commands } = await box.json("log", "t", "--cmds");
  assertEquals(
    commands.map((
      { id, text, cwd, exit_code, first_line, last_line },
    ) => [id, text, cwd, exit_code, first_line, last_line]),
    [
      [1, "echo héllo", "/project", 0, 1, 2],
      [2, "seq 9000\n(exit 3)", "/project", 3, 3, 9003],
      [3, "echo bye; exit 7", "/project", 7, 9004, 9005],
    ],
  );
  assertFields(await box.json("log", "t", "--cmd", 1), { output: "héllo", lost: undefined });
  const numbers = Array.from({ length: 9000 }, (_, at) => at + 1).join("\n");
  assertFields(await box.json("log", "t", "--cmd", 2), { output: numbers, duration_ms: 250 });
  assertFields(await box.json("log", "t", "--range", "7503:7504"), { output: "7500\n7501" });

  const reopen = ["run", "t@v1", "echo later", "--create"];
  assertError(await box.json(...reopen), "E_BAD_ARGS", /folder \/project is gone/);
  assertFields(await box.json(...reopen, "--cwd", "."), { output: "later" });
  assertFields(await box.json("log", "t", "--cmd", 4, "--grep", "later"), { output: "9007:later" });
});

const NEWER = {
  "journal format": (box) => Deno.writeTextFileSync(`${folderOf(box)}/journal/format-2`, ""),
  "state format": (box) => editState(box, "t", { format: 3 }),
};

for (const [what, upgrade] of Object.entries(NEWER)) {
  test(`a newer ${what} is named and left alone, and other terminals are served`, async (box) => {
    await Promise.all([box.run("echo hi", "--create"), box.open("u")]);
    await box.json("kill", "t");
    upgrade(box);
    const before = contentsOf(folderOf(box));
    const calls = [["log", "t"], ["peek", "t"], ["new", "--name", "t"], [
      "run",
      "t",
      ":",
      "--create",
    ], ["prune", "t"]];
    for (const call of calls) {
      assertError(await box.json(...call), "E_STATE", RegExp(`${what} \\d is newer`));
    }
    const listed = await box.json("ls");
    assert(
      names(listed).includes("u") &&
        (names(listed).includes("t") || /"t".*newer/.test(listed.output)),
    );
    assertEquals(names(await box.json("kill", "--all")), ["u"]);
    const pruned = await box.json("prune");
    assertEquals(names(pruned), ["u"]);
    assert(/skipped "t".*newer/.test(pruned.output), pruned.output);
    assertEquals(contentsOf(folderOf(box)), before);
  });
}

test("a recorder of a newer protocol is named, gets no input, and can still be killed", async (box) => {
  await Promise.all([box.open(), box.open("u")]);
  await box.run("sleep 900", "--timeout", "1ms");
  // Stopped, so that it can't put its real protocol back in the file.
  signal(box.stateOf().processes.recorder, "SIGSTOP");
  editState(box, "t", { protocol: 2 });
  for (
    const call of [["run", "t", "true"], ["send", "t", "--key", "C-c"], ["peek", "t"], ["doctor"]]
  ) {
    assertError(await box.json(...call), "E_STATE", /protocol 2 is newer/);
  }
  assertEquals((await box.json("ls")).terminals.map(({ status }) => status), ["running", "idle"]);
  assertFields(await box.json("prune"), { terminals: undefined });
  assertEquals(names(await box.json("kill", "--all")), ["t", "u"]);
  await untilNothingRuns(box);
});
