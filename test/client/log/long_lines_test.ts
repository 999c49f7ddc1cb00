import { assert, assertEquals } from "@std/assert";
import { assertFields, test } from "../../support/sandbox.ts";
import { encode } from "../../../lib/system/text.ts";
import { inTempFolder, openWriter, reading } from "../../support/journals.ts";
import { drive } from "../../support/shells.ts";

const json = (items) => JSON.stringify(Array.from({ length: items }, (_, id) => ({ id, é: "🙂" })));
/** With this cap a line is split at 32 KiB. */
const SMALL = ["--max-journal", "256K"];
const LIMIT = 32 * 1024;

for (const [flags, text] of [[[], json(110_000)], [SMALL, json(4000)]]) {
  test(`a line of ${text.length} characters comes back whole`, async (box) => {
    box.write("big.json", text);
    await box.open("t", ...flags);
    const run = "cat big.json; echo; echo end";
    const whole = `${text}\nend`;
    const same = (actual, expected = whole) => assert(actual === expected, actual?.slice(-200));
    same((await box.cli("run", "t", run, "--raw")).stdout, whole + "\n");
    const log = (...flags) => box.json("log", "t", "--cmd", 1, ...flags);
    for (const follow of [[], ["--follow"]]) {
      same((await box.cli("log", "t", "--cmd", 1, "--raw", ...follow)).stdout, whole + "\n");
    }
    same((await log()).output);
    same((await log("--head", 1)).output, text);
    same((await log("--tail", 2)).output);
    same((await log("--head", 1, "--tail", 1)).output);
    const { terminal } = await drive(box);
    const lines = await Array.fromAsync(terminal.log({ cmd: 1 }));
    assert(lines.length === 2 && lines[0] === text);

    const [{ first_line, last_line }] = await terminal.commands();
    assertFields(await log("--grep", "^end"), { output: `${last_line}:end` });
    const range = async (first) =>
      (await box.json("log", "t", "--range", `${first}:${last_line}`)).output;
    same(await range(last_line), "end");
    same(await range(first_line + 1));
    same((await terminal.run(run, { maxBytes: 8e6 })).output);
  });
}

test("a line of exactly the limit's length is not joined to the next", async (box) => {
  const text = [LIMIT, 1, 2 * LIMIT, LIMIT + 1, 0, 1].map((n) => "x".repeat(n) + "\n").join("");
  box.write("lines", text);
  await box.open("t", ...SMALL);
  assert((await box.cli("run", "t", "cat lines", "--raw")).stdout === text);
});

test("a value that lies across a split is masked and never stored", async (box) => {
  const TOKEN = "hunter2-very-secret";
  await box.open("t", ...SMALL, "--redact", "TOKEN", { env: { TOKEN } });
  for (const before of [1, 9, TOKEN.length - 1, TOKEN.length]) {
    const padding = "x".repeat(LIMIT - before);
    box.write("line", `${padding}${TOKEN}!\n`);
    assert((await box.cli("run", "t", "cat line", "--raw")).stdout === `${padding}[redacted]!\n`);
    assertFields(
      await box.exec(["grep", "-rlE", "hunter|y-secret", box.state + "/default/terminals"]),
      {
        stdout: "",
      },
    );
  }
});

Deno.test("a split whose rest never comes joins nothing", () => {
  inTempFolder((folder) => {
    const crashed = openWriter(folder);
    crashed.append(encode("a\n"), 1, true);
    crashed.append(encode("b\n"), 1, true);
    crashed.close();
    const writer = openWriter(folder);
    writer.append(encode("c\n"), 1, true);
    writer.begin({ text: "next", cwd: "/" });
    writer.close();
    assertEquals(reading(folder, (reader) => reader.splits(0, Infinity)), [{
      offset: 2,
      lines: 1,
    }]);
  });
});
