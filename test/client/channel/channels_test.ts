import { assertEquals, assertRejects } from "@std/assert";
import { processInfo } from "../../../lib/system/processes.ts";
import { Channel } from "../../../lib/client/channel/channel.ts";
import { channel } from "../../../lib/mod.ts";
import { Home } from "../../../lib/client/connect/home.ts";
import { assertFields, eventually, test } from "../../support/sandbox.ts";
import { checked, processesWith, untilChannelWaiters } from "../../support/waits.ts";

const wait = (box, name = "c") => box.json("wait", "--channel", name, "--timeout=30s");

async function assertSignalled(box, name) {
  assertFields(await wait(box, name), { status: "signalled" });
}

async function assertNoSignal(box, name = "c") {
  const reply = await box.json("wait", "--channel", name, "--timeout=200ms");
  assertFields(reply, { status: "timeout" });
}

/** Every process of ours has the sandbox's folder in its arguments. */
function untilNothingRuns(box) {
  return eventually(() => processesWith(box.dir).length === 0);
}

/** The tmux that the server runs, as a command in a terminal. */
const tmuxOf = (box) => box.env.PAIRMUX_TMUX ?? "tmux";

for (const place of ["before any terminal exists", "beside a terminal"]) {
  test(`a signal is remembered once, ${place}`, async (box) => {
    if (place === "beside a terminal") await box.open();
    await assertNoSignal(box);
    assertFields(await box.json("signal", "c"), { status: "signalled" });
    await assertSignalled(box);
    await box.json("signal", "c");
    await box.json("signal", "c");
    await assertNoSignal(box, "C");
    await assertSignalled(box);
    await assertNoSignal(box);
    await box.json("signal", "c");
    assertFields(await box.json("signal", "c", "--drain"), { status: "drained" });
    await assertNoSignal(box);
    await box.json("kill", "--all");
    await untilNothingRuns(box);
  });
}

test("one signal wakes six waiters, and is then used up", async (box) => {
  const waits = Array.from({ length: 6 }, () => wait(box));
  await untilChannelWaiters(box, 6);
  assertEquals((await box.json("ls")).terminals ?? [], []);
  await box.json("signal", "c");
  for (const reply of await Promise.all(waits)) assertFields(reply, { status: "signalled" });
  await assertNoSignal(box);
  await untilNothingRuns(box);
});

test("plain tmux wait-for -S wakes us, early or late", async (box) => {
  await box.open();
  const plain = `${tmuxOf(box)} wait-for -S c`;
  await box.run(plain);
  await assertSignalled(box);
  await assertNoSignal(box);
  await box.run(`${plain}; ${plain}`);
  await assertSignalled(box);
  await assertNoSignal(box);
  await box.run(`${tmuxOf(box)} wait-for -S other`);
  await box.json("signal", "other", "--drain");
  await assertNoSignal(box, "other");
  const reply = await box.run(`${plain}; sleep 99`, "--channel=c");
  assertFields(reply, { status: "signalled", terminal: "t" });
});

test("our signal wakes a plain tmux wait-for", async (box) => {
  await box.open();
  for (let round = 0; round < 2; round++) {
    await box.run(
      `${tmuxOf(box)} set -s @round ${round} \\; wait-for c; echo woken`,
      "--timeout=1ms",
    );
    await eventually(async () =>
      (await box.channelsTmux("show", "-sv", "@round")).stdout === `${round}\n`
    );
    await box.json("signal", "c");
    assertFields(await box.json("wait", "t", "--done"), { exit_code: 0, output: "woken" });
  }
});

