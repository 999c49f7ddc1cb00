/** The server keeps its connection to a recorder from one call to the next. */
import { assert, assertEquals, assertRejects } from "@std/assert";
import { Wire } from "../../../lib/protocol/wire.ts";
import { gate, restartRecorder, untilFile, whileStopped } from "../../support/faults.ts";
import { connect } from "../../support/mcp.ts";
import { openFilesOf } from "../../support/processes.ts";
import { assertFields, eventually, exists, test } from "../../support/sandbox.ts";

const terminal = "t";

async function assertRuns(mcp, word) {
  const reply = await mcp.call("run", { terminal, command: `echo ${word}` });
  assertFields(reply, { status: "done", exit_code: 0, output: word });
}

function socketsOf({ pid }) {
  return openFilesOf(pid).filter((target) => target?.startsWith("socket:"));
}

test("calls share one connection, which is closed with its terminal", async (box) => {
  await box.open();
  await using mcp = await connect(box);
  // Deno makes a pair of sockets for itself along with its first long timer.
  await mcp.call("wait", { probe: "false", timeout: "300ms" });
  const before = socketsOf(mcp);
  const added = () => socketsOf(mcp).filter((socket) => !before.includes(socket));
  await assertRuns(mcp, "one");
  const kept = added();
  assertEquals(kept.length, 1);
  await mcp.call("peek", { terminal });
  await assertRuns(mcp, "two");
  assertEquals(added(), kept);

  await Promise.all(Array.from({ length: 5 }, () => mcp.call("peek", { terminal })));
  await eventually(() => added().length === 1);
  await box.json("kill", terminal);
  await eventually(() => added().length === 0);
}, { ignore: Deno.build.os !== "linux" });

test("a kept connection outlasts whatever happens to its recorder between calls", async (box) => {
  await box.open();
  await using mcp = await connect(box);
  await assertRuns(mcp, "first");
  await restartRecorder(box);
  await assertRuns(mcp, "restarted");

  await whileStopped(box.stateOf().processes.recorder, async () => {
    const refused = await mcp.call("run", { terminal, command: ": >ran", timeout: "200ms" });
    assert(/not delivered/.test(refused.error.message), refused.error.message);
  });
  await assertRuns(mcp, "resumed");
  assert(!exists(`${box.work}/ran`));

  Deno.removeSync(box.stateOf().runDir, { recursive: true });
  await assertRuns(mcp, "mended");

  await box.json("kill", terminal);
  assertFields(await mcp.call("peek", { terminal }), { status: "dead" });
  await box.open();
  await assertRuns(mcp, "reopened");
});

test("a cancelled call leaves nothing for the next one on its connection", async (box) => {
  await box.open();
  await using mcp = await connect(box);
  const controller = new AbortController();
  const command = `: >begun; ${gate("go")}; echo late; (exit 3)`;
  const cancelled = assertRejects(() =>
    mcp.call("run", { terminal, command }, { signal: controller.signal })
  );
  await untilFile(box, "begun");
  controller.abort();
  await cancelled;
  Deno.writeTextFileSync(`${box.work}/go`, "");
  assertFields(await mcp.call("wait", { terminal, done: true }), { exit_code: 3, output: "late" });
  await assertRuns(mcp, "next");
});

test("a recorder pushes nothing to a connection that has unsubscribed", async (box) => {
  await box.open();
  const path = `${box.stateOf().runDir}/socket`;
  const wire = new Wire(await Deno.connect({ transport: "unix", path }));
  const ids = [];
  const heard = wire.receive(({ id = "push" }) => ids.push(id));
  const ask = async (id, operation, subscribe) => {
    await wire.send({ protocol: 1, id, operation, subscribe, args: {} });
    await eventually(() => ids.includes(id));
  };
  await ask(1, "state", "output");
  await box.run("echo heard");
  await ask(2, "unsubscribe");
  await box.run("echo unheard");
  await ask(3, "state");
  wire.close();
  await heard;
  assert(ids.includes("push"));
  assertEquals(ids.slice(-2), [2, 3]);
});
