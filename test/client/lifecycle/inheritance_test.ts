/** A terminal inherits from its own caller alone, and no tmux command in it reaches another. */
import { assert, assertEquals, assertNotEquals, assertNotMatch, assertThrows } from "@std/assert";
import {
  assertError,
  ifAble,
  processesOf,
  serversOf,
  untilFile,
  untilNothingRuns,
  whileStopped,
} from "../../support/faults.ts";
import { openFilesOf } from "../../support/processes.ts";
import { assertFields, eventually, exists, test } from "../../support/sandbox.ts";

const TMUX = '"${PAIRMUX_TMUX:-tmux}"';
const UNSHARE = "unshare --user --map-root-user --uts";

test("each terminal has its own caller's limits and niceness", async (box) => {
  const traits = "echo $(ulimit -Sn) $(ulimit -Hn) $(ulimit -v) $(nice)";
  const callers = {
    a: "ulimit -n 256; ulimit -v 900000000; exec nice bash",
    b: "exec bash",
    c: "ulimit -Sn 300; exec bash",
  };
  for (const [name, caller] of Object.entries(callers)) {
    const { stdout } = await box.shell(`${caller} -c 'pairmux new ${name} >&2; ${traits}'`);
    assertFields(await box.json("run", name, traits), { output: stdout.trim() });
  }
});

test("each terminal has its own caller's namespaces and groups", async (box) => {
  const traits = "echo $(readlink /proc/self/ns/uts /proc/self/ns/user) $(id -G)";
  const inner = await box.shell(`${UNSHARE} sh -c 'pairmux new a >&2; ${traits}'`);
  const outer = await box.shell(`pairmux new b >&2; ${traits}`);
  assertNotEquals(inner.stdout, outer.stdout);
  assertFields(await box.json("run", "a", traits), { output: inner.stdout.trim() });
  assertFields(await box.json("run", "b", traits), { output: outer.stdout.trim() });
}, ifAble("make a namespace", [...UNSHARE.split(" "), "true"]));

test("nothing of ours keeps a caller's pipe or file open", async (box) => {
  for (const fd of [3, 200]) {
    const opened = await box.shell(`pairmux new t${fd} ${fd}>&1 7>held | cat`);
    assert(/created/.test(opened.stdout), opened.stdout);
    const open = processesOf(box).flatMap(({ pid }) => openFilesOf(pid));
    assert(open.length > 0 && !open.includes(`${box.work}/held`));
    await box.json("kill", "--all");
    await untilNothingRuns(box);
  }
});

test("no tmux command in one terminal harms another, or wakes its plain wait", async (box) => {
  await Promise.all([box.open(), box.open("u")]);
  await box.json("run", "u", `${TMUX} set -s @waits 1 \\; wait-for c; : >woken`, "--timeout=1ms");
  await eventually(async () => (await box.channelsTmux("show", "-sv", "@waits")).code === 0);
  const accidents = [
    ...["kill-serv", "kill-ser", "kill-sess -a", "kill-sess -t u", "kill-window", "kill-pane -a"],
    ...["send-keys -t u C-c", "respawn-pane -k", "pipe-pane", "set -s exit-unattached on"],
    ...["set -g destroy-unattached on", "new -d true", "set -g default-command false"],
  ];
  await box.run(accidents.map((accident) => `${TMUX} ${accident}`).join("\n"));
  await box.open("v");
  assertFields(await box.json("peek", "u"), { status: "running" });
  assert(!exists(`${box.work}/woken`));
  assertFields(await box.run(`${TMUX} wait-for -S c`), { exit_code: 0 });
  assertFields(await box.json("wait", "u", "--done"), { exit_code: 0 });
  await box.json("kill", "--all");
  await untilNothingRuns(box);
});

test("a program that asks tmux about its window gets an empty answer, and no error", async (box) => {
  await box.open();
  const reply = await box.run(`${TMUX} show-window-options -v allow-rename && ${TMUX} showw`);
  assertFields(reply, { exit_code: 0, output: undefined });
});

test("a program can use a channel as its first act, and a stopped channel server stops no terminal", async (box) => {
  await box.open();
  const channels = serversOf(box).find(({ argv }) =>
    argv.includes(`${box.state}/default/run/tmux`)
  );
  await whileStopped(channels, () => box.open("u"));
  await box.json("kill", "--all");
  await box.open("t", "--cmd", `sh -c '${TMUX} wait-for -S c'`);
  assertFields(await box.json("wait", "t", "--done"), { status: "dead", exit_code: 0 });
});