test("a signal outlasts the server, and the server's end is no signal", async (box) => {
  await box.open();
  await assertNoSignal(box, "last-words");
  await assertNoSignal(box, "quiet");
  await box.json("signal", "c");
  await box.run(`${tmuxOf(box)} wait-for -S last-words; exit`);
  await untilNothingRuns(box);
  await assertSignalled(box);
  await assertSignalled(box, "last-words");
  await assertNoSignal(box, "quiet");
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`a server that gets ${signal} is lost, never signalled`, async (box) => {
    await box.open();
    await assertNoSignal(box);
    const waiting = checked(box, "wait", "--channel=c");
    await untilChannelWaiters(box, 1);
    await box.channelsTmux("display", "-p", "settled");
    Deno.kill(Number((await box.channelsTmux("display", "-p", "#{pid}")).stdout), signal);
    assertFields(await waiting, { status: "server-lost", code: 125 });
    // The terminal's recorder starts it again.
    await eventually(async () => (await box.run(`${tmuxOf(box)} wait-for -S d`)).exit_code === 0);
    await assertSignalled(box, "d");
    await assertNoSignal(box);
    await box.json("kill", "t");
    await untilNothingRuns(box);
  });
}

test("a waiter that is killed eats no signal and leaves nothing running", async (box) => {
  for (const withTerminal of [false, true]) {
    if (withTerminal) await box.open();
    const waiter = box.spawn([box.bin, "wait", "--channel=c"], { stdout: "null", stderr: "null" });
    await untilChannelWaiters(box, 1);
    waiter.kill("SIGKILL");
    await (withTerminal ? untilChannelWaiters(box, 0) : untilNothingRuns(box));
    await box.json("signal", "c");
    await assertSignalled(box);
  }
});

test("a waiter that is killed with its whole process group leaves nothing running", async (box) => {
  const waiter = box.spawn(["setsid", box.bin, "wait", "--channel=c"], {
    stdout: "null",
    stderr: "null",
  });
  await untilChannelWaiters(box, 1);
  Deno.kill(-waiter.pid, "SIGKILL");
  await untilNothingRuns(box);
}, { needs: ["setsid"] });

test("waits that come and go at the same moment don't harm a terminal", async (box) => {
  await box.open();
  await Promise.all(["a", "b", "c", "d"].map(async (name) => {
    for (let round = 0; round < 15; round++) {
      const { signal, wait } = channel(name, { stateDir: box.state });
      await signal();
      assertEquals(await wait(), "signalled");
    }
  }));
  assertFields(await box.run("echo alive"), { output: "alive" });
});

test("a relay that is killed is replaced", async (box) => {
  await box.open();
  await assertNoSignal(box);
  const { stdout } = await box.channelsTmux("show", "-sv", "@relay-c");
  Deno.kill(parseInt(stdout), "SIGKILL");
  await eventually(() => !processInfo(parseInt(stdout)));
  await assertNoSignal(box);
  await box.run(`${tmuxOf(box)} wait-for -S c`);
  await assertSignalled(box);
});

test("waits that keep starting and stopping the server see no false signal", async (box) => {
  const statuses = await Promise.all([0, 1, 2].map(async () => {
    const seen = [];
    for (let round = 0; round < 6; round++) {
      seen.push((await box.json("wait", "--channel=c", "--timeout=1ms")).status);
    }
    return seen;
  }));
  assertEquals(new Set(statuses.flat()), new Set(["timeout"]));
  await untilNothingRuns(box);
});

test("the server exits with its last session, whenever the relay got there", async (box) => {
  for (let round = 0; round < 12; round++) {
    const signal = AbortSignal.timeout(5 * round);
    await channel("c", { stateDir: box.state }).wait({ signal }).catch(() => {});
    await untilNothingRuns(box);
  }
});

test("a stopped server is given up on at the deadline, with no time to arm added", async (box) => {
  await box.open();
  const server = Number((await box.channelsTmux("display", "-p", "#{pid}")).stdout);
  Deno.kill(server, "SIGSTOP");
  try {
    const direct = new Channel(new Home({ stateDir: box.state }), "c");
    const arming = direct.arm(AbortSignal.timeout(30_000), Date.now() + 50);
    assertFields(await assertRejects(() => arming), { code: "E_TMUX" });
    assertFields((await box.json("wait", "--channel=c", "--timeout=50ms")).error, {
      code: "E_TMUX",
    });
  } finally {
    Deno.kill(server, "SIGCONT");
  }
  await assertNoSignal(box);
});

test("sockets have channels of their own", async (box) => {
  await box.json("--socket", "other", "signal", "c");
  await assertNoSignal(box);
  assertFields(await box.json("--socket=other", "wait", "--channel=c"), { status: "signalled" });
});
