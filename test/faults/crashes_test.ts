import { assert, assertEquals } from "@std/assert";
import { signalProcess } from "../../lib/system/processes.ts";
import {
  assertError,
  folderOf,
  gate,
  ifAble,
  isAlive,
  later,
  processesOf,
  restartRecorder,
  serverOf,
  serversOf,
  signal,
  untilFile,
  untilNothingRuns,
  whileStopped,
} from "../support/faults.ts";
import { assertFields, eventually, exists, NEEDS_PROC, test, which } from "../support/sandbox.ts";

const reasons = ({ lost = [] }) => lost.map(({ reason }) => reason);

/** Takes another process's standard input (pidfd_getfd), prints an unseen fence and reads to it. */
const SWALLOW = `
import ctypes, os, sys
pipe = ctypes.CDLL(None).syscall(438, os.pidfd_open(int(sys.argv[1])), 0, 0)
assert pipe >= 0
if len(sys.argv) > 2:
    fence = b"\\033]999;fence\\007"
    os.write(os.open(sys.argv[2], os.O_WRONLY | os.O_NOCTTY), fence)
    seen = b""
    while fence not in seen: seen += os.read(pipe, 65536)
`;
const CAN_BORROW = ifAble("borrow a process's descriptor", [
  ...["sh", "-c", 'sleep 5 >&- 2>&- & python3 -c "$0" $!; s=$?; kill $!; exit $s', SWALLOW],
]);

/** Kills the recorder as if it had just read everything that the work made the pane print. */
async function losingOutput(box, work) {
  const { recorder, supervisor } = box.stateOf().processes;
  // An answer shows that it has finished typing whatever it was about to.
  await box.json("peek", "t");
  signal(recorder, "SIGSTOP");
  await work();
  const tty = (await box.tmux("display", "-p", "#{pane_tty}")).stdout.trim();
  assertFields(await box.exec(["python3", "-c", SWALLOW, supervisor.pid, tty]), { code: 0 });
  await restartRecorder(box);
}

test("a killed client loses nothing, and leaves no lock", async (box) => {
  await box.open();
  const client = box.spawn([
    box.bin,
    "run",
    "t",
    `echo a; : >began; ${gate("go")}; echo b; (exit 4)`,
  ]);
  await untilFile(box, "began");
  client.kill("SIGKILL");
  await client.output();
  box.write("go", "");
  assertFields(await box.json("wait", "t", "--done"), {
    exit_code: 4,
    output: "a\nb",
    lost: undefined,
  });
  assertFields(await box.run("echo next"), { exit_code: 0, output: "next" });
});

for (const shell of ["bash", "zsh", "fish", "dash"]) {
  test(
    `a killed recorder comes back, in the middle of a ${shell} command or after it`,
    async (box) => {
      await box.open("t", "--shell", shell, "--no-rc");
      const running = later(box.run(`sh -c 'echo early; ${gate("go")}; echo late; exit 5'`));
      await eventually(async () => (await box.json("log", "t", "--cmd", 1)).output === "early");
      await restartRecorder(box);
      box.write("go", "");
      const reply = await running;
      assertFields(reply, { status: "done", exit_code: 5, output: "early\nlate" });
      assertEquals(reasons(reply), ["recorder-restart"]);
      await restartRecorder(box);
      assertFields(await box.json("peek", "t"), { status: "idle", exit_code: 5 });
      assertFields(await box.run("echo ok"), { exit_code: 0, output: "ok", lost: undefined });
    },
    { needs: [shell] },
  );

  test(`marks that die with a recorder are made good from ${shell}'s own record`, async (box) => {
    await box.open("t", "--shell", shell, "--no-rc");
    const { runDir } = box.stateOf();
    const ended = (code) =>
      eventually(() =>
        new RegExp(` ${code}$`, "m").test(Deno.readTextFileSync(`${runDir}/status`))
      );

    const lostEnd = later(box.run(`sh -c '${gate("go")}; exit 5'`));
    await eventually(() => box.stateOf().phase === "running");
    await losingOutput(box, () => (box.write("go", ""), ended(5)));
    assertFields(await lostEnd, { status: "done", exit_code: 5 });

    for (const [code, hold] of [[6, ":"], [7, gate("go-on")]]) {
      await box.run("true");
      const { shell } = box.stateOf().processes;
      await box.json("wait", "t", "--idle", 50);
      signal(shell, "SIGSTOP");
      const lostStart = later(box.run(`sh -c 'echo >>ran${code}; ${hold}; exit ${code}'`));
      await eventually(() => box.stateOf().resume.typed);
      await losingOutput(box, () => {
        signal(shell, "SIGCONT");
        return hold === ":" ? ended(code) : untilFile(box, `ran${code}`);
      });
      if (hold !== ":") box.write("go-on", "");
      const reply = await lostStart;
      assertFields(reply, { status: "done", exit_code: code });
      assertEquals(reasons(reply), ["recorder-restart"]);
      assertEquals(Deno.readTextFileSync(`${box.work}/ran${code}`), "\n");
    }
    assertFields(await box.run("echo ok"), { exit_code: 0, output: "ok", lost: undefined });
  }, { needs: [shell, "python3"], ...CAN_BORROW });
}

