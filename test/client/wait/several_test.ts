import { assertEquals, assertMatch } from "@std/assert";
import { assertFields, test } from "../../support/sandbox.ts";
import { checked, follow, gate } from "../../support/waits.ts";

const SHORT = ["--timeout", "150ms"];

/** Opens a terminal for each script, which runs once the file of the terminal's name exists. */
function start(box, scripts) {
  return Promise.all(
    Object.entries(scripts).map(async ([name, script]) => {
      await box.open(name);
      return box.json("run", name, `${gate(name)}; ${script}`, ...SHORT);
    }),
  );
}

const brief = ({ results }) => results.map((one) => [one.terminal, one.status, one.exit_code]);

test("the first terminal wins, and --all waits for each", async (box) => {
  await start(box, { a: "echo A", b: "echo B; (exit 2)", c: "(exit 3)" });
  box.write("b", "");
  assertFields(await box.json("wait", "a,b,c", "--done"), {
    status: "done",
    terminal: "b",
    exit_code: 2,
    output: "B",
    results: undefined,
  });
  const partial = await box.json("wait", "a,b,c", "--done", "--all", ...SHORT);
  assertFields(partial, { status: "timeout" });
  assertEquals(brief(partial).map(([, status]) => status), ["timeout", "done", "timeout"]);
  box.write("a", "");
  box.write("c", "");
  const rest = await follow(box, partial.next[0].replace("150ms", "30s"));
  assertEquals(brief(rest), [["a", "done", 0], ["c", "done", 3]]);
  const all = await checked(box, "wait", "a,c,b", "--done", "--all");
  assertFields(all, { status: "done", code: 3 });
  assertEquals(all.results.map(({ output }) => output), ["A", undefined, "B"]);
  assertFields(await checked(box, "wait", "a,A", "--done", "--all"), { code: 0 });
});

test("one terminal's success doesn't hide another that is stuck or dead", async (box) => {
  await start(box, { a: "true", b: "sleep 99", c: "read -p '? '", d: "exit 5" });
  for (const name of "abcd") box.write(name, "");
  await box.untilStatus("idle", "a");
  const all = (names, ...flags) => checked(box, "wait", names, "--done", "--all", ...flags);
  assertFields(await all("a,b", ...SHORT), { status: "timeout", code: 124 });
  assertFields(await all("a,c"), { status: "awaiting-input", code: 125 });
  assertFields(await all("a,d"), { status: "dead", code: 5 });
  assertFields(await box.json("wait", "b,d", "--pattern=x"), { status: "dead", terminal: "d" });
  assertFields((await box.json("wait", "a,nosuch")).error, { code: "E_NO_TERMINAL" });
});

test("a timeout's hint goes on from each terminal's own cursor", async (box) => {
  await start(box, { a: "echo up a; sleep 99", b: "echo up b; sleep 99" });
  const first = await box.json("wait", "a,b", "--pattern", "^up '?", ...SHORT);
  const every = await box.json("wait", "a,b", "--pattern", "^up '?", "--all", ...SHORT);
  for (const name of "ba") {
    box.write(name, "");
    await box.json("wait", name, "--pattern=^up", "--since=cmd");
    assertFields(await follow(box, first.next[0]), { terminal: name, output: `up ${name}` });
  }
  const { status, results } = await follow(box, every.next[0]);
  assertEquals([status, ...results.map(({ output }) => output)], ["pattern-found", "up a", "up b"]);
});

test("a cursor that isn't this terminal's is refused", async (box) => {
  const [{ cursor }] = await start(box, { a: "true", b: "true" });
  const past = cursor.replace(/\.\w+/, ".zzzz");
  for (
    const [names, since, words] of [
      ["b", cursor, /another terminal's/],
      ["a,b", cursor, /another terminal's/],
      ["a", past, /past the end/],
      ["a", "yesterday", /bad --since/],
    ]
  ) {
    const { error } = await box.json("wait", names, "--pattern=x", "--since", since);
    assertFields(error, { code: "E_BAD_ARGS" });
    assertMatch(error.message, words);
  }
});
