/** Callers in bubblewrap, confined as Codex and Claude Code confine them. */
import { assert, assertEquals, assertMatch, assertNotMatch } from "@std/assert";
import { confined, NEEDS_BWRAP } from "../support/bubblewrap.ts";
import { assertError, processesOf, signal, whileStopped } from "../support/faults.ts";
import { connect } from "../support/mcp.ts";
import { assertFields, eventually, exists, test } from "../support/sandbox.ts";
import { serve } from "../support/waits.ts";

const CLIENTS = {
  Codex: {
    denies: "bind and connect",
    variable: "CODEX_SANDBOX_NETWORK_DISABLED",
    waysOn: /Ask the person.*codex sandbox .*network_access=true.*mcp serve.*prefix_rule/,
  },
  "Claude Code": {
    denies: "Unix sockets",
    variable: "SANDBOX_RUNTIME",
    waysOn: /Ask the person.*srt .*mcp serve.*allowAllUnixSockets.*excludedCommands/,
  },
  bubblewrap: { denies: "Unix sockets", waysOn: /Ask the person.*mcp serve.*exempt/ },
};
/** A call that waited for this would be ended as hung. */
const FOR_EVER = "--timeout=1h";

function callerIn(box, sandbox) {
  return async (...args) => {
    const { stdout, stderr } = await box.exec([...sandbox, box.bin, "--json", ...args]);
    assertEquals(stderr, "");
    return JSON.parse(stdout);
  };
}

for (const [client, { denies, variable, waysOn }] of Object.entries(CLIENTS)) {
  const assertRefused = (reply, fault) => {
    assertError(reply, "E_SANDBOX", RegExp(`${client}.*${fault}`));
    assertMatch(`${reply.error.message} ${reply.error.hint}`, waysOn);
  };

  test(
    `${client}: with sockets denied, one error ends the search, whatever the state dir`,
    async (box) => {
      for (const writable of [[], [box.dir]]) {
        const call = callerIn(box, confined(box, { denies, variable, writable }));
        const calls = [["new"], ["run", "t", "true", "--create"], ["doctor"]];
        for (const reply of await Promise.all(calls.map((one) => call(...one)))) {
          assertRefused(reply, "denies Unix sockets");
        }
      }
      assert(!exists(box.state));
    },
    NEEDS_BWRAP,
  );

  test(
    `${client}: with sockets denied, files are read, and the rest fails at once`,
    async (box) => {
      await Promise.all([
        box.run("echo hi; (exit 3)", "--create"),
        box.open("busy"),
        box.open("gone"),
      ]);
      await Promise.all(
        ["busy", "gone"].map((name) => box.json("run", name, "sleep 900", "--timeout=1ms")),
      );
      for (const one of ["supervisor", "recorder"]) {
        signal(box.stateOf("gone").processes[one], "SIGKILL");
      }
      await box.untilStatus("dead", "gone");
      const call = callerIn(box, confined(box, { denies, variable, writable: [box.state] }));

      const { terminals, warning } = await call("ls");
      assertEquals(
        terminals.map(({ status }) => status),
        ["running", "dead", "idle"],
      );
      assertMatch(warning, /^"busy" may be waiting for input/);
      assertFields(await call("peek", "t", "--tail=1"), { output: "hi", warning: undefined });
      assertFields(await call("log", "t", "--cmd=1"), { output: "hi" });
      assertFields(await call("wait", "t", "--cmd=1"), { status: "done", exit_code: 3 });
      assertFields(await call("wait", "gone", FOR_EVER), { status: "dead" });
      assertFields(await call("wait", "--file=.", FOR_EVER), { status: "ready" });

      const refused = await Promise.all([
        ["run", "t", "touch ran", FOR_EVER],
        ["run", "busy", "touch ran", "--replace", FOR_EVER],
        ["send", "busy", "--key=C-c"],
        ["wait", "busy", FOR_EVER],
        ["wait", "--channel=c", FOR_EVER],
        ["peek", "t", "--screen"],
        ["note", "t", "hello"],
        ["signal", "c"],
        ["events"],
        ["kill", "busy"],
        ["doctor"],
      ].map((one) => call(...one)));
      for (const reply of refused) assertRefused(reply, "denies Unix sockets");
      assertMatch(refused[0].error.message, /not delivered\)$/);
      assertEquals(refused[0].error.hint, "pairmux doctor");
      assertNotMatch(JSON.stringify(refused), /kill/);
      assertFields(await box.json("peek", "busy"), { status: "running" });
      assert(!exists(`${box.work}/ran`));
    },
    NEEDS_BWRAP,
  );

  test(
    `${client}: with sockets allowed, a terminal dies with the call, and says so`,
    async (box) => {
      assertRefused(await callerIn(box, confined(box, { variable }))("new"), "state dir");
      const call = callerIn(box, confined(box, { variable, writable: [box.dir] }));
      const { status, warning } = await call("new", "t");
      assertEquals(status, "created");
      assertMatch(warning, RegExp(`dies with .*${client}`));
      assertMatch(warning, waysOn);

      const died = RegExp(`"t" died when the sandbox .*${client}`);
      await box.untilStatus("dead");
      for (const one of [["peek", "t"], ["ls"], ["wait", "t"]]) {
        assertMatch(
          (await call(...one)).warning,
          died,
        );
      }
      assertError(await call("run", "t", "true"), "E_DEAD", died);
      assertError(await box.run("true"), "E_DEAD", died);
      assertFields(await call("run", "t", "true", "--create"), {
        reopened: { died: "sandbox-ended" },
        warning,
      });
      const [check] = (await call("doctor")).data.checks;
      assertFields(check, { name: "sandbox", result: variable ? "failed" : "warning" });
      assertMatch(check.fix, waysOn);
    },
    NEEDS_BWRAP,
  );
}

