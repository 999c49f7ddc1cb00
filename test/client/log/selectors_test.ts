import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertFields, eventually, NEEDS_PROC, test } from "../../support/sandbox.ts";

/** Follows `next` until there is none, and returns each page. */
async function pages(box, line) {
  const replies = [];
  while (line) {
    replies.push(JSON.parse((await box.shell(`${line} --json`)).stdout));
    line = replies.at(-1).next?.[0];
  }
  return replies;
}

test("selectors pick commands, ranges and matches, live or dead", async (box) => {
  await box.open();
  await box.run("printf 'a1\\na2\\n$ a3\\n'");
  await box.run("echo b1\necho a4; (exit 3)");
  const all = ["$ printf 'a1\\na2\\n$ a3\\n'", "a1", "a2", "$ a3", "$ echo b1", "b1", "a4"];
  for (const phase of ["live", "dead"]) {
    const output = async (...flags) =>
      (await box.json("log", "t", ...flags)).output?.split("\n") ?? [];
    assertEquals(await output(), all, phase);
    assertFields(await box.json("log", "t", "--cmd", "LAST"), { output: "b1\na4", exit_code: 3 });
    for (const range of ["6:end", "6:", "6-7", "6:99", "6:END"]) {
      assertEquals(await output("--range", range), all.slice(5));
    }
    assertEquals(await output("--range", "2"), ["a1"]);
    assertEquals(await output("--range", "50:60"), []);
    assertEquals(await output("--cmd", "1", "--range", "3:end"), ["a2", "$ a3"]);
    assertEquals(await output("--head", "2"), all.slice(0, 2));
    assertEquals(await output("--cmd", "1", "--tail", "1"), ["$ a3"]);
    assertEquals(await output("--grep", "a\\d"), ["2:a1", "3:a2", "4:$ a3", "7:a4"]);
    assertEquals(await output("--grep", "A\\d", "--ignore-case", "--cmd", "2"), ["7:a4"]);
    assertEquals(await output("--grep", "$ ", "--fixed"), ["4:$ a3"]);
    assertEquals(await output("--grep", "a", "--tail", "2"), ["4:$ a3", "7:a4"]);
    assertEquals(await output("--grep", "a[14]", "--context", "1", "--range", "2:end"), [
      ...["2:a1", "3-a2", "--", "6-b1", "7:a4"],
    ]);
    const { commands } = await box.json("log", "t", "--cmds", "--tail", "1");
    assertEquals(commands.length, 1);
    assertFields(commands[0], {
      ...{ id: 2, text: "echo b1\necho a4; (exit 3)", cwd: box.work, exit_code: 3 },
      ...{ first_line: 5, last_line: 7 },
    });
    await box.json("kill", "t");
  }
});

test("a running command's unfinished line is in its log", async (box) => {
  await box.open();
  await box.run("printf 'one\\ntwo'; sleep 99", "--pattern", "two");
  assertFields(await box.json("log", "t", "--cmd", "1"), {
    output: "one\ntwo",
    exit_code: undefined,
  });
  assertFields(await box.json("log", "t", "--grep", "tw"), { output: "3:two" });
});

test("a selection that a bound cuts can be paged through whole", async (box) => {
  await box.open();
  await box.run("seq 40; printf '🙂%.0s' {1..99}; echo; seq 3");
  for (let more = 0; more < 4; more++) await box.run("true");
  const whole = (await box.json("log", "t", "--cmd", "1")).output;
  const joined = async (line, glue) =>
    (await pages(box, line)).map(({ output }) => output).join(glue);
  assertEquals(await joined("pairmux log t --cmd 1 --head 16", "\n"), whole);
  assertEquals(
    (await joined("pairmux log t --cmd 1 --max-bytes 101", "")).replaceAll("\n", ""),
    whole.replaceAll("\n", ""),
  );
  const matches = (await box.json("log", "t", "--grep", "1")).output;
  assertEquals(await joined("pairmux log t --grep 1 --max 4", "\n"), matches);
  assertEquals(await joined("pairmux log t --grep 1 --max-bytes 30", "\n"), matches);
  const listed = await pages(box, "pairmux log t --cmds --head 2");
  assertEquals(listed.map(({ commands }) => commands.map(({ id }) => id)), [[1, 2], [3, 4], [5]]);
  assertFields(await box.json("log", "t", "--grep", "^40$", "--max", "1"), {
    truncated: undefined,
  });
});

