import { assert, assertEquals, assertMatch } from "@std/assert";
import * as fc from "fast-check";
import { parseKeys } from "../../../lib/fronts/cli/dashboard/keys.ts";
import { widthOf } from "../../../lib/shape/width.ts";
import { formatAge, render } from "../../../lib/fronts/cli/dashboard/render.ts";

const card = (name, more) => ({
  ...{ name, depth: 0, status: "idle", command: "", since: 0, notes: [], tail: () => [] },
  ...more,
});
const scene = (cards, more) => ({
  ...{ cards, selected: 0, top: 0, size: { columns: 80, rows: 24 }, now: 0, styled: false },
  ...more,
});

Deno.test("any text in any window stays text, fits, and leaves the selection in view", () => {
  const hostile = [
    "\x1b[31m",
    "\x1b]0;",
    "\x9b",
    "\r",
    "\n",
    "\t",
    "\u202e",
    "漢",
    "🙂",
    "\u0301",
    "x ",
  ];
  const text = fc.array(fc.constantFrom(...hostile), { maxLength: 40 }).map((all) => all.join(""));
  const anyCard = fc.record({
    depth: fc.nat(3),
    status: fc.constantFrom("idle", "running", "awaiting-input", "dead"),
    command: text,
    notes: fc.array(text, { maxLength: 2 }),
    tail: fc.array(text, { maxLength: 4 }).map((lines) => () => lines),
  });
  const size = fc.record({
    columns: fc.integer({ min: 1, max: 120 }),
    rows: fc.integer({ min: 1, max: 50 }),
  });
  const cards = fc.array(anyCard, { minLength: 1, maxLength: 30 });
  return fc.assert(
    fc.property(cards, size, fc.nat(), fc.nat(40), text, (all, size, pick, top, message) => {
      const named = all.map((one, index) => card(`t${index}`, one));
      const plain = scene(named, { size, selected: pick % all.length, top, message });
      const { rows } = render(plain);
      assertEquals(rows.length, size.rows);
      for (const row of rows) {
        assert(widthOf(row) <= size.columns && !/[\p{Cc}\u202e]/u.test(row), row);
      }
      assertEquals(rows.filter((row) => row.startsWith(">")).length, 1);
      const styled = render({ ...plain, styled: true }).rows;
      // deno-lint-ignore no-control-regex
      assertEquals(styled.map((row) => row.replace(/\x1b\[[\d;]+m/g, "")), rows);
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("a long list scrolls only as far as it must, and names who waits out of view", () => {
  const cards = Array.from({ length: 100 }, (_, index) => card(`t${index}`));
  cards[99].status = "awaiting-input";
  const down = render(scene(cards, { selected: 50 }));
  assertMatch(down.rows.join("\n"), /waiting: t99[^]*> ● t50 .*\n+ 51\/100/);
  assertEquals(render(scene(cards, { selected: 49, top: down.top })).top, down.top);
  assertEquals(render(scene(cards, { selected: 3, top: down.top })).top, 3);
});

Deno.test("ages are in whole units", () => {
  assertEquals([-5, 59_999, 60_000, 7_300_000, 9e7].map(formatAge), [
    "0s",
    "59s",
    "1m",
    "2h",
    "1d",
  ]);
});

Deno.test("keys are understood in either cursor mode, and when split between reads", () => {
  assertEquals(parseKeys("j\x1b[A\x1bOB\x1b[1;5C\r"), {
    actions: ["down", "up", "down", "attach"],
    rest: "",
  });
  assertEquals(parseKeys("k\x1b["), { actions: ["up"], rest: "\x1b[" });
  assertEquals(parseKeys("\x1bq").actions, ["quit"]);
});
