import { assertEquals, assertStringIncludes } from "@std/assert";
import { assertFields, test } from "../../support/sandbox.ts";
import { follow, gate } from "../../support/waits.ts";
import { repository } from "../../support/projects.ts";

/** Has `api` do this after the call that started it has returned. */
async function unwatched(box, command, status) {
  const started = await box.json(
    "run",
    "api",
    `${gate("go")}; rm go; ${command}`,
    "--create",
    "--timeout=1ms",
  );
  assertFields(started, { status: "running" });
  box.write("go", "");
  await box.untilStatus(status, "api");
}

test("a failure in another terminal is told once, and its result is not used up", async (box) => {
  await box.open();
  await unwatched(box, "echo port in use; false", "idle");
  assertEquals((await box.cli("run", "t", "echo hi", "--raw")).stdout, "hi\n");
  const told = await box.run("true");
  assertEquals(told.elsewhere, [
    { terminal: "api", status: "done", exit_code: 1, last_line: "port in use" },
  ]);
  assertFields(await box.run("true"), { elsewhere: undefined, next: undefined });
  assertFields(await box.json("wait", "api", "--pattern=never"), { status: "done", exit_code: 1 });
  assertFields(await follow(box, told.next[0]), { exit_code: 1, output: "port in use" });
});

test("a nested command's failure is told with its own last line", async (box) => {
  await box.open();
  await box.json("run", "api", "sh", "--create");
  const command = `${gate("go")}; echo port in use; false`;
  assertFields(await box.json("run", "api", command, "--nested", "--timeout=1ms"), {
    status: "running",
  });
  box.write("go", "");
  await box.untilStatus("awaiting-input", "api");
  assertFields((await box.run("true")).elsewhere[0], { exit_code: 1, last_line: "port in use" });
});

test("a death and a question for a secret are told too", async (box) => {
  await box.open();
  await unwatched(box, "exit 3", "dead");
  assertStringIncludes((await box.cli("peek", "t")).stdout, "elsewhere: api: dead (exit 3)");
  await unwatched(box, "read -s -p 'Password: '", "awaiting-input");
  const told = await box.run("true");
  assertFields(told.elsewhere[0], { terminal: "api", status: "awaiting-input" });
  assertEquals((await follow(box, told.next[0])).prompt.kind, "secret");
});

test("what a reply has given, a success and a kill are not told", async (box) => {
  await box.open();
  await box.json("run", "api", "false", "--create");
  assertFields(await box.run("true"), { elsewhere: undefined });
  await box.json("run", "api", "exit 3");
  assertFields(await box.run("true"), { elsewhere: undefined });
  await unwatched(box, "true", "idle");
  assertFields(await box.run("true"), { elsewhere: undefined });
  await box.json("run", "api", "sleep 99", "--timeout=1ms");
  await box.json("kill", "api");
  assertFields(await box.run("true"), { elsewhere: undefined });
});

test("another project is not told", async (box) => {
  const other = await repository(box, "other");
  await box.open();
  await unwatched(box, "false", "idle");
  assertFields(await other.json("run", "mine", "true", "--create"), {
    status: "done",
    elsewhere: undefined,
  });
  assertEquals((await box.run("true")).elsewhere.length, 1);
}, { needs: ["git"] });