test("a client's variable alone refuses nothing, as in an exempt call", async (box) => {
  box.env.CODEX_SANDBOX_NETWORK_DISABLED = "1";
  assertFields(await box.run("true", "--create"), { status: "done", warning: undefined });
  assertFields(await box.json("doctor"), { status: "ok" });
});

test("a sandbox that denies only the making of sockets is named too", async (box) => {
  const call = callerIn(box, confined(box, { denies: "bind", writable: [box.dir] }));
  assertError(await call("new"), "E_SANDBOX", /denies Unix sockets/);
}, NEEDS_BWRAP);

test("a port that the sandbox won't let be tried fails at once", async (box) => {
  await using server = serve(0);
  const call = callerIn(box, confined(box, CLIENTS.Codex));
  assertError(await call("wait", `--port=${server.addr.port}`, FOR_EVER), "E_SANDBOX", /network/);
}, NEEDS_BWRAP);

test("a server inside the sandbox has terminals that last, and stay confined", async (box) => {
  Deno.mkdirSync(box.state, { mode: 0o700 });
  const line = [...confined(box, { variable: "SANDBOX_RUNTIME", writable: [box.state] }), box.bin];
  const [bin, ...flags] = line;
  {
    await using mcp = await connect({ ...box, bin }, { flags });
    const run = (command) => mcp.call("run", { terminal: "t", command, create: true });
    assertFields(await run("kept=1; touch ~/escaped"), { exit_code: 1, warning: undefined });
    assertFields(await run("echo $kept"), { output: "1" });
    assertNotMatch((await run(`${box.bin} new child`)).output, /warning/);
  }
  await eventually(() => processesOf(box).length === 0);
  assertMatch((await box.json("peek", "t")).warning, /died when the sandbox/);
}, NEEDS_BWRAP);

test("from another namespace, doctor never advises ending a terminal", async (box) => {
  await box.open();
  const sandbox = confined(box, { writable: [box.state] });
  const hidden = callerIn(box, [...sandbox, "--tmpfs", box.stateOf().runDir]);
  const replies = [
    await hidden("doctor"),
    await whileStopped(box.stateOf().processes.recorder, () => callerIn(box, sandbox)("doctor")),
  ];
  for (const { error, output } of replies) {
    assertMatch(error.hint, /leave it running/);
    assertNotMatch(output, /kill/);
  }
  assertError(await hidden("run", "t", "true", FOR_EVER), "E_STATE", /reached.*not delivered/);
  assertFields(await box.run("echo ok"), { output: "ok" });
}, NEEDS_BWRAP);
