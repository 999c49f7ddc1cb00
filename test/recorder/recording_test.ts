import { assert, assertEquals, assertMatch } from "@std/assert";
import { Cast } from "../../lib/recorder/output/cast.ts";
import { Redactor } from "../../lib/recorder/output/redactor.ts";
import { assertNotStored } from "../support/person.ts";
import { assertFields, test } from "../support/sandbox.ts";

const TOKEN = "s3cr3t-t0ken-value";

async function castOf(box) {
  const { stdout } = await box.cli("log", "t", "--cast");
  const [header, ...events] = stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
  const of = (kind) => events.filter(([, type]) => type === kind).map(([, , data]) => data);
  return { text: stdout, header, events, output: of("o").join(""), sizes: of("r") };
}

test("a recording plays in asciinema, with its colours and without its secrets", async (box) => {
  await box.open("t", "--record", "--size", "90x20", "--redact", "TOKEN", { env: { TOKEN } });
  await box.run(`printf '\\033[31mred 漢\\033[0m\\n'`);
  await box.run(`echo whole $TOKEN; printf 'split %s' \${TOKEN:0:7}; sleep .2; echo \${TOKEN:7}`);
  await box.run(`echo typed ${TOKEN}`);
  await box.json("resize", "t", "70x15");
  await box.run("exit");

  const { text, header, events, output, sizes } = await castOf(box);
  assertFields(header, { version: 2, width: 90, height: 20 });
  assert(events.every(([time], at) => time >= (events[at - 1]?.[0] ?? 0)));
  assertEquals(sizes, ["70x15"]);
  assertMatch(output, /whole \[redacted\]\r\nsplit \[redacted\]\r\n[^]*typed \[redacted\]/);
  assert(!output.includes("]7771"), "our marks are left out");
  for (const piece of [TOKEN.slice(0, 7), TOKEN.slice(7)]) await assertNotStored(box, piece);

  box.write("t.cast", text);
  await box.open("player");
  const played = await box.json("run", "player", "asciinema play --speed 100 t.cast");
  assertFields(played, { exit_code: 0 });
  assertMatch(played.output, /printf .*red 漢.*\nred 漢\n/);
  assertMatch((await box.json("log", "player", "--cast")).error.message, /--record/);

  await box.open("t", "--record", "--size", "50x10");
  await box.run("echo again");
  const reopened = await castOf(box);
  assertMatch(reopened.output, /red 漢[^]*again/);
  assertEquals(reopened.sizes, ["70x15", "50x10"]);
}, { needs: ["asciinema"] });

Deno.test("a recording is the same however the output is cut", () => {
  const mark = `\x1b]7771;nonce;${"x".repeat(70_000)}\x07`;
  const copy = "\x1b]7;7771;nonce;far-end;1;0;1\x07";
  const coloured = `${TOKEN.slice(0, 4)}\x1b[1m${TOKEN.slice(4)}`;
  const bytes = new TextEncoder().encode(`é🙂${mark}a ${copy}${TOKEN} b ${coloured}\x1b[0m s3c.`);
  for (const step of [1, 2, 3, 7, 4096]) {
    let output = "";
    const journal = { maxLineBytes: 1 << 20, appendCast: (line) => output += JSON.parse(line)[2] };
    const cast = new Cast(journal, { since: 0, redactor: new Redactor([TOKEN]) });
    for (let at = 0; at < bytes.length; at += step) cast.write(bytes.subarray(at, at + step));
    cast.flush();
    assertEquals(output, "é🙂a [redacted] b [redacted]\x1b[1m\x1b[0m s3c.");
  }
});
