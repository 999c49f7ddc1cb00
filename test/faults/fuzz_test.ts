import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { parseDuration, parseRange, parseSize } from "../../lib/commands/flags/quantities.ts";
import { find, list } from "../../lib/mod.ts";
import { MessageParser, Wire } from "../../lib/protocol/wire.ts";
import { parseMark } from "../../lib/shell/marks.ts";
import { encode } from "../../lib/system/text.ts";
import { formatCursor, parseCursor } from "../../lib/client/read/cursor.ts";
import { filesUnder, folderOf, isAlive } from "../support/faults.ts";
import { damage, damages } from "../support/journals.ts";
import { assertFields, ROOT, test } from "../support/sandbox.ts";

/** Strings of a grammar's own pieces, which get further into a parser than noise does. */
function soup(...pieces) {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 8 },
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  return fc.array(piece, { maxLength: 7 }).map((parts) => parts.join(""));
}

function check(arbitrary, predicate) {
  return fc.assert(fc.property(arbitrary, predicate), { seed: 5, numRuns: 3000 });
}

/** A parser may refuse its input, with an error of its own rather than one of the runtime's. */
function parsed(parse, text) {
  try {
    return parse(text);
  } catch (error) {
    assert(["Error", "PairmuxError"].includes(error.name), String(error));
  }
}

Deno.test("a mark needs the nonce, and its numbers are always whole", async () => {
  const kinds = fc.constantFrom(
    "exit",
    "hello",
    "start",
    "typed",
    "end",
    "prompt",
    "far-start",
    "far-end",
    "sync",
    "x",
  );
  await check(
    fc.tuple(kinds, soup(";", "0", "7", "-1", "1e9", "9".repeat(30), "%;%", "bash")),
    ([kind, rest]) => {
      assertEquals(parseMark(`other;${kind};${rest}`, "nonce"), undefined);
      const { code = 0, serial = 0, pid = 0 } = parseMark(`nonce;${kind};${rest}`, "nonce") ?? {};
      assert([code, serial, pid].every((number) => Number.isSafeInteger(number) && number >= 0));
    },
  );
});

Deno.test("durations, sizes and ranges are sane numbers or refused", async () => {
  const pieces = [
    "0",
    "1",
    "25",
    ".",
    "9".repeat(40),
    "ms",
    "s",
    "m",
    "h",
    "d",
    "µs",
    "K",
    "GiB",
    "e",
    "-",
    "+",
    " ",
    ":",
    "end",
    "constructor",
  ];
  await check(soup(...pieces), (text) => {
    const [ms = 0, bytes = 0] = [parsed(parseDuration, text), parsed(parseSize, text)];
    const { first, last } = parsed(parseRange, text) ?? { first: 1, last: 1 };
    assert(ms >= 0 && Number.isFinite(ms) && bytes >= 0 && Number.isSafeInteger(bytes));
    assert(first >= 1 && last >= first);
  });
  await check(fc.tuple(fc.nat(99), fc.nat(99), fc.nat(999)), ([h, s, ms]) => {
    assertEquals(parseDuration(`${h}h${s}s${ms}ms`), h * 3_600_000 + s * 1000 + ms);
  });
});

Deno.test("a cursor is refused, or is one that survives being written again", async () => {
  const part = soup("0", "1", "z", "zzzzzzzzzz", "-", ",");
  await check(fc.array(part, { minLength: 2, maxLength: 6 }), (parts) => {
    const cursor = parsed(parseCursor, parts.join("."));
    if (!cursor) return;
    assert([cursor.offset, cursor.command, cursor.seen].every(Number.isSafeInteger));
    assertFields(parseCursor(formatCursor(cursor)), { offset: cursor.offset, seen: cursor.seen });
  });
});

