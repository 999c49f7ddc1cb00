import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { find, list, open, wait } from "../../../lib/mod.ts";
import { assertError } from "../../support/faults.ts";
import { connect } from "../../support/mcp.ts";
import { Person } from "../../support/person.ts";
import { folder, git, repository } from "../../support/projects.ts";
import { assertFields, exists, test } from "../../support/sandbox.ts";

const GIT = { needs: ["git"] };
const NONE = "E_NO_TERMINAL";

/** The same last folder in both, so that only the whole path tells them apart. */
function twoRepositories(box) {
  return Promise.all([repository(box, "a/app"), repository(box, "b/app")]);
}

test("two projects use one name, and neither touches the other's terminal", async (box) => {
  const [a, b] = await twoRepositories(box);
  for (const { cwd } of [a, b]) Deno.mkdirSync(`${cwd}/dist`);
  await a.json("run", "web", "echo up; sleep 900", "--create", "--pattern", "up");
  assertEquals(await a.where("build", "--create"), a.cwd);
  assertFields(await b.json("run", "build", "rm -r dist", "--create"), { exit_code: 0 });
  assertEquals([exists(`${a.cwd}/dist`), exists(`${b.cwd}/dist`)], [true, false]);
  assertEquals(await b.where("web", "--create", "--replace"), b.cwd);
  assertFields(await b.json("new"), { terminal: "t1" });
  assertFields(await a.json("new"), { terminal: "t1" });

  assertEquals(await b.listed(), ["build", "t1", "web"]);
  const { in_other_projects, next } = await b.json("ls");
  assertEquals(in_other_projects, 3);
  const { terminals } = await b.follow(next[0]);
  assertEquals(
    terminals.map(({ name, project, address }) => [project, name, !!address]).sort(),
    [a, b].flatMap(({ cwd }) => ["build", "t1", "web"].map((name) => [cwd, name, cwd === a.cwd])),
  );
  const snapshot = async (...flags) => (await b.json("events", "--max", 1, ...flags)).terminals;
  assertEquals([(await snapshot()).length, (await snapshot("--everywhere")).length], [3, 6]);

  await b.json("kill", "web");
  await b.json("kill", "--all");
  await a.json("kill", "t1");
  assertEquals((await b.json("prune")).terminals.length, 3);
  const statuses = (await a.json("ls")).terminals.map(({ status }) => status);
  assertEquals(statuses, ["idle", "dead", "running"]);
  assertError(await b.json("kill", "web", "--everywhere"), "E_BAD_ARGS");
  assertEquals((await b.json("kill", "--all", "--everywhere")).terminals.length, 2);
  assertEquals((await b.json("prune", "--everywhere")).terminals.length, 3);
}, GIT);

test("another work tree's name is refused, and its address reaches it", async (box) => {
  const [a, b] = await twoRepositories(box);
  await a.where("build", "--create");
  const calls = [["run", "build", "touch x"], ["send", "build", "--key", "C-d"], ["kill", "build"]];
  for (const call of [...calls, ["wait", "build", "--done"]]) {
    const reply = await b.json(...call);
    assertError(reply, NONE, RegExp(`build@app-\\w+ \\(in ${a.cwd}\\)`));
    assertFields(await b.follow(reply.error.hint), { status: "idle" });
  }
  const [address] = await b.listed("--everywhere");
  assertEquals(await b.where(address), a.cwd);
  const { next } = await b.json("run", address, "exit");
  assertFields(await b.follow(next.at(-1)), { status: "created" });
  assertEquals(await a.where("build"), a.cwd);
  assertEquals(await b.where("build@app-0", "--create"), NONE);

  // With a terminal of that name here too, every hint still means the one that was asked about.
  await b.where("build", "--create");
  const idle = await b.json("wait", address, "--idle", 1);
  assertFields(await b.follow(idle.next[0]), { terminal: address });
  const asking = await b.json("run", address, "read -sp Password: x");
  assertEquals(asking.next, [`pairmux wait ${address} --human`]);
  // With no tty, attach gets as far as finding the terminal, and then suggests a look at it.
  const fromRoot = await box.shell(`${asking.for_human} --json`, { cwd: "/" });
  assertFields(await b.follow(JSON.parse(fromRoot.stdout).error.hint), {
    status: "awaiting-input",
  });
  assertFields(await a.json("peek", address), { terminal: "build" });
}, GIT);

