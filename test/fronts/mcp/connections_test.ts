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

const LINUX = { ignore: Deno.build.os !== "linux" };

/** The inodes of the connections that the recorder has accepted. They bear its listener's path. */
function connectionsOf(box) {
  const { runDir } = box.stateOf();
  return Deno.readTextFileSync("/proc/net/unix").split("\n").map((row) => row.split(/ +/))
    .filter(([, , , , , state, , path = ""]) =>
      state === "03" && path.startsWith(runDir) && !path.endsWith("/tmux")
    ).map((fields) => fields[6]);
}

test("calls share one connection", async (box) => {
  await box.open();
  await using mcp = await connect(box);
  const theOne = () => eventually(() => connectionsOf(box).length === 1 && connectionsOf(box)[0]);
  await assertRuns(mcp, "one");
  const kept = await theOne();
  await mcp.call("peek", { terminal });
  await assertRuns(mcp, "two");
  assertEquals(await theOne(), kept);

  await Promise.all(Array.from({ length: 5 }, () => mcp.call("peek", { terminal })));
  await theOne();
}, LINUX);

test("a kept connection is closed with its terminal", async (box) => {
  await using mcp = await connect(box);
  const sockets = () => openFilesOf(mcp.pid).filter((to) => to?.startsWith("socket:")).length;
  // Deno may make one more pair for itself at any time.
  const most = sockets() + 2;
  for (let round = 0; round < 5; round++) {
    await box.open();
    await assertRuns(mcp, "hi");
    await box.json("kill", terminal);
  }
  await eventually(() => sockets() <= most);
}, LINUX);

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
