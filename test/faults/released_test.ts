/** An upgrade from the released version, which is built here from the repository's history. */
import { assert, assertEquals } from "@std/assert";
import { quote } from "../../lib/shell/quote.ts";
import { assertError, gate, ifAble, untilNothingRuns } from "../support/faults.ts";
import { Person } from "../support/person.ts";
import { folder, repository } from "../support/projects.ts";
import { assertFields, ROOT, test } from "../support/sandbox.ts";

const RELEASE = "c71517a";

async function buildRelease(box) {
  const script = `mkdir released; cd released; git -C ${quote(ROOT)} archive ${RELEASE} | tar x
    ln -s ${quote(ROOT)}/.tools .tools; scripts/install --bundle --prefix prefix`;
  // The caller's own settings, since building needs its Deno cache and its npm registry.
  const env = Deno.env.toObject();
  const { code, stderr } = await box.exec(["bash", "-ec", script], { cwd: box.dir, env });
  assertEquals(code, 0, stderr);
  return `${box.dir}/released/prefix/bin/pairmux`;
}

test("the released version's terminals, live and dead, carry on in their project", async (box) => {
  const [released, a, b] = await Promise.all([
    buildRelease(box),
    repository(box, "a"),
    repository(box, "b"),
  ]);
  const source = folder(box, "a/src");
  const old = async (...args) =>
    JSON.parse((await box.exec([released, "--json", ...args], { cwd: source.cwd })).stdout);
  await old("run", "dead", "seq 3000; echo héllo", "--create", "--size", "90x30");
  await old("run", "dead", "exit 7");
  await old("run", "live", `V=kept; echo up; ${gate("go")}`, "--create", "--pattern", "up");
  await old("run", "live", ":", "--create", "--socket", "flat");
  const journal = (await old("log", "dead", "--range", "1:end")).output;
  const { commands } = await old("log", "dead", "--cmds");
  assertEquals(box.stateOf("live").format, 1);

  const statuses = (await a.json("ls")).terminals.map(({ name, status }) => [name, status]);
  assertEquals(statuses, [["dead", "dead"], ["live", "running"]]);
  assertFields(await a.json("log", "dead", "--range", "1:end"), { output: journal });
  assertFields(await a.json("log", "dead", "--cmds"), { commands });
  assertEquals(await b.where("live", "--socket", "flat"), source.cwd);

  assertFields(await b.json("ls"), { terminals: undefined, in_other_projects: 2 });
  const { error } = await b.json("kill", "live");
  assertFields(await b.follow(error.hint), { status: "running" });
  assertEquals(await b.where("live", "--create"), b.cwd);
  await b.json("kill", "--all");

  box.write("a/src/go", "");
  assertFields(await a.json("wait", "live", "--done"), { status: "done", exit_code: 0 });
  assertFields(await a.json("run", "live", "echo $V", "--create"), { output: "kept" });
  assert((await a.json("peek", "live", "--screen")).output.includes("kept"));
  assertError(
    await a.json("run", "live", ":", "--create", "--redact", "HOME"),
    "E_BAD_ARGS",
    /older/,
  );
  const typed = await a.json("send", "live", "--text=echo $V", "--key=2", "--enter", "--done");
  assertFields(typed, { status: "done", exit_code: 0 });
  assertError(await a.json("send", "live", "--key=e", "--text=xit", "--enter"), "E_STATE", /again/);
  assertFields(await a.json("run", "live", `${box.bin} report hi`), { notes: ["hi"] });
  await a.json("run", "live", '"${PAIRMUX_TMUX:-tmux}" wait-for -S c');
  assertFields(await a.json("wait", "--channel=c"), { status: "signalled" });
  {
    await using person = await Person.at(box);
    await person.attach(`cd ${a.cwd}; pairmux attach live`);
    await person.sees(/kept/);
    await person.leave();
  }

  const { output, reopened } = await a.json("run", "dead", "pwd; stty size", "--create");
  assertEquals(output, `${source.cwd}\n30 90`);
  assertFields(reopened, { died: "exited", exit_code: 7 });
  assert(reopened.unknown.includes("redact"));
  assertEquals(box.stateOf("dead").format, 2);
  assert((await a.json("log", "dead", "--range", "1:end")).output.startsWith(journal));

  assertEquals((await a.json("kill", "--all")).terminals.map(({ status }) => status), [
    "dead",
    "dead",
  ]);
  await b.json("kill", "live", "--socket", "flat");
  await untilNothingRuns(box);
}, ifAble(`find commit ${RELEASE}`, ["git", "-C", ROOT, "cat-file", "-e", `${RELEASE}^{commit}`]));