test("from outside, a name that one project has is enough, and two are listed", async (box) => {
  const [a, b] = await twoRepositories(box);
  const [home, other] = [folder(box, box.home), folder(box, "other")];
  await a.where("build", "--create");
  assertEquals([await home.where("build"), await other.where("build")], [a.cwd, a.cwd]);
  assertFields(await home.json("kill", "--all"), { terminals: undefined });
  await b.where("build", "--create");
  const reply = await home.json("kill", "build");
  assertError(reply, NONE, RegExp(`several.*${a.cwd}|several.*${b.cwd}`));
  const addresses = reply.error.message.match(/build@\S+/g);
  const both = await home.json("wait", addresses.join(), "--done", "--all");
  assertEquals(both.results.map(({ output }) => output).sort(), [a.cwd, b.cwd]);
  assertEquals(await other.where("build", "--create"), other.cwd);
}, GIT);

test("a terminal is found from a subfolder, a link, a new repository and a clone", async (box) => {
  const [top, sub] = [folder(box, "p"), folder(box, "p/src/deep")];
  // A namesake, so that nothing here passes only because the name is unique.
  await folder(box, "other").where("build", "--create");
  await top.where("build", "--create");
  await sub.where("lint", "--create");
  assertEquals(await sub.where("build", "--create"), top.cwd);
  Deno.symlinkSync(sub.cwd, `${box.work}/link`);
  assertEquals((await box.shell("cd link; pairmux run build pwd --raw")).stdout, `${top.cwd}\n`);

  const clone = await repository(box, "p/clone");
  assertEquals(await clone.where("build"), top.cwd);
  assertFields(await clone.json("kill", "--all"), { terminals: undefined });
  assertEquals(await clone.where("build", "--create"), clone.cwd);
  assertEquals(await clone.where("build"), clone.cwd);

  await git(box, top.cwd, "init", "-q");
  assertEquals(await sub.listed(), ["build", "lint"]);
  assertEquals(await top.where("lint", "--create"), sub.cwd);
  assertError(await top.json("new", "--name", "lint"), "E_EXISTS");
}, GIT);

test(
  "a submodule sees its superproject's terminals, and a linked work tree does not",
  async (box) => {
    const [main, library] = await twoRepositories(box);
    await git(box, main.cwd, "submodule", "add", "-q", library.cwd, "vendor");
    await git(box, main.cwd, "worktree", "add", "-q", ".trees/x");
    const [module, tree] = [folder(box, `${main.cwd}/vendor`), folder(box, `${main.cwd}/.trees/x`)];
    await main.where("build", "--create");
    await main.where("web", "--create");
    assertEquals([await module.where("build"), await tree.where("build")], [main.cwd, NONE]);
    assertEquals(await module.where("build", "--create"), module.cwd);
    assertEquals(await tree.where("build", "--create"), tree.cwd);

    // A caller whose folder was deleted under it is still in its project.
    const afterDeleting = async (cwd, line) =>
      (await box.shell(`rm -rf "$PWD"; ${line}`, { cwd })).stdout;
    const scratch = folder(box, `${main.cwd}/dist`).cwd;
    assertEquals(await afterDeleting(scratch, "pairmux run build pwd --raw"), `${main.cwd}\n`);
    const line = "pairmux run build 'echo $PWD' --raw; pairmux --json run web pwd";
    assertMatch(await afterDeleting(tree.cwd, line), RegExp(`^${tree.cwd}\n.*${NONE}`));
    assertEquals(await main.listed(), ["build", "web"]);
  },
  GIT,
);

test("HOME and / enclose nothing, even when HOME is a repository", async (box) => {
  const [home, root] = [await repository(box, box.home), folder(box, "/")];
  const [plain, repo] = [folder(box, `${box.home}/plain`), await repository(box, `${box.home}/r`)];
  assertEquals(await home.where("build", "--create"), home.cwd);
  assertEquals(await root.where("build", "--create"), "/");
  assertEquals(await repo.where("build"), NONE);
  assertEquals(await plain.listed(), []);
  assertEquals(await plain.where("build", "--create"), plain.cwd);
}, GIT);

test("a terminal finds itself from another project, and its children die with it", async (box) => {
  const [a, b] = await twoRepositories(box);
  await a.json("new", "--name", "agent", "--cwd", b.cwd);
  const inside = (line) => a.json("run", "agent", `${box.bin} ${line}`);
  assertFields(await inside("note $PAIRMUX_TERMINAL hello"), { exit_code: 0, notes: ["hello"] });
  await a.where("build", "--create");
  assertFields(await inside("run build pwd --create --raw"), { output: b.cwd });
  assertMatch((await b.json("ls")).terminals[0].parent, /^agent@app-/);
  await a.json("kill", "agent");
  assertFields(await b.json("peek", "build"), { status: "dead" });
  assertFields(await a.json("peek", "build"), { status: "idle" });
}, GIT);

