import { assert, assertEquals } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { assertFields, exists, test } from "../../support/sandbox.ts";

/** The person has XDG_STATE_HOME, and the agent's server was not passed it. */
function callers(box) {
  delete box.env.PAIRMUX_STATE_DIR;
  const as = (env) => (...args) => box.json(...args, { env });
  const xdg = `${box.dir}/xdg/pairmux-ts`, usual = `${box.home}/.local/state/pairmux-ts`;
  const person = as({ XDG_STATE_HOME: `${box.dir}/xdg` });
  return {
    xdg,
    usual,
    person,
    agent: as({}),
    /** Leaves a dead terminal in a state dir, as a version without the link would have. */
    async store(stateDir, name) {
      const call = as({ PAIRMUX_STATE_DIR: stateDir });
      await call("run", name, "echo stored", "--create");
      await call("kill", name);
    },
    async [Symbol.asyncDispose]() {
      for (const folder of [xdg, usual]) await as({ PAIRMUX_STATE_DIR: folder })("kill", "--all");
    },
  };
}

function names({ terminals = [] }) {
  return terminals.map(({ name }) => name).sort();
}

for (const personFirst of [true, false]) {
  test(`an agent and a person share terminals, ${personFirst ? "person" : "agent"} first`, async (box) => {
    await using all = callers(box);
    await using mcp = await connect(box);
    await mcp.call("ls");
    const openings = [() => mcp.call("new", { name: "a" }), () => all.person("new", "--name", "p")];
    for (const open of personFirst ? openings.reverse() : openings) await open();
    assertEquals([names(await all.person("ls")), names(await mcp.call("ls"))], [["a", "p"], [
      "a",
      "p",
    ]]);
    assertFields(await all.person("run", "a", "echo hi"), { output: "hi" });
    assertEquals(exists(all.xdg), personFirst);
  });
}

test("what is stored under XDG_STATE_HOME is found, and then by agents too", async (box) => {
  await using all = callers(box);
  await all.store(all.xdg, "old");
  for (const call of [all.person, all.agent]) {
    assertFields(await call("log", "old", "--cmd", "1"), { output: "stored" });
  }
});

test("where both places hold terminals each caller keeps its own, until they are pruned", async (box) => {
  await using all = callers(box);
  await all.store(all.xdg, "p");
  await all.store(all.usual, "a");
  assertEquals([names(await all.person("ls")), names(await all.agent("ls"))], [["p"], ["a"]]);
  await all.person("prune");
  assertEquals(names(await all.person("ls")), ["a"]);
});

test("a link to a state dir that has gone is replaced", async (box) => {
  await using all = callers(box);
  await all.person("new", "--name", "p");
  await all.person("kill", "p");
  Deno.removeSync(`${box.dir}/xdg`, { recursive: true });
  assertFields(await all.agent("new", "--name", "a"), { status: "created" });
  assertEquals(names(await all.person("ls")), ["a"]);
});

test("XDG_STATE_HOME serves where HOME can't be written", async (box) => {
  await using all = callers(box);
  box.write("~/.local", "not a folder");
  assertFields(await all.person("run", "t", "echo hi", "--create"), { output: "hi" });
  assert(exists(all.xdg));
});
