import { assert, assertEquals, assertMatch } from "@std/assert";
import { testWithLibraries } from "../../support/interactive.ts";
import { connect } from "../../support/mcp.ts";
import { assertFields, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { checked, follow, gate } from "../../support/waits.ts";

const ASKS = { status: "awaiting-input" };
const DONE = { status: "done", exit_code: 0 };
const ENTER_SCREEN = "printf '\\033[?1049h'";

function send(box, ...args) {
  return box.json("send", "t", ...args);
}

async function repository(box) {
  box.env.EDITOR = "vim";
  await box.shell(`git init -q; git config user.name A; git config user.email a@example.com
    for n in 1 2 3; do echo $n >f; git add f; git commit -qm c$n; done`);
}

test("squashing two commits in vim takes three calls", async (box) => {
  await repository(box);
  const plan = await box.run("git rebase -i HEAD~2", "--create");
  assertFields(plan, { ...ASKS, screen_cursor: { column: 1, row: 1 }, next: undefined });
  assertMatch(plan.screen, /^pick \w+ (# )?c2\npick [^]*\n\[rows \d+-49 empty\]\n/);
  const save = ["--key=Escape", "--text=:wq", "--enter", "--done"];
  assertMatch((await send(box, "--text=jcwsquash", ...save)).screen, /combination of 2 commits/);
  assertFields(await send(box, "--text=dGiboth", ...save), { ...DONE, screen: undefined });
  assertEquals((await box.shell("git log --format=%s")).stdout, "both\nc1\n");
}, { needs: ["git", "vim"], ...NEEDS_PROC });

test("an editor whose output goes to a pipe is named, and can be left", async (box) => {
  await repository(box);
  const { prompt } = await box.run("git commit --amend 2>&1 | tail -1", "--create");
  assertMatch(prompt.text, /^vim waits/);
  assertFields(await send(box, "--text=dGinew", "--key=Escape", "--text=:wq\n", "--done"), DONE);
  assertEquals((await box.shell("git log -1 --format=%s")).stdout, "new\n");
}, { needs: ["git", "vim"], ...NEEDS_PROC });

test("a screen is cut around its cursor to the budget, in every form of reply", async (box) => {
  const draw = `${ENTER_SCREEN}; seq -f 'row %g of the table' 40; printf '\\033[20;5H'; read x`;
  const reply = await box.run(draw, "--create", "--max-bytes=200", "--screen-text=row 40");
  assert(reply.screen.length <= 200, reply.screen);
  assertMatch(reply.screen, /^\[rows 1-\d+ left out\]\n[^]*row 20 of/);
  assertFields(reply, { screen_cursor: { column: 5, row: 20 } });
  assertMatch((await follow(box, reply.truncated.get_full)).output, /row 1 of[^]*row 40 of/);
  const inText = /screen \(cursor at column 5, row 20\):\n[^]*row 40 of/;
  assertMatch((await box.cli("peek", "t")).stdout, inText);
  await using mcp = await connect(box);
  assertMatch((await mcp.result("peek", { terminal: "t" })).content[0].text, inText);
});

test("a pattern and --settled see what is new on a full screen, and no echo", async (box) => {
  const script = `${ENTER_SCREEN}; echo built 1; ${gate("go")}; echo built 2; cat >/dev/null`;
  const first = await box.run(script, "--create", "--pattern=^built");
  assertFields(first, { status: "pattern-found", output: "built 1" });
  const again = await box.json("wait", "t", "--pattern=^built", "--timeout=300ms");
  assertFields(again, { status: "timeout" });
  assertFields(await box.json("wait", "t", "--pattern=^built", "--since=cmd"), {
    output: "built 1",
  });
  box.write("go", "");
  assertFields(await box.json("wait", "t", "--pattern=^built"), { output: "built 2" });
  const echo = await send(box, "--text=built 3", "--enter", "--pattern=built", "--timeout=300ms");
  assertFields(echo, { matched: undefined });
  await send(box, "--text=more");
  const settled = await box.json("wait", "t", "--settled", "--quiet=200");
  assertFields(settled, { status: "settled" });
  assertMatch(settled.screen, /^more$/m);
});

test("a program that draws the same frame again and again is waiting", async (box) => {
  const program = `process.stdout.write("\\x1b[?1049h"); process.stdin.setRawMode(true).resume();
    setInterval(() => process.stdout.write("\\x1b[Hsame"), 50)`;
  const reply = await box.run(`node -e '${program}'`, "--create", "--timeout=20s");
  assertFields(reply, ASKS);
  assertMatch(reply.screen, /^same/);
}, { needs: ["node"] });

testWithLibraries("turbo's display is running, and a pattern sees it", async (box) => {
  Object.assign(box.env, { TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" });
  const scripts = { build: "sleep 1.5; exit 3", dev: "echo ready now; sleep 99" };
  const files = {
    "package.json": { name: "all", packageManager: "npm@10.8.2", workspaces: ["app"] },
    "package-lock.json": { lockfileVersion: 3, packages: {} },
    "turbo.json": { ui: "tui", tasks: { build: {}, dev: { persistent: true } } },
    "app/package.json": { name: "app", scripts },
  };
  for (const [path, json] of Object.entries(files)) box.write(`mono/${path}`, JSON.stringify(json));
  box.write("~/.npmrc", "update-notifier=false\n");
  const built = await checked(box, "run", "t", "cd mono; turbo run build", "--create");
  assertFields(built, { status: "done", code: 3 });
  const found = await box.run("turbo run dev", "--pattern=^ready now$");
  assertFields(found, { status: "pattern-found", output: "ready now" });
  const later = await box.json("wait", "t", "--done", "--timeout=1s");
  assertFields(later, { status: "timeout", prompt: undefined });
}, { needs: ["turbo"], ...NEEDS_PROC });
