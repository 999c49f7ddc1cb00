import { assert, assertEquals } from "@std/assert";
import { identify, processInfo } from "../../lib/system/processes.ts";
import {
  assertError,
  editState,
  filesUnder,
  folderOf,
  isAlive,
  processIn,
  signal,
  untilNothingRuns,
} from "../support/faults.ts";
import { assertFields, eventually, NEEDS_PROC, test, which } from "../support/sandbox.ts";

const names = ({ terminals = [] }) => terminals.map(({ name }) => name);

test("kill spares a process that has been given a dead terminal's pids", async (box) => {
  await box.open();
  const { processes } = box.stateOf();
  await box.json("kill", "t");
  await untilNothingRuns(box);
  // `ps` tells start times only to a second, and no real pid comes round again within one.
  const heir = await eventually(() => {
    const child = box.spawn(["setsid", "sleep", "900"], { stdout: "null", stderr: "null" });
    const process = identify(child.pid);
    const isLater = Object.values(processes).every(({ started }) => started !== process.started);
    if (!isLater) child.kill();
    return isLater && process;
  });
  const { pid } = heir;
  const reused = Object.entries(processes).map(([role, process]) => [role, { ...process, pid }]);
  editState(box, "t", { phase: "idle", processes: Object.fromEntries(reused) });
  assertFields(await box.json("peek", "t"), { status: "dead" });
  assertFields(await box.json("kill", "t"), { status: "killed" });
  assert(isAlive(heir));
});

test("kill takes child terminals along, and from inside --all means only those", async (box) => {
  await Promise.all([box.open(), box.open("other")]);
  await box.run(`${box.bin} run child '${box.bin} new --name grandchild' --create`);
  await box.run(`${box.bin} kill --all`);
  const alive = async () =>
    names({
      terminals: (await box.json("ls")).terminals.filter(({ status }) => status !== "dead"),
    });
  assertEquals(await alive(), ["other", "t"]);
  await box.run(`${box.bin} new --name child`);
  assertFields(await box.run(`${box.bin} kill t`), { status: "dead" });
  await eventually(async () => (await alive()).join() === "other");
  await box.json("run", "other", "exit");
  await untilNothingRuns(box);
  assertEquals(
    filesUnder(`${box.state}/default/run`).filter((path) =>
      !/\/(tmux|hold|hold-kept|keeper|channels\.conf)$/.test(path)
    ),
    [],
  );
});

test("accidents in one terminal harm no other, nor the user's own tmux", async (box) => {
  const own = [box.env.PAIRMUX_TMUX ?? which("tmux"), "-f", "/dev/null"];
  box.env.TMUX_TMPDIR = box.dir;
  await box.exec([...own, "new-session", "-d", "-s", "mine", "sleep 900"]);
  try {
    await Promise.all([box.open(), box.open("u"), box.open("flood", "--max-journal", "1M")]);
    await box.json("run", "flood", "yes", "--pattern", "y");
    for (const accident of ["kill-server", "kill-session -a", "kill-session -t u"]) {
      await box.run(`${own[0]} ${accident}`);
    }
    await box.run("printf '\\033c'; kill -INT 0");
    assertFields(await box.json("run", "u", "echo ok"), { output: "ok", exit_code: 0 });
    assertFields(await box.json("peek", "flood"), { status: "running" });
    await box.json("kill", "--all");
    assertFields(await box.exec([...own, "ls", "-F", "#S"]), { stdout: "mine\n" });
  } finally {
    await box.exec([...own, "kill-server"]);
  }
});

test("prune removes dead journals only, and a pruned name starts afresh", async (box) => {
  await Promise.all(["t", "old", "live"].map((name) => box.open(name)));
  await box.run("echo one");
  await box.json("kill", "t", "old");
  editState(box, "old", { lastActivity: Date.now() - 8 * 86_400_000 });
  assertError(await box.json("prune", "live"), "E_BUSY", /alive/);
  assertError(await box.json("prune", "nosuch"), "E_NO_TERMINAL");
  assertEquals(names(await box.json("prune", "--dry-run")), ["old", "t"]);
  assertEquals(names(await box.json("prune", "--older-than", "7d")), ["old"]);
  assertEquals(names(await box.json("prune")), ["t"]);
  const left = Array.from(Deno.readDirSync(folderOf(box, "")), ({ name }) => name);
  assertEquals(left.map((key) => `${folderOf(box, "")}/${key}`), [folderOf(box, "live")]);
  assertFields(await box.json("run", "live", "echo ok"), { output: "ok" });
  await box.run("echo two", "--create");
  assertFields(await box.json("log", "t", "--cmd", 1), { output: "two" });
});

test("a shell that has lost both recorder and supervisor is not pruned, and can be killed", async (box) => {
  await box.open();
  const { supervisor, recorder } = box.stateOf().processes;
  for (const process of [supervisor, recorder]) signal(process, "SIGKILL");
  await box.untilStatus("dead");
  assertError(await box.json("prune", "t"), "E_BUSY", /kill it first/);
  await box.json("kill", "t");
  await untilNothingRuns(box);
  assertEquals(names(await box.json("prune")), ["t"]);
});

test("terminals whose state dir was deleted hang up, and free their names", async (box) => {
  await box.run("sh -c 'echo $$ >job; exec sleep 900'", "--create", "--file", "job");
  const job = await processIn(box, "job");
  Deno.removeSync(box.state, { recursive: true });
  assertFields(await box.run("echo ok", "--create"), { output: "ok" });
  await box.json("kill", "t");
  await untilNothingRuns(box);
  assert(!isAlive(job));
});

test("where nothing reaps orphans, as in a bare container, zombies count as gone", async (box) => {
  const idleInit =
    "import ctypes, subprocess, sys, time; ctypes.CDLL(None).prctl(36, 1, 0, 0, 0); " +
    "subprocess.run(sys.argv[1:]); time.sleep(900)";
  const daemon = "(setsid sh -c 'echo $$ >job; exec sleep 900' &)";
  box.spawn(["python3", "-c", idleInit, box.bin, "run", "t", daemon, "--create"], {
    stdout: "null",
    stderr: "null",
  });
  const job = await processIn(box, "job");
  assertFields(await box.json("kill", "t", "--daemons"), {
    status: "killed",
    survivors: undefined,
  });
  assertEquals(processInfo(job.pid).state, "Z");
  assertFields(await box.run("echo ok", "--create"), { output: "ok" });
}, { needs: ["python3"], ...NEEDS_PROC });

test("a server that was started from inside a terminal outlives that terminal's kill", async (box) => {
  await box.run(`${box.bin} --socket inner new --name t`, "--create");
  assertFields(await box.json("kill", "--all"), { status: "killed" });
  assertFields(await box.run("echo ok", "--socket", "inner"), { output: "ok", lost: undefined });
});
