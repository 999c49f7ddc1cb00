/** Callers in another PID namespace, as in an agent's sandbox, where stored pids mean nothing. */
import { assert, assertEquals } from "@std/assert";
import {
  assertError,
  gate,
  ifAble,
  isAlive,
  later,
  processesOf,
  processIn,
  restartRecorder,
  serverOf,
  signal,
  untilFile,
  untilNothingRuns,
  whileStopped,
} from "../support/faults.ts";
import { assertFields, eventually, test } from "../support/sandbox.ts";

const UNSHARE = ["unshare", "--user", "--map-current-user", "--keep-caps", "--pid", "--kill-child"];
const SANDBOX = [...UNSHARE, "--mount-proc"];
const CAN_UNSHARE = ifAble("make a PID namespace", [...SANDBOX, "true"]);
const QUIET = { stdout: "null", stderr: "null" };
const STAY = 'trap "" HUP; echo $$ >"$1"; exec sleep 900';

/** Each call gets a namespace that dies with it. */
function callerIn(box, sandbox) {
  return async (...args) => {
    const { stdout, stderr } = await box.exec([...sandbox, box.bin, "--json", ...args]);
    assertEquals(stderr, "");
    return JSON.parse(stdout);
  };
}

for (const [proc, sandbox] of [["its own", SANDBOX], ["the outer one's", UNSHARE]]) {
  test(`a sandbox with ${proc} /proc can use and kill a terminal outside it`, async (box) => {
    const call = callerIn(box, sandbox);
    box.write("stay", STAY);
    await box.open();
    assertFields((await call("ls")).terminals[0], { status: "idle" });
    assertError(await call("new", "t"), "E_EXISTS");
    await call("run", "t", `"\${PAIRMUX_TMUX:-tmux}" wait-for -S c`, "--create");
    assertFields(await call("wait", "--channel=c"), { status: "signalled" });
    await call("run", "t", "setsid sh stay daemon & sh stay job", "--timeout=1ms");
    const [daemon, job] = [await processIn(box, "daemon"), await processIn(box, "job")];
    assertFields(await call("prune"), { terminals: undefined });

    const survivors = [{ pid: daemon.pid, name: "sleep" }];
    assertFields(await call("kill", "t"), { status: "killed", survivors });
    assertEquals([daemon, job].filter(isAlive), [daemon]);
    assert(/cannot be seen from here/.test((await call("kill", "t", "--daemons")).output));
    await box.open();
    assertFields(await call("kill", "t", "--daemons"), { survivors: undefined, output: undefined });
    await untilNothingRuns(box);
  }, CAN_UNSHARE);
}

test(
  "a terminal that a sandbox opens is used and killed from outside, or dies with it",
  async (box) => {
    const script = `for t in t u; do ${box.bin} new $t; done; : >opened; exec sleep 900`;
    const sandbox = box.spawn([...SANDBOX, "sh", "-c", script], QUIET);
    await untilFile(box, "opened");
    await box.open("outer");
    await box.run("trap '' HUP; sleep 901", "--timeout=1ms");
    assertFields(await box.json("kill", "t"), { status: "killed", output: undefined });
    assertEquals(processesOf(box).filter(({ argv }) => argv.includes("901")), []);

    const waiting = later(box.json("run", "u", "sleep 900"));
    await box.untilStatus("running", "u");
    sandbox.kill("SIGKILL");
    assertFields(await waiting, { status: "dead" });
    // The channel server was the sandbox's too.
    const plain = `"\${PAIRMUX_TMUX:-tmux}" wait-for -S c`;
    await eventually(async () => (await box.json("run", "outer", plain)).exit_code === 0);
    assertFields(await callerIn(box, SANDBOX)("new", "u"), { status: "created" });
    await box.untilStatus("dead", "u");
  },
  CAN_UNSHARE,
);

test(
  "from a sandbox, a recorder that is restarting is alive, and one that is gone is not",
  async (box) => {
    const call = callerIn(box, SANDBOX);
    await box.open();
    const running = later(call("run", "t", `${gate("go")}; (exit 4)`));
    await box.untilStatus("running");
    const { supervisor, recorder } = box.stateOf().processes;
    await whileStopped(supervisor, async () => {
      signal(recorder, "SIGKILL");
      assertFields((await call("ls")).terminals[0], { status: "running" });
    });
    await eventually(() => box.stateOf().processes.recorder.pid !== recorder.pid);
    await restartRecorder(box);
    box.write("go", "");
    assertFields(await running, { status: "done", exit_code: 4 });

    for (const one of [supervisor, box.stateOf().processes.recorder]) signal(one, "SIGKILL");
    await eventually(async () => (await call("ls")).terminals[0].status === "dead");
    assertFields(await call("kill", "t"), { status: "killed" });
    await untilNothingRuns(box);
  },
  CAN_UNSHARE,
);

test(
  "with its sockets out of reach a terminal is not dead, and kill says that it runs",
  async (box) => {
    await box.open();
    const hide = `mount -t tmpfs -o mode=700 none ${box.state}/default/run && exec "$@"`;
    const call = callerIn(box, [...SANDBOX, "sh", "-c", hide, "sh"]);
    const [listed, killed, opened] = await Promise.all([
      call("ls"),
      call("kill", "t"),
      call("new", "t"),
    ]);
    assertFields(listed.terminals[0], { status: "idle" });
    assertError(killed, "E_STATE", /still running/);
    assertError(opened, "E_EXISTS");
    assertFields(await box.run("echo ok"), { output: "ok" });

    const { supervisor, recorder } = box.stateOf().processes;
    for (const one of [supervisor, recorder, serverOf(box)]) signal(one, "SIGKILL");
    await eventually(async () => (await call("ls")).terminals[0].status === "dead");
  },
  CAN_UNSHARE,
);
