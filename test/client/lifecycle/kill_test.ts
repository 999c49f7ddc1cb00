/** `kill` ends what is the terminal's, names its daemons, and touches nothing else. */
import { assert, assertEquals } from "@std/assert";
import {
  assertError,
  ifAble,
  isAlive,
  processIn,
  signal,
  untilNothingRuns,
} from "../../support/faults.ts";
import { assertFields, eventually, exists, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { canLogIn, SSH_PROGRAMS, startSshd } from "../../support/sshd.ts";
import { follow } from "../../support/waits.ts";
import { Census } from "../../../lib/protocol/members.ts";
import { environmentOf, processInfo } from "../../../lib/system/processes.ts";

const STAY = 'echo $$ >"$1"; exec sleep 900';
const QUIET = { stdout: "null", stderr: "null" };
const pids = (processes = []) => processes.map(({ pid }) => pid).sort();
const find = (box, files) => Promise.all(files.map((file) => processIn(box, file)));

const MEMBERS = {
  nohup: "nohup sh stay nohup >/dev/null 2>&1 &",
  orphan: "(env -i /bin/sh stay orphan &)",
  child: "sh -c 'setsid sh stay child; :' &",
  deaf: `sh -c 'trap "" TERM HUP; exec sh stay deaf' &`,
  stopped: `sh -c 'echo $$ >stopped; kill -STOP $$' &`,
  phoenix: `sh -c 'trap "sh stay reborn & exit" TERM; echo $$ >phoenix; sleep 900 & wait' &`,
  front: "sh stay front",
};

test("kill ends the session and descendants, leaves daemons, and touches no other", async (box) => {
  box.write("stay", STAY);
  await Promise.all([box.open(), box.open("t-1")]);
  await box.json("run", "t-1", "setsid sh stay neighbour &");
  box.spawn(["sh", "stay", "outsider"], QUIET);
  await box.run("(setsid sh stay daemon &)");
  await box.run(`${Object.values(MEMBERS).join("\n")}; : >went-on`, "--file", "front");
  const doomed = await find(box, Object.keys(MEMBERS));
  const [daemon, ...others] = await find(box, ["daemon", "neighbour", "outsider"]);

  const reply = await box.json("kill", "t");
  assertFields(reply, {
    status: "killed",
    survivors: [{ pid: daemon.pid, name: "sleep" }],
    next: ["pairmux kill t --daemons"],
  });
  assertEquals([daemon, ...doomed].filter(isAlive), [daemon]);
  assert(!exists(`${box.work}/went-on`));
  assertFields(await box.json("peek", "t"), { status: "dead" });

  // The name's next terminal has the same marks, and its daemons are ended with the earlier ones.
  await box.open();
  assertFields(await follow(box, reply.next[0]), { status: "killed", survivors: undefined });
  assertEquals([daemon, ...others].filter(isAlive), others);
  assertFields(await box.json("run", "t-1", "echo ok"), { output: "ok" });
  await box.json("kill", "t-1", "--daemons");
  signal(others[1], "SIGKILL");
  await untilNothingRuns(box);
});

test(
  "a daemon with no environment is known, and a job that outlives its shell is no daemon",
  async (box) => {
    box.write("stay", STAY);
    await box.open();
    await box.run("(env -i setsid /bin/sh stay bare &); (nohup sh stay job >/dev/null 2>&1 &)");
    const [bare, job] = await find(box, ["bare", "job"]);
    await box.run("exit");
    assertEquals(pids((await box.json("prune")).survivors), pids([bare, job]));
    assertEquals(pids((await box.json("kill", "t")).survivors), [bare.pid]);
    assertEquals([bare, job].filter(isAlive), [bare]);
    await box.json("kill", "--all", "--daemons");
    assert(!isAlive(bare));
  },
  NEEDS_PROC,
);

test("a tmux server that others use outlives the terminal that started it", async (box) => {
  const mine = [box.env.PAIRMUX_TMUX ?? "tmux", "-f", "/dev/null", "-S", `${box.dir}/mine`];
  await box.run(`${mine.join(" ")} new -d -s first 'exec sleep 900'`, "--create");
  await box.exec([...mine, "new", "-d", "-s", "theirs", "exec sleep 900"]);
  const { code, stdout } = await box.cli("kill", "t");
  assert(code === 0 && /survived: tmux[^]*next: pairmux kill t --daemons/.test(stdout), stdout);
  assertFields(await box.exec([...mine, "ls", "-F", "#S"]), { stdout: "first\ntheirs\n" });
  assertFields(await box.json("kill", "t", "--daemons"), { survivors: undefined });
  await untilNothingRuns(box);
});

test("an ssh master that others use outlives the terminal that started it", async (box) => {
  const [ssh, ...rest] = (await startSshd(box, { shell: "echo far" })).args;
  const shared = [ssh, "-S", `${box.dir}/master`, ...rest];
  const persisting = [ssh, "-M", "-o", "ControlPersist=900", ...shared.slice(1)];
  assertFields(await box.run(`${persisting.join(" ")} </dev/null`, "--create"), { exit_code: 0 });
  const check = async () => (await box.exec([ssh, "-O", "check", ...shared.slice(1)])).code;
  assertEquals((await box.json("kill", "t")).survivors.map(({ name }) => name), ["ssh"]);
  assertEquals(await check(), 0);
  assertFields(await box.json("kill", "t", "--daemons"), { survivors: undefined });
  assertEquals(await check(), 255);
  // ssh writes its title over its environment, so only the limit marks it.
}, { needs: SSH_PROGRAMS, ignore: NEEDS_PROC.ignore || !canLogIn() });

test("prune names a dead terminal's daemon, and keeps the way to reach it", async (box) => {
  box.write("stay", STAY);
  for (const name of ["t", "u"]) {
    await box.json("run", name, `setsid sh stay ${name} &`, "--create", "--file", name);
    await box.json("run", name, "exit");
  }
  await box.json("run", "clean", "exit", "--create");
  const [first, second] = await find(box, ["t", "u"]);
  const named = await box.json("prune", "t");
  assertError(named, "E_BUSY", /left processes running/);
  assertEquals(pids(named.survivors), [first.pid]);

  const all = await box.json("prune");
  assertEquals(all.terminals.map(({ name }) => name), ["clean"]);
  assertEquals([pids(all.survivors), all.next], [pids([first, second]), [
    "pairmux kill t,u --daemons",
  ]]);
  await follow(box, named.error.hint);
  assertEquals([first, second].filter(isAlive), [second]);
  const forced = await box.json("prune", "--force");
  assertEquals([forced.terminals.length, pids(forced.survivors)], [2, [second.pid]]);
  assertFields(forced, { next: undefined });
  signal(second, "SIGKILL");
});

test("a copied variable gets nobody killed by a plain kill, nor its session ever", async (box) => {
  box.write("stay", STAY);
  await box.open();
  const { output: folder } = await box.run("echo $PAIRMUX_INSIDE");
  const script = `PAIRMUX_INSIDE=${folder} sh stay copy & exec sh stay leader`;
  box.spawn(["setsid", "sh", "-c", script], QUIET);
  const [copy, leader] = await find(box, ["copy", "leader"]);
  await box.json("kill", "t");
  assert(isAlive(copy));
  await box.json("kill", "t", "--daemons");
  assert(isAlive(leader));
});

const OWN_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"];

test("a container's terminal at the same path is not ours, nor are its daemons", async (box) => {
  box.write("stay", STAY);
  await box.open();
  const script = `mount -t tmpfs none ${box.state} &&
    ${box.bin} run t 'setsid sh stay theirs &' --create && until [ -e go ]; do sleep 0.02; done
    ${box.bin} kill t --daemons`;
  const container = box.spawn([...OWN_MOUNTS, "sh", "-c", script], QUIET);
  const theirs = await processIn(box, "theirs");
  assertFields(await box.json("kill", "t", "--daemons"), { survivors: undefined });
  assert(isAlive(theirs));
  box.write("go", "");
  await container.status;
  await eventually(() => !isAlive(theirs));
}, NEEDS_PROC.ignore ? NEEDS_PROC : ifAble("make a mount namespace", [...OWN_MOUNTS, "true"]));

test("a process that is exiting is not taken for a daemon", async (box) => {
  await box.open("t");
  // The zombie stands for a child terminal's supervisor, caught as it exits.
  await box.run(
    "sh -c 'sleep 900 & echo $! $$ >pids; echo up; exec sleep 900'",
    "--pattern",
    "^up",
  );
  const [child, parent] = Deno.readTextFileSync(`${box.work}/pids`).split(" ").map(Number);
  Deno.kill(child, "SIGKILL");
  await eventually(() => processInfo(child).state === "Z");
  const folder = environmentOf(parent).find((one) =>
    one.startsWith("PAIRMUX_INSIDE=")
  ).split("=")[1];
  const census = new Census([{ folder, state: box.stateOf() }]);
  const origins = [parent, child].map((pid) => census.originOf(processInfo(pid)));
  assertEquals(origins, [folder, undefined]);
}, NEEDS_PROC);