/** Waits until the screen ends with these rows. */
function untilShown(box, rows) {
  return eventually(async () =>
    (await box.tmux("capture-pane", "-p")).stdout.trimEnd().endsWith(rows)
  );
}

/** Runs a nested command, and loses all that it prints up to these rows. Gives the reply. */
async function losingNestedStart(box, command, rows) {
  await box.untilStatus("awaiting-input");
  const server = serverOf(box);
  return await whileStopped(server, async () => {
    const reply = later(box.run(command, "--nested"));
    await eventually(() => box.stateOf().resume.typed);
    await losingOutput(box, () => (signal(server, "SIGCONT"), untilShown(box, rows)));
    return await reply;
  });
}

for (const far of ["dash", "bash --norc", "zsh -f", "busybox ash"]) {
  test(`marks that die with a recorder are made good for a nested ${far}`, async (box) => {
    await box.open();
    const opener = `env -i PATH="$PATH" TERM=$TERM PS1='far$ ' ${far}`;
    assertFields(await box.run(opener), { status: "awaiting-input" });
    const untilRunning = () => eventually(() => box.stateOf().running.length === 2);
    const assertEnded = (reply, exit_code) => {
      assertFields(reply, { status: "done", exit_code });
      assertEquals(reasons(reply), ["recorder-restart"]);
    };

    const lostEnd = later(box.run(`sh -c '${gate("go")}; echo one; exit 5'`, "--nested"));
    await untilRunning();
    await losingOutput(box, () => (box.write("go", ""), untilShown(box, "one\nfar$")));
    assertEnded(await lostEnd, 5);

    assertEnded(await losingNestedStart(box, "echo two; (exit 6)", "two\nfar$"), 6);

    // Only the prompt marks the end of a command that Ctrl-C has stopped.
    const stopped = later(box.run("sh -c 'echo three; exec sleep 99'", "--nested"));
    await Promise.all([untilRunning(), untilShown(box, "three")]);
    await losingOutput(box, async () => {
      await box.tmux("send-keys", "C-c");
      await untilShown(box, "far$");
    });
    assertEnded(await stopped, 130);

    await box.untilStatus("awaiting-input");
    await restartRecorder(box);
    const reply = await box.run("echo ok", "--nested");
    assertFields(reply, { exit_code: 0, output: "ok", lost: undefined });
  }, { needs: [far.split(" ")[0], "python3"], ...CAN_BORROW });
}

test("a nested command that reads is neither ended nor typed at by a new recorder", async (box) => {
  await box.open();
  await box.run("env -i sh");
  await box.run("true", "--nested");
  const reader = `sh -c 'printf "asks$ "; read line; echo "[$line]" >got; exit 7'`;
  assertFields(await losingNestedStart(box, reader, "asks$"), { status: "awaiting-input" });
  await restartRecorder(box);
  const reply = await box.json("send", "t", "--text", "mine", "--enter", "--done");
  assertFields(reply, { status: "done", exit_code: 7 });
  assertEquals(Deno.readTextFileSync(`${box.work}/got`), "[mine]\n");
}, { needs: ["python3"], ...CAN_BORROW, ...NEEDS_PROC.ignore && NEEDS_PROC });

