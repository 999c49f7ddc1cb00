import { assertEquals, assertMatch } from "@std/assert";
import { asTree } from "../../../lib/client/lifecycle/family.ts";
import { assertFields, eventually, test } from "../../support/sandbox.ts";

test("terminals opened from inside another are its children", async (box, t) => {
  const inside = async (parent, line) => {
    const reply = await box.json("run", parent, `${box.bin} ${line}`);
    assertFields(reply, { exit_code: 0 });
  };
  const live = async () =>
    (await box.json("ls")).terminals.filter(({ status }) => status !== "dead").map(({ name }) =>
      name
    );
  await Promise.all([box.open("top"), box.open("other")]);
  await inside("top", "new --name mid");
  await inside("mid", "new --name leaf");

  await t.step("ls --tree puts each under its parent", async () => {
    const { terminals } = await box.json("ls", "--tree");
    assertEquals(terminals.map(({ name, parent }) => [name, parent]), [
      ["other", undefined],
      ["top", undefined],
      ["mid", "top"],
      ["leaf", "mid"],
    ]);
    assertMatch((await box.cli("ls", "--tree")).stdout, /^top .*\n└ mid .*\n {2}└ leaf /m);
  });
  await t.step("kill --all from inside ends the descendants, past a dead one too", async () => {
    await box.json("run", "mid", "exit");
    await inside("top", "kill --all");
    assertEquals(await live(), ["other", "top"]);
  });
  await t.step("kill takes the children along, and not the parent", async () => {
    await inside("top", "new --name mid");
    await inside("mid", "new --name leaf");
    await box.json("kill", "mid");
    assertEquals(await live(), ["other", "top"]);
  });
  await t.step("so does the kill of a dead parent", async () => {
    await inside("top", "new --name mid");
    await inside("mid", "new --name leaf");
    await box.json("run", "mid", "exit");
    await box.json("kill", "mid");
    assertEquals(await live(), ["other", "top"]);
  });
  await t.step("a name that is opened again inherits no children", async () => {
    await inside("top", "new --name mid");
    await inside("mid", "new --name leaf");
    await box.json("run", "mid", "exit");
    await box.open("mid");
    const { terminals } = await box.json("ls", "--tree");
    assertFields(terminals.find(({ name }) => name === "leaf"), { parent: undefined });
    await inside("mid", "kill --all");
    await box.json("kill", "mid");
    assertEquals(await live(), ["leaf", "other", "top"]);
    await box.json("kill", "leaf");
  });
  await t.step("a terminal that kills itself takes them too", async () => {
    await inside("top", "new --name mid");
    assertFields(await box.json("run", "top", `${box.bin} kill top`), { status: "dead" });
    await eventually(async () => (await live()).join() === "other");
  });
});

Deno.test("a tree lists everyone once, even if reused names form a loop", () => {
  const all = [{ name: "a", parent: "b" }, { name: "b", parent: "a" }, {
    name: "c",
    parent: "gone",
  }];
  assertEquals(asTree(all).map(({ name, depth }) => [name, depth]), [["c", 0], ["a", 0], ["b", 1]]);
});