Deno.test("messages come through however they are split, and an endless one is cut off", async () => {
  const messages = fc.array(
    fc.record({ text: fc.string({ unit: "grapheme" }), id: fc.nat() }, { noNullPrototype: true }),
  );
  await check(fc.tuple(messages, fc.integer({ min: 1, max: 40 })), ([sent, step]) => {
    const bytes = encode(sent.map((message) => JSON.stringify(message) + "\n").join(""));
    const parser = new MessageParser();
    const got = [];
    for (let at = 0; at < bytes.length; at += step) {
      got.push(...parser.push(bytes.subarray(at, at + step)));
    }
    assertEquals(got, sent);
  });
  const parser = new MessageParser(1000);
  parser.push(new Uint8Array(1000));
  assertThrows(() => parser.push(new Uint8Array(1)), RangeError);
});

test("garbage at a recorder's socket changes nothing", async (box) => {
  await box.open();
  const { runDir, processes } = box.stateOf();
  const connect = () => Deno.connect({ transport: "unix", path: `${runDir}/socket` });
  const noise = fc.oneof(
    fc.uint8Array({ size: "large" }),
    fc.json().map((text) => encode(text + "\n")),
  );
  for (const bytes of await fc.sample(noise, { seed: 6, numRuns: 200 })) {
    const connection = await connect();
    await connection.write(bytes).finally(() => connection.close());
  }

  const junk = fc.constantFrom(null, true, [], [null], {}, { length: 1e9 });
  const fields = ["token", "startBy", "command", "text", "keys", "columns", "rows", "prompt"];
  const requests = fc.record({
    protocol: fc.constantFrom(1, 1, 1, 2, null),
    operation: fc.constantFrom(
      "run",
      "send",
      "resize",
      "note",
      "report",
      "__proto__",
      "toString",
      7,
    ),
    args: fc.record(Object.fromEntries(fields.map((name) => [name, junk]))),
  });
  const wire = new Wire(await connect());
  const answers = [];
  const heard = wire.receive((answer) => answers.push(answer) === 300 && wire.close());
  for (const request of await fc.sample(requests, { seed: 7, numRuns: 300 })) {
    await wire.send({ ...request, id: 1 });
  }
  await heard;
  assertEquals(
    new Set(answers.map(({ error }) => error?.code)),
    new Set(["E_BAD_ARGS", "E_STATE"]),
  );

  assertFields(await box.run("echo ok"), { output: "ok", exit_code: 0, notes: undefined });
  assertFields(await box.json("log", "t"), { output: "$ echo ok\nok", lost: undefined });
  assert(isAlive(processes.recorder));
});

test("whatever happens to a terminal's state and index files, its text can be read", async (box) => {
  const home = { stateDir: box.state, socket: "default", project: box.work };
  const fixture = `${ROOT}/test/fixtures/format_1`;
  const files = filesUnder(fixture).filter((path) => Deno.statSync(path).isFile)
    .map((path) => path.slice(fixture.length));
  Deno.mkdirSync(`${folderOf(box)}/journal`, { recursive: true, mode: 0o700 });
  const property = fc.asyncProperty(
    damages,
    fc.subarray(files.filter((file) => /journal.*s$/.test(file))),
    async (blow, indexes) => {
      for (const file of files) {
        Deno.writeFileSync(
          folderOf(box) + file,
          Deno.readFileSync(fixture + file),
        );
      }
      for (const file of indexes) damage(folderOf(box) + file, blow);
      for (const copy of ["json", "spare"]) {
        // Most of a state file is padding.
        damage(`${folderOf(box)}/state.${copy}`, { ...blow, where: 0.012 + blow.where / 5 });
      }
      assertFields((await list(home))[0], { name: "t", status: "dead" });
      const terminal = await find("t", home);
      assertEquals(await Array.fromAsync(terminal.log({ range: "7503:7504" })), ["7500", "7501"]);
      assertFields(await terminal.wait({ done: true }), { status: "dead" });
      assert((await terminal.commands()).length <= 3);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 100 });
  await box.run("echo later", "--create");
  assertFields(await box.json("log", "t", "--grep", "^later"), { output: "9007:later" });
});