test(
  "a person elsewhere watches every project, and for_human reaches the right one",
  async (box) => {
    const [a, b] = await twoRepositories(box);
    await using person = await Person.at(box);
    await a.json("run", "build", "echo in-a", "--create");
    await person.enter("pairmux watch");
    await person.sees(/● build +idle/);
    const { for_human } = await b.json("run", "build", "read -sp 'Password of b: ' x", "--create");
    await person.sees(/waiting: build \(b\/app\)/);
    await person.sees(/● build \(a\/app\) +idle.*\n +│ in-a/);
    await person.press("Tab", "Enter");
    assertMatch(await person.sees(/to leave/), /Password of b/);
    await person.press("C-q");
    await person.sees(/q quit/);
    await person.press("q");
    await person.sees(/person\$ *\n/);
    assertMatch(await person.attach(`cd ${a.cwd}; ${for_human}`), /Password of b/);
    await person.leave();
  },
  GIT,
);

test("a socket that the user names is one flat set", async (box) => {
  const [a, b] = await twoRepositories(box);
  await a.where("build", "--create", "--socket", "shared");
  assertEquals(await b.where("build", "--create", "--socket", "shared"), a.cwd);
  const reply = await box.json("ls", { cwd: b.cwd, env: { PAIRMUX_SOCKET: "shared" } });
  assertEquals([reply.terminals[0].name, reply.in_other_projects], ["build", undefined]);
}, GIT);

test("an MCP server's project is where it was started", async (box) => {
  const [a, b] = await twoRepositories(box);
  await a.where("build", "--create");
  await using mcp = await connect(box, { cwd: b.cwd });
  const { error } = await mcp.call("run", { terminal: "build", command: "pwd" });
  assertFields(await mcp.follow(error.hint), { status: "idle" });
  const call = { terminal: "build", command: "pwd", create: true };
  assertFields(await mcp.call("run", call), { output: b.cwd });
  assertEquals((await mcp.follow((await mcp.call("ls")).next[0])).terminals.length, 2);
}, GIT);

test("MCP servers that were started in / go by each terminal's cwd", async (box) => {
  const [a, b] = await twoRepositories(box);
  await using first = await connect(box, { cwd: "/" });
  await using second = await connect(box, { cwd: "/" });
  const run = async (mcp, more) => {
    const { output, error } = await mcp.call("run", { terminal: "build", command: "pwd", ...more });
    return output ?? error.code;
  };
  assertEquals(await run(first, { create: true, cwd: a.cwd }), a.cwd);
  assertEquals(await run(second, { create: true, cwd: b.cwd }), b.cwd);
  assertEquals([await run(first, { create: true }), await run(second)], [a.cwd, b.cwd]);
  assertEquals(await a.listed(), ["build"]);
  await second.call("kill", { all: true });
  assertFields(await first.call("peek", { terminal: "build" }), { status: "idle" });

  await b.json("prune");
  assertEquals(await run(second), NONE);
  await using third = await connect(box, { cwd: "/" });
  assertFields(await third.call("kill", { all: true }), { terminals: undefined });
  assertEquals(await run(first), a.cwd);

  await first.client.close();
  assertEquals(await run(third, { create: true }), a.cwd);
  await third.call("new", { name: "other", cwd: a.cwd });
  const { terminal } = await third.call("new", { name: "build", cwd: b.cwd });
  assertEquals([await run(third), await run(third, { terminal })], [NONE, b.cwd]);
}, GIT);

test("the library opens a project's terminal in that project", async (box) => {
  const { cwd } = await repository(box, "app");
  await using terminal = await open({ stateDir: box.state, project: cwd, noRc: true });
  assertFields(await terminal.run("pwd"), { output: cwd });
}, GIT);

test("a library handle stays with its terminal, whoever else takes the name", async (box) => {
  const [a, b] = await twoRepositories(box);
  const from = ({ cwd }) => ({ stateDir: box.state, project: cwd });
  await a.where("build", "--create");
  await assertRejects(() => find("build", from(b)), Error, "another project");
  const theirs = await find("build", from({ cwd: box.home }));
  await folder(box, box.home).where("build", "--create");
  await b.where("build", "--create");
  assertFields(await theirs.run("pwd"), { output: a.cwd });
  const ours = await find("build", from(b));
  const { results } = await wait({ terminals: [ours, theirs], done: true, all: true });
  assertEquals(results.map(({ output }) => output), [b.cwd, a.cwd]);
  assertEquals((await list(from(b))).length, 1);
  assert((await list({ ...from(b), everywhere: true })).every(({ project }) => project));
}, GIT);