test("bare log and peek read only the end of a large journal", async (box) => {
  await box.open();
  await box.run("seq -f '%020000g' 300");
  for (const [command, most] of [["log", 4 << 20], ["peek", 16 << 10]]) {
    const { output, truncated } = await box.json(command, "t");
    assert(output.length <= most && output.length > most - 20002 && output.endsWith("300"));
    assert(truncated.omitted_bytes > 300 * 20000 - most);
    assertEquals(truncated.get_full, "pairmux log t --range 1:end");
  }
});

test("--follow prints each line once, and ends with the terminal", async (box) => {
  await box.open();
  await box.run("echo before");
  const followers = [["--raw"], ["--json"], ["--grep", "^[59]$"]].map((flags) =>
    box.exec(["bash", "-c", `"$0" log t --follow "$@" | tee out${flags[0]}`, box.bin, ...flags])
  );
  await eventually(() => Deno.readTextFileSync(`${box.work}/out--raw`).includes("before"));
  await box.run("seq 9; printf end; exit 4");
  const [raw, json, grep] = await Promise.all(followers);
  const text = "$ echo before\nbefore\n$ seq 9; printf end; exit 4\n1\n2\n3\n4\n5\n6\n7\n8\n9\nend";
  assertEquals(raw, { code: 0, stdout: text + "\n", stderr: "" });
  const replies = json.stdout.trim().split("\n").map((line) => JSON.parse(line));
  assertFields(replies.pop(), { status: "dead", exit_code: 4 });
  assertEquals(replies.map(({ output }) => output).join("\n"), text);
  assertEquals(grep.stdout, "8:5\n12:9\n");
});

test("--follow ends cleanly on Ctrl-C, on a closed pipe, and with its command", async (box) => {
  await box.open();
  await box.run("echo one; until [ -e go ]; do sleep .05; done; echo two", "--pattern", "one");
  // Without /proc, only the next write shows that the reader has gone.
  if (!NEEDS_PROC.ignore) {
    const piped = await box.shell("set -o pipefail; pairmux log t --follow --cmd 1 | head -1");
    assertEquals(piped, { code: 0, stdout: "one\n", stderr: "" });
  }

  await box.open("person");
  await box.json("run", "person", `'${box.bin}' log t --follow`, "--pattern", "^one");
  const interrupted = await box.json("send", "person", "--key", "C-c", "--done");
  assertFields(interrupted, { exit_code: 130 });
  assertMatch(interrupted.output, /^\^C\s*$/);

  const following = box.cli("log", "t", "--follow", "--cmd", "1");
  box.write("go", "");
  assertEquals((await following).stdout, "one\ntwo\n");
});

test("every reply that touches what rotation took says so", async (box) => {
  await box.open("t", "--max-journal", "64K");
  await box.run("echo first");
  const { cursor } = await box.json("peek", "t");
  await box.run("seq 100000");
  for (
    const call of [
      ["log", "t", "--cmd", "1"],
      ["log", "t", "--cmds"],
      ["log", "t", "--range", "1:5"],
      ["peek", "t", "--since", cursor],
      ["wait", "t", "--pattern", "^100000$", "--since", "start"],
    ]
  ) {
    const { ok, lost: [{ reason, lines }] } = await box.json(...call);
    assertEquals([ok, reason], [true, "rotated"]);
    assertMatch(lines, /^1:(5|9\d{4})$/);
  }
});