test("a recorder killed in a flood resumes, and `lost` is where lines are missing", async (box) => {
  await box.open();
  const running = later(box.run(`seq 400000; ${gate("go")}; seq 400001 400100`, "--tail", 1));
  await eventually(() => box.stateOf().phase === "running");
  await restartRecorder(box);
  await restartRecorder(box);
  box.write("go", "");
  assertFields(await running, { exit_code: 0 });
  const { output, lost } = await box.json("log", "t", "--cmd", 1);
  const lines = output.split("\n");
  assertEquals(lines.at(-1), "400100");
  // The header is line 1, and the first line after a gap may have lost its start.
  const excused = lost.flatMap(({ after_line }) => [after_line - 1, after_line]);
  const jumps = lines.flatMap((line, at) =>
    Number(line) === Number(lines[at - 1] ?? 0) + 1 ? [] : at
  );
  assertEquals(jumps.filter((at) => !excused.includes(at)), []);
});

test("a send says so if a killed recorder took its waiting lines along", async (box) => {
  await box.open();
  const text = `touch began; ${gate("go")}\ntouch second\n`;
  const sending = later(box.json("send", "t", "--text", text, "--done"));
  await untilFile(box, "began");
  await restartRecorder(box);
  assertError(await sending, "E_INTERNAL", /restarted.*may have been delivered in part/);
});

test("a program's exit code survives its recorder", async (box) => {
  await box.open("t", "--cmd", `sh -c '${gate("go")}; echo bye; exit 9'`);
  await restartRecorder(box);
  box.write("go", "");
  assertFields(await box.json("wait", "t", "--done"), { status: "dead", exit_code: 9 });
  await untilNothingRuns(box);
});

const STOPPABLE = {
  recorder: (box) => box.stateOf().processes.recorder,
  "tmux server": serverOf,
};

for (const [name, find] of Object.entries(STOPPABLE)) {
  test(`with the ${name} stopped every call returns, and refused input never runs`, async (box) => {
    await box.open();
    await box.run("echo before");
    const process = find(box);
    await whileStopped(process, async () => {
      const [run, peek, ls, wait, log, screen, resize, prune, doctor] = await Promise.all([
        box.run(": >ran", "--timeout", "200ms"),
        box.json("peek", "t"),
        box.json("ls"),
        box.json("wait", "t", "--pattern", "never", "--timeout", "200ms"),
        box.json("log", "t", "--cmd", 1),
        box.json("peek", "t", "--screen"),
        box.json("resize", "t", "80x24"),
        box.json("prune"),
        box.json("doctor"),
      ]);
      assert(/not delivered/.test(run.error.message), run.error.message);
      assertEquals([peek.status, ls.terminals[0].status, wait.status], ["idle", "idle", "timeout"]);
      assertEquals([log.output, screen.ok, resize.ok], ["before", false, false]);
      assertFields(prune, { terminals: undefined });
      assertFields(doctor.error, { hint: `kill -CONT ${process.pid}` });
    });
    assertFields(await box.run("echo after"), { exit_code: 0, output: "after" });
    assert(!exists(`${box.work}/ran`));

    const { shell } = box.stateOf().processes;
    await whileStopped(process, async () => {
      assertFields(await box.json("kill", "t"), { status: "killed" });
      assert(!isAlive(shell));
    });
    await untilNothingRuns(box);
  });
}

test("kill says killed although the recorder's lock outlasts the recorder", async (box) => {
  await box.open();
  const { shell, recorder } = box.stateOf().processes;
  // This stands for a killed recorder's last thread, which a busy machine is slow to end.
  using lock = Deno.openSync(`${folderOf(box)}/lock`);
  const locking = lock.lock(true);
  await whileStopped(serverOf(box), async () => {
    assertFields(await box.json("kill", "t"), { status: "killed" });
    assertEquals([isAlive(shell), isAlive(recorder)], [false, false]);
  });
  await locking;
});