test("a terminal whose new was killed does not take over from the one that got its name", async (box) => {
  // This tmux starts the pane and is then held, so that its recorder comes second.
  const script = `#!/bin/sh
case "$*" in *new-session*)
  for word; do case $word in */launch) dir=\${word%/*} ;; esac; done
  { echo 'until [ -e ${box.work}/go ]; do sleep 0.02; done'; cat "$dir/supervise"; } >"$dir/held"
  mv "$dir/held" "$dir/supervise"
  ${box.env.PAIRMUX_TMUX ?? "tmux"} "$@"; : >${box.work}/started; exit ;;
esac
exec ${box.env.PAIRMUX_TMUX ?? "tmux"} "$@"`;
  const env = { PAIRMUX_TMUX: box.write("tmux", script, 0o755) };
  const first = box.spawn([box.bin, "new", "t"], { env, stdout: "null", stderr: "null" });
  await untilFile(box, "started");
  first.kill("SIGKILL");
  await box.open();
  const { id } = box.stateOf();
  box.write("go", "");
  await eventually(() => serversOf(box).length === ["t", "channels"].length);
  assertError(await box.json("new", "t"), "E_EXISTS");
  await box.json("kill", "t");
  await untilNothingRuns(box);
  assertFields(box.stateOf(), { id, phase: "dead" });
});

test("a new that is killed leaves no value on disk, and prune takes the rest", async (box) => {
  const script = `#!/bin/sh
case "$*" in *new-session*)
  for word; do case $word in */launch) echo "$word" >${box.work}/path ;; esac; done
  kill -KILL $PPID; exit ;;
esac
exec ${box.env.PAIRMUX_TMUX ?? "tmux"} "$@"`;
  const env = {
    PAIRMUX_TMUX: box.write("tmux", script, 0o755),
    TOKEN: "hunter2-masked",
    OTHER: "hunter2-inherited",
    NPM_CONFIG_REGISTRY: "https://me:hunter2@registry.invalid",
  };
  const args = ["--redact", "TOKEN", "--env", "a.b=hunter2-odd", "--cmd", "echo hunter2-program"];
  await box.spawn([box.bin, "new", "t", ...args], { env, stdout: "null", stderr: "null" }).status;
  const launch = Deno.readTextFileSync(`${box.work}/path`).trim();
  const holders = (text) =>
    new Deno.Command("grep", { args: ["-rlD", "skip", text, box.state] }).outputSync().stdout
      .length;
  assert(holders("OTHER=") > 0);
  assertEquals(holders("hunter2"), 0);

  const earlier = new Date(Date.now() - 120_000);
  Deno.utimeSync(launch, earlier, earlier);
  await box.json("prune");
  assertThrows(() => Deno.statSync(launch), Deno.errors.NotFound);
});

test("what carries the environment to a terminal reaches neither its shell nor its recorder", async (box) => {
  const long = `${"é\\'$".repeat(20_000)}\n`;
  await box.open("t", "--env", `LONG=${long}`, "--env", "a.b=odd");
  const { id } = box.stateOf();
  await box.run(`env >seen; printf %s "$LONG" >long`);
  assertEquals(Deno.readTextFileSync(`${box.work}/long`), long);
  const leftOver = new RegExp(`^(_${id}_|_PM\\d|PAIRMUX_RECORDER)`, "m");
  assertNotMatch(Deno.readTextFileSync(`${box.work}/seen`), leftOver);
  const recorders = Deno.readTextFileSync(`/proc/${box.stateOf().processes.recorder.pid}/environ`);
  assert(recorders.includes("PAIRMUX_RECORDER=") && !recorders.includes(`_${id}_`));
});

test("prune leaves the run dir of a live terminal whose state it can't read", async (box) => {
  await box.open();
  const { runDir, processes, origin } = box.stateOf();
  const file = `${box.state}/default/terminals/${origin.key}/state.json`;
  const earlier = new Date(Date.now() - 120_000);
  Deno.utimeSync(`${runDir}/launch`, earlier, earlier);
  await whileStopped(processes.recorder, async () => {
    const saved = Deno.readFileSync(file);
    Deno.writeTextFileSync(file, '{"format":99}\n');
    await box.json("prune").finally(() => Deno.writeFileSync(file, saved));
  });
  assert(exists(`${runDir}/launch`));
  assertFields(await box.run("echo ok"), { output: "ok" });
});
