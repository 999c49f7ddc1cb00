/** Each step runs under Deno's sanitizers, which fail it if a timer, socket or child is left. */
import { assert, assertEquals, assertRejects } from "@std/assert";
import { channel, find, list, open, waitFor } from "../../../lib/mod.ts";
import { assertFields, freePort, test } from "../../support/sandbox.ts";
import { inSandbox, processesWith } from "../../support/waits.ts";

const SANITIZED = { sanitizeOps: true, sanitizeResources: true };

class Cancelled extends Error {}

/** Aborts a call before it starts, as it sets up, and once it has settled down to wait. */
async function cancel(call, moments = [-1, 0, 3, 15, 200]) {
  for (const ms of moments) {
    const controller = new AbortController();
    const abort = () => controller.abort(new Cancelled());
    if (ms < 0) abort();
    else setTimeout(abort, ms);
    await assertRejects(() => call(controller.signal), Cancelled);
  }
}

test("a cancelled call leaves nothing behind, and the command runs on", async (box, steps) => {
  await using terminal = await open(inSandbox(box));
  const { home } = terminal;
  // It accepts connections, by the kernel's backlog, and never answers.
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const step = (name, fn) => steps.step({ name, fn, ...SANITIZED });
  const seconds = `98.${Deno.pid}`;

  await step("run", () => cancel((signal) => terminal.run("sleep 99", { signal }), [-1, 300]));
  await waitFor(([one]) => one.status === "running", home);
  const conditions = {
    done: true,
    idle: 10,
    pattern: "never",
    screenText: "never",
    port: freePort(),
    http: `http://127.0.0.1:${silent.addr.port}/`,
    file: `${box.work}/never`,
    probe: `sleep ${seconds}; :`,
    channel: "never",
    note: true,
  };
  for (const [name, value] of Object.entries(conditions)) {
    await step(name, () => cancel((signal) => terminal.wait({ [name]: value, signal })));
  }
  await step("a timeout of all at once", async () => {
    assertFields(await terminal.wait({ ...conditions, timeout: 100 }), { status: "timeout" });
  });
  await step("send", () => cancel((signal) => terminal.send({ text: "x", done: true, signal })));
  await step("waitFor", () => cancel((signal) => waitFor(() => false, { ...home, signal })));
  await step("channel", () => cancel((signal) => channel("c", home).wait({ signal })));
  await step(
    "log",
    () => cancel((signal) => Array.fromAsync(terminal.log({ follow: true, signal }))),
  );
  await step("calls that don't block", async () => {
    for (
      const call of [
        (signal) => open(inSandbox(box, { signal })),
        (signal) => find(terminal.name, { ...home, signal }),
        (signal) => list({ ...home, signal }),
        (signal) => terminal.peek({ signal }),
        (signal) => terminal.kill({ signal }),
        (signal) => channel("c", home).signal({ signal }),
        (signal) => channel("c", home).drain({ signal }),
      ]
    ) await cancel(call, [-1]);
  });
  assertEquals(processesWith(seconds), []);
  assertEquals((await list(home)).map(({ status }) => status), ["running"]);
}, SANITIZED);

test("a cancelled open leaves nothing behind in the caller", async (box) => {
  box.write("~/.bashrc", "sleep 99");
  const options = inSandbox(box, { noRc: false });
  await cancel((signal) => open({ ...options, signal }), [0, 10, 40, 400]);
}, SANITIZED);

test("a slow search of the log can be cancelled", async (box) => {
  await using terminal = await open(inSandbox(box));
  box.write("text", `${"a".repeat(1_000_000)}\n`);
  assert((await terminal.run("cat text")).truncated);
  const grep = `${".".repeat(60_000)}\\d|a$`;
  await cancel((signal) => Array.fromAsync(terminal.log({ grep, signal })), [200]);
}, SANITIZED);
