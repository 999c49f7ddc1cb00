import { assert, assertEquals, assertRejects } from "@std/assert";
import {
  channel,
  find,
  list,
  open,
  PairmuxError,
  TimeoutError,
  wait,
  waitFor,
} from "../../../lib/mod.ts";
import { assertFields, test } from "../../support/sandbox.ts";
import { gate, inSandbox, untilChannelWaiters } from "../../support/waits.ts";

const SANITIZED = { sanitizeOps: true, sanitizeResources: true };

async function assertRefused(code, call) {
  assertFields(await assertRejects(call, PairmuxError), { code });
}

test("a terminal runs, sends, waits, peeks and takes notes", async (box) => {
  await using terminal = await open(inSandbox(box, { name: "T" }));
  assertFields(terminal.reply, { status: "created", terminal: "t" });
  const done = await terminal.run("echo $HOME; (exit 3)");
  assertFields(done, { schema: "pairmux.v1", ok: true, exit_code: 3, output: box.home });
  assertFields(await terminal.run("read -p 'name? ' n; echo hi $n"), { status: "awaiting-input" });
  assertFields(await terminal.peek(), { status: "awaiting-input" });
  const { cursor } = await terminal.send({
    input: [{ key: "y" }, { text: "ou", enter: true }],
  });
  assertFields(await terminal.wait({ pattern: ["x", "^hi"], since: cursor }), { output: "hi you" });
  assertFields(await terminal.wait({ idle: 10 }), { status: "idle", exit_code: 0 });
  await terminal.resize("90x30");
  await terminal.note("hello");
  assertFields(await terminal.run("stty size"), { output: "30 90", notes: ["hello"] });
  assertEquals((await terminal.commands()).map(({ exit_code }) => exit_code), [3, 0, 0]);
  assertFields(await box.run("echo shared"), { output: "shared" });
}, SANITIZED);

test("log yields every line, blank ones too, and may be left early", async (box) => {
  await using terminal = await open(inSandbox(box));
  await terminal.run("echo; seq 100000; echo; false");
  const log = terminal.log({ cmd: 1 });
  const lines = await Array.fromAsync(log);
  assertEquals([lines.length, lines[0], lines.at(-2), lines.at(-1)], [100_002, "", "100000", ""]);
  assertFields(log.reply, { exit_code: 1 });
  assertEquals(await Array.fromAsync(terminal.log({ grep: "^9999$" })), ["10001:9999"]);
  assertEquals(await Array.fromAsync(terminal.log({ range: "3:4" })), ["1", "2"]);
  assertEquals(await Array.fromAsync(terminal.log({ grep: "nowhere" })), []);
  for (const options of [{}, { follow: true }, { grep: "1" }]) {
    for await (const _ of terminal.log(options)) break;
  }
}, SANITIZED);

test("disposal kills a terminal that was opened, and spares one that was found", async (box) => {
  const home = { stateDir: box.state, project: box.work };
  const statuses = async () => (await list(home)).map(({ status }) => status);
  assertEquals(await statuses(), []);
  await assertRejects(
    async () => {
      await using _opened = await open(inSandbox(box, { name: "t" }));
      {
        await using found = await find("t", home);
        await found.run("sleep 99", { timeout: 0 });
      }
      assertEquals(await statuses(), ["running"]);
      throw new RangeError();
    },
    RangeError,
  );
  assertEquals(await statuses(), ["dead"]);
  await using program = await open(inSandbox(box, { cmd: "echo bye; exit 4" }));
  assertFields(await program.wait({ done: true }), { status: "dead", exit_code: 4, output: "bye" });
  assertFields(await program.kill(), { status: "killed" });
}, SANITIZED);

test("errors are typed, and always come as a rejection", async (box) => {
  await using terminal = await open(inSandbox(box, { name: "t" }));
  await using other = await open(inSandbox(box, { socket: "other" }));
  await assertRefused("E_EXISTS", () => open(inSandbox(box, { name: "t" })));
  await assertRefused("E_NO_TERMINAL", () => find("nosuch", terminal.home));
  await assertRefused("E_BAD_ARGS", () => wait({ terminals: [terminal, other] }));
  await assertRefused("E_BAD_ARGS", () => channel("a b", terminal.home).signal());
  for (
    const options of [{ patern: "x" }, { pattern: /x/ }, { timeout: NaN }, { timeout: "5" }, {
      probe: "a\0b",
    }]
  ) {
    await assertRefused("E_BAD_ARGS", () => terminal.run("true", options));
  }
  assertEquals(await terminal.commands(), []);
  await terminal.run("sleep 99", { timeout: 0 });
  await assertRefused("E_BUSY", () => terminal.run("true"));
  await terminal.kill();
  await assertRefused("E_DEAD", () => terminal.run("true"));
}, SANITIZED);

test("wait takes several terminals, or none", async (box) => {
  await using a = await open(inSandbox(box, { name: "a" }));
  await using b = await open(inSandbox(box, { name: "b" }));
  await Promise.all([a.run(gate("go"), { timeout: 0 }), b.run("false")]);
  assertFields(await wait({ terminals: [a, "b"], done: true }), { terminal: "b" });
  const all = wait({ terminals: [a, b], done: true, all: true, timeout: Infinity });
  const file = wait({ file: `${box.work}/go`, stateDir: box.state });
  box.write("go", "");
  assertEquals((await all).results.map(({ exit_code }) => exit_code), [0, 1]);
  assertFields(await file, { status: "ready" });
}, SANITIZED);

test("waitFor follows terminals that are opened, change and die after it starts", async (box) => {
  const home = { stateDir: box.state, project: box.work };
  const until = (status) => waitFor((all) => all.find((one) => one.status === status), home);
  const [asking, dead] = [until("awaiting-input"), until("dead")];
  await box.open();
  await box.run("sleep 0.1; read -p '? '; exit 3", "--timeout=1ms");
  assertFields(await asking, { name: "t" });
  await box.json("send", "t", "--enter");
  assertFields(await dead, { exit_code: 3 });
  assertEquals(await waitFor((all) => all.length, { ...home, timeout: 0 }), 1);
  const never = () => waitFor(() => new Promise(() => {}), { ...home, timeout: 20 });
  assertFields((await assertRejects(never, TimeoutError)).lastFailure[0], { name: "t" });
  await assertRejects(() => waitFor(() => JSON.parse("{"), home), SyntaxError);
}, SANITIZED);

test("a channel's wait has three results", async (box) => {
  const built = channel("built", { stateDir: box.state });
  assertEquals(await built.wait({ timeout: 0 }), "timeout");
  await built.signal();
  assertEquals(await built.wait(), "signalled");
  await built.signal();
  await built.drain();
  await untilChannelWaiters(box, 0);
  await box.open();
  assertEquals(await built.wait({ timeout: 0 }), "timeout");
  const waiting = built.wait();
  await untilChannelWaiters(box, 1);
  const server = Number((await box.channelsTmux("display", "-p", "#{pid}")).stdout);
  assert(server > 1);
  Deno.kill(server, "SIGKILL");
  assertEquals(await waiting, "server-lost");
}, SANITIZED);