const DISASTERS = {
  "the tmux server is killed": (box) => signal(serverOf(box), "SIGKILL"),
  "everything dies at once, as in a restart": (box) => {
    const { supervisor, recorder } = box.stateOf().processes;
    for (const one of [supervisor, recorder, ...processesOf(box)]) signalProcess(one, "SIGKILL");
  },
};

for (const [name, strike] of Object.entries(DISASTERS)) {
  test(`when ${name}, terminals are dead and readable, and their names carry on`, async (box) => {
    await box.open();
    await box.run("echo one; (exit 3)");
    await box.run("echo two; sleep 900", "--pattern", "two");
    await eventually(async () => (await box.json("log", "t", "--cmd", 2)).output === "two");
    strike(box);
    assertFields(await box.json("wait", "t", "--done"), { status: "dead", exit_code: undefined });
    assertFields((await box.json("ls")).terminals[0], { status: "dead", exit_code: undefined });
    assertFields(await box.json("log", "t", "--cmd", 1), {
      output: "one",
      exit_code: 3,
      lost: undefined,
    });
    assertError(await box.run("true"), "E_DEAD", /not delivered/);
    const lost = name.startsWith("everything") ? ["crash"] : [];
    assertEquals(reasons(await box.json("log", "t", "--cmd", 2)), lost);

    await box.open();
    assertFields(await box.run("echo three"), { output: "three", lost: undefined });
    assertFields(await box.json("log", "t", "--grep", "^t"), { output: "4:two\n6:three" });
    const second = await box.json("log", "t", "--cmd", 2);
    assertEquals([second.output, second.exit_code, reasons(second)], ["two", undefined, lost]);
    assertFields(await box.json("log", "t", "--cmd", 3), { output: "three" });
    await box.json("kill", "t");
    await untilNothingRuns(box);
  });
}

test("deleted sockets are made again, with no second server and nothing pruned", async (box) => {
  await box.open();
  const { runDir } = box.stateOf();
  const victims = [
    `${runDir}/socket`,
    `${runDir}/tmux`,
    `${box.state}/default/run/tmux`,
    `${folderOf(box)}/state.json`,
  ];
  for (const path of victims) Deno.removeSync(path);
  assertFields(await box.json("prune"), { terminals: undefined });
  assertFields(await box.run("echo ok"), { output: "ok" });
  assertFields(await box.json("peek", "t", "--screen"), { status: "idle" });
  await box.open("u");

  Deno.removeSync(`${box.state}/default/run`, { recursive: true });
  assertFields(await box.run("echo again"), { output: "again", exit_code: 0 });
  assertFields(await box.json("peek", "t", "--screen"), { status: "idle" });
  await box.open("v");
  assertEquals(serversOf(box).length, ["t", "u", "v", "channels"].length);
  await box.json("kill", "--all");
  await untilNothingRuns(box);
});

test("a tmux that can't talk to the live server says so, and terminals go on", async (box) => {
  await box.open();
  const tmux = box.env.PAIRMUX_TMUX ?? which("tmux");
  const script =
    `#!/bin/sh\n[ "$1" = -V ] && exec ${tmux} -V\necho 'server exited unexpectedly' >&2; exit 1\n`;
  const env = { PAIRMUX_TMUX: box.write("tmux", script, 0o755) };
  assertError(await box.json("new", "--name", "u", { env }), "E_TMUX", /upgraded/);
  assertFields(await box.json("run", "t", "echo ok", { env }), { output: "ok" });
  assertEquals((await box.json("ls", { env })).terminals.map(({ name }) => name), ["t"]);
  assertEquals(serversOf(box).length, ["t", "channels"].length);
  assertFields(await box.json("kill", "t", { env }), { status: "killed" });
  await untilNothingRuns(box);
});
