import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { open, shape, toBytes } from "./shape.ts";

const RUNS = { seed: 7771, numRuns: 1000 };
const MARK = "\x1b]7771;end\x07";
const FRAME = "\x1b[2J\x1b[3J\x1b[Hframe\r\n";

const parameter = fc.constantFrom("", "1", "2", "3", "7", "2;4", "99999999999");
const piece = fc.oneof(
  fc.constantFrom("a", "some text ", "日本", "😀", "\u0301", "\t", "\r", "\n", "\r\n", "\b"),
  fc.constantFrom("a", "some text ", "\r\n", "\x1b[31m", "\x1b[K", MARK, FRAME),
  fc.tuple(parameter, fc.constantFrom(..."@ABCDEFGHJKLMPSTXbdmnrsu"))
    .map(([parameters, final]) => `\x1b[${parameters}${final}`),
  fc.constantFrom(..."78Mc[]Pk\\(", "", "[?1049h", "[?1049l", "[?7l", "[?7h", "[4h", "[4l")
    .map((rest) => `\x1b${rest}`),
  fc.uint8Array({ maxLength: 3 }),
).map(toBytes);
const stream = fc.array(piece, { maxLength: 120, size: "max" })
  .map((pieces) => Uint8Array.from(pieces.flatMap((bytes) => [...bytes])));
const options = fc.record({
  columns: fc.constantFrom(1, 2, 9, 80),
  rows: fc.constantFrom(1, 3, 24),
  maxLineBytes: fc.constantFrom(4, 21, 1 << 20),
});

function play(bytes, settings, sizes) {
  const onMark = (_, shaper) => shaper.hidden = !shaper.hidden;
  const { shaper, lines, splits, marks, write } = open({ ...settings, onMark });
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    write(bytes.subarray(at, at += sizes[turn % sizes.length]));
  }
  const { pending, midLine, queries } = shaper;
  const modes = { ...shaper.modes };
  const settled = lines.length;
  shaper.leaveAlternateScreen();
  shaper.flush();
  assert(splits.at(-1) !== lines.length, "the last line awaits its rest");
  return { lines, splits, settled, marks, pending, midLine, modes, queries };
}

Deno.test("any chunking gives the same lines, marks and state", async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  await fc.assert(
    fc.property(stream, options, sizes, (bytes, settings, sizes) => {
      const whole = play(bytes, settings, [Infinity]);
      assertEquals(play(bytes, settings, sizes), whole);
      assertEquals(play(bytes, settings, [1]), whole);
      assert(whole.lines.every((line) => toBytes(line).length <= settings.maxLineBytes));
    }),
    RUNS,
  );
});

Deno.test("after any garbage and resizes, the mark is seen and the next output is clean", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(stream, options), { maxLength: 3 }), (parts) => {
      const { shaper, lines, marks, write } = open();
      for (const [bytes, { columns, rows }] of parts) {
        shaper.resize(columns, rows);
        write(bytes);
      }
      write("\x1b]7771;last\x07");
      assertEquals(marks.at(-1).payload, "last");
      shaper.leaveAlternateScreen();
      const { pending } = shaper;
      lines.length = 0;
      shaper.flush();
      assertEquals(lines.join("\n"), pending);
      lines.length = 0;
      shaper.resize(80, 24);
      write("clean\r\nlong\rX\r\n");
      assertEquals([lines, shaper.pending], [["clean", "Xong"], ""]);
    }),
    RUNS,
  );
});

Deno.test("invalid UTF-8 is replaced as TextDecoder replaces it", async () => {
  const byte = fc.constantFrom(...[0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2], ...[
    0xdf,
    0xe0,
    0xed,
    0xef,
    0xf0,
    0xf4,
    0xf5,
  ]);
  await fc.assert(
    fc.property(fc.array(byte, { maxLength: 40, size: "max" }), (list) => {
      const bytes = Uint8Array.of(...list, 0x0a);
      assertEquals(shape(bytes), [new TextDecoder().decode(bytes).replace(/\p{Cc}/gu, "")]);
    }),
    RUNS,
  );
});

Deno.test("the mark after 1 MB of random bytes is seen", () => {
  let state = RUNS.seed;
  const next = () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24;
  const { marks, write } = open();
  write(Uint8Array.from({ length: 1_000_000 }, next));
  write(MARK);
  assertEquals(marks.map(({ payload }) => payload), ["end"]);
});

Deno.test("memory doesn't grow with output", async () => {
  const script = new URL("retained_memory.ts", import.meta.url).href;
  const { stdout, stderr, success } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-config", "--v8-flags=--expose-gc", script],
  }).output();
  assert(success, new TextDecoder().decode(stderr));
  const retained = JSON.parse(new TextDecoder().decode(stdout));
  assert(retained.length > 0);
  for (const { flood, during, after } of retained) {
    assert(during < 4e6 && after < 1e6, `${JSON.stringify(flood)}: ${during}, then ${after} bytes`);
  }
});
