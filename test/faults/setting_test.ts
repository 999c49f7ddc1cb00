/** Where pairmux finds itself: missing tools, odd accounts, bare containers and other users. */
import { assert, assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { Home } from "../../lib/client/connect/home.ts";
import {
  assertError,
  filesUnder,
  ifAble,
  isAlive,
  processesOf,
  processIn,
  untilNothingRuns,
} from "../support/faults.ts";
import { assertFields, exists, ROOT, test, which } from "../support/sandbox.ts";

const STRANGER = { uid: 54321, gid: 54321 };
const CAN_SWITCH_USER = ifAble("act as another user", ["sh", "-c", '[ "$(id -u)" = 0 ]']);
const HIDING_PROC = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs none /proc && exec "$@"', "sh"];
/** Some builds of tmux and bash need /proc themselves, to find their libraries. */
const CAN_HIDE_PROC = ifAble("run tmux and bash with /proc hidden", [
  ...HIDING_PROC,
  "sh",
  "-c",
  '"${PAIRMUX_TMUX:-tmux}" -V && bash -c :',
]);

/** Installs the program where any user can run it, and returns its path. */
async function publicBuild(box) {
  const prefix = `${box.dir}/public`;
  const installed = Deno.env.get("PAIRMUX_TEST_BIN");
  const copy = 'mkdir "$1" && cp -R "$0/bin" "$0/lib" "$1"';
  const command = installed
    ? ["sh", "-c", copy, dirname(dirname(installed)), prefix]
    : [`${ROOT}/scripts/install`, "--prefix", prefix, "--bundle"];
  assertFields(await box.exec(command), { code: 0 });
  Deno.chmodSync(box.dir, 0o755);
  return `${prefix}/bin/pairmux`;
}

test("a missing or old tmux is named with its cure, and nothing is made", async (box) => {
  const old = box.write("old", "#!/bin/sh\necho tmux 3.1c\n", 0o755);
  for (const [PAIRMUX_TMUX, cause] of [["/no/such", /not a program/], [old, /3\.1c is too old/]]) {
    for (const call of [["new"], ["run", "t", "true", "--create"], ["doctor"]]) {
      const reply = await box.json(...call, { env: { PAIRMUX_TMUX } });
      assertError(reply, "E_TMUX", cause);
      assert(/install/.test(reply.error.hint));
    }
  }
  assert(!exists(box.state));
});

test("bad names, directories and programs are refused, and nothing is made", async (box) => {
  const refused = [
    ...["..", "../x", "/x", "--all", "", "a b", "x".repeat(65)].map((name) => ["--name", name]),
    ["--socket", "../x"],
    ["--cwd", "/no/such"],
    ["--cwd", box.write("file", "")],
    ["--cmd", "no-such-program"],
    ["--shell", "no-such-shell"],
    ["--max-journal", "1K"],
  ];
  for (const flags of refused) assertError(await box.json("new", ...flags), "E_BAD_ARGS");
  for (const command of ["kill", "prune"]) assertError(await box.json(command, ".."), "E_BAD_ARGS");
  assert(!exists(box.state));
});

test("a state dir that can't be made is one error that names the setting", async (box) => {
  const env = { PAIRMUX_STATE_DIR: `${box.write("file", "")}/state` };
  for (const command of ["new", "doctor"]) {
    assertError(await box.json(command, { env }), "E_STATE", /PAIRMUX_STATE_DIR/);
  }
  await untilNothingRuns(box);
});

test("a long state dir with odd characters works", async (box) => {
  const stateDir = `${box.dir}/${"long".repeat(35)} 'é' #{x} %d $y;`;
  const options = { env: { PAIRMUX_STATE_DIR: stateDir } };
  try {
    assertFields(await box.run("echo ok", "--create", options), { output: "ok", exit_code: 0 });
    assertFields(await box.json("peek", "t", "--screen", options), { status: "idle" });
    assertFields(await box.json("doctor", options), { status: "ok" });
  } finally {
    await box.json("kill", "--all", options);
  }
  await untilNothingRuns(box);
  Deno.removeSync(new Home({ stateDir, socket: "default" }).runDir, { recursive: true });
});

test("no secret is in any argv, or in any file once it has been used", async (box) => {
  const env = { TOKEN: "hunter2-env", OTHER: "hunter2-other" };
  await box.open("t", "--redact", "TOKEN", "--record", { env });
  await box.runReader("echo $TOKEN; read -s x; sleep 900 # hunter3-command");
  await box.json("send", "t", "--stdin", "--enter", { input: "hunter2-typed" });
  await box.untilStatus("running");
  assertEquals(processesOf(box).filter(({ argv }) => /hunter/.test(argv.join())), []);
  for (const path of filesUnder(box.state)) {
    const { isFile, isSymlink, mode } = Deno.lstatSync(path);
    assert(isSymlink || path.endsWith("/tmux") || (mode & 0o077) === 0, `${path} is not private`);
    assert(!isFile || !Deno.readTextFileSync(path).includes("hunter2"), `${path} has a secret`);
  }
});

test("other users", async (box, steps) => {
  const bin = await publicBuild(box);
  const theirs = `${box.dir}/theirs`;
  Deno.mkdirSync(theirs);
  Deno.chownSync(theirs, STRANGER.uid, STRANGER.gid);
  const bare = {
    HOME: undefined,
    DENO_DIR: undefined,
    SHELL: undefined,
    LANG: undefined,
    PAIRMUX_STATE_DIR: undefined,
  };
  const asStranger = async (args, env) => {
    const { stdout, stderr } = await box.exec([bin, "--json", ...args], {
      ...STRANGER,
      env: { ...bare, ...env },
    });
    assertEquals(stderr, "");
    return JSON.parse(stdout);
  };

  await steps.step("a uid with no passwd entry, no HOME and no SHELL gets a terminal", async () => {
    const env = { TMPDIR: theirs };
    try {
      assertFields(await asStranger(["run", "t", "id -u", "--create"], env), { output: "54321" });
      const terminals = `${theirs}/pairmux-ts-54321/state/default/terminals`;
      const [{ name: key }] = Deno.readDirSync(terminals);
      const { runDir } = JSON.parse(Deno.readTextFileSync(`${terminals}/${key}/state.json`));
      Deno.chmodSync(`${runDir}/socket`, 0);
      assertFields(await asStranger(["run", "t", "echo mended"], env), { output: "mended" });

      Deno.chmodSync(runDir, 0);
      const denied = await asStranger(["run", "t", "true", "--timeout", "1ms"], env);
      assertFields(await asStranger(["prune"], env), { terminals: undefined });
      assertFields(await asStranger(["peek", "t"], env), { status: "idle" });
      Deno.chmodSync(runDir, 0o700);
      assertError(denied, "E_STATE", /Permission denied.*not delivered/);
    } finally {
      await asStranger(["kill", "--all"], env);
    }
    await untilNothingRuns(box);
  });

  await steps.step("a read-only HOME works, or is one error that names the setting", async () => {
    assertError(await asStranger(["new"], { HOME: box.home }), "E_STATE", /PAIRMUX_STATE_DIR/);
    const env = { HOME: box.home, PAIRMUX_STATE_DIR: `${theirs}/state` };
    assertFields(await asStranger(["doctor"], env), { status: "ok" });
    assertEquals(filesUnder(box.home), []);
  });

  await steps.step("they can't read our journal or reach our sockets", async () => {
    Deno.mkdirSync(box.state, { mode: 0o755 });
    await box.run("echo private", "--create");
    const env = { PAIRMUX_STATE_DIR: box.state };
    assertError(await asStranger(["log", "t"], env), "E_STATE", /another user/);
    const paths = filesUnder(box.state);
    assert(paths.some((path) => path.endsWith("/socket")));
    const anyOpen = 'for f; do if [ -r "$f" ] || [ -w "$f" ]; then echo "$f"; fi; done';
    assertFields(await box.exec(["sh", "-c", anyOpen, "sh", ...paths], STRANGER), {
      stdout: "",
      code: 0,
    });
    const attach = await box.exec([
      which("tmux"),
      "-N",
      "-S",
      `${box.state}/default/run/tmux`,
      "ls",
    ], STRANGER);
    assert(/Permission denied/.test(attach.stderr), attach.stderr);
  });

  await steps.step("we refuse a folder that they made first", async () => {
    const planted = [`${theirs}/pairmux-ts-0`, `${theirs}/shared/default`];
    await box.exec(["mkdir", "-p", ...planted], STRANGER);
    for (const env of [{ ...bare, TMPDIR: theirs }, { PAIRMUX_STATE_DIR: `${theirs}/shared` }]) {
      const { stdout } = await box.exec([bin, "--json", "new"], { env });
      assertError(JSON.parse(stdout), "E_STATE", /another user/);
    }
    assertEquals(planted.flatMap(filesUnder), []);
  });
}, CAN_SWITCH_USER);

test("with no /proc a terminal still runs commands, and can be killed", async (box) => {
  const bin = await publicBuild(box);
  const blind = async (...args) => {
    const { stdout, stderr } = await box.exec([...HIDING_PROC, bin, "--json", ...args]);
    assertEquals(stderr, "");
    return JSON.parse(stdout);
  };
  assertFields(await blind("run", "t", "echo ok; (exit 3)", "--create"), {
    output: "ok",
    exit_code: 3,
  });
  const { data, ok } = await blind("doctor");
  assertEquals([ok, data.checks.at(-1).result], [true, "warning"]);
  await blind("run", "t", "sh -c 'echo $$ >job; exec sleep 900'", "--file", "job");
  const job = await processIn(box, "job");
  assertFields((await blind("ls")).terminals[0], { status: "running" });
  assertFields(await blind("kill", "t"), { status: "killed" });
  await untilNothingRuns(box);
  assert(!isAlive(job));
}, CAN_HIDE_PROC);

test("doctor passes on a sound machine, leaves nothing behind, and names a bad rc file", async (box) => {
  const { data, ...reply } = await box.json("doctor");
  assertFields(reply, { ok: true, status: "ok" });
  assertEquals(data.checks.map(({ name }) => name), [
    "sandbox",
    "tmux",
    "shell",
    "state dir",
    "server",
    "recorders",
    "round trip",
    "prompt evidence",
  ]);
  assertEquals([exists(box.state), filesUnder(box.home), processesOf(box)], [false, [], []]);

  await box.open();
  const before = filesUnder(box.state);
  const limited = await box.cli("doctor", { env: { PAIRMUX_IGNORE_EVIDENCE: "syscall" } });
  assert(
    limited.code === 0 &&
      /1 live[^]*warning +prompt evidence.*without syscall/.test(limited.stdout),
    limited.stdout,
  );
  for (const [rc, cause] of [["read -p 'Update? ' x", /asks: Update\?/], ["exit 3", /code 3/]]) {
    box.write("~/.bashrc", rc);
    const { code, stdout } = await box.cli("doctor");
    assert(code === 1 && cause.test(stdout) && /fix: .*--no-rc/.test(stdout), stdout);
  }
  assertEquals(filesUnder(box.state), before);
});
