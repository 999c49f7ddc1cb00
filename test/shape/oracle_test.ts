import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { openOracle, trimmed } from "./oracle.ts";
import { shape } from "./shape.ts";

const RUNS = { seed: 7771, numRuns: 400 };
const SIZE = { columns: 24, rows: 40 };

const csi = (finals, max) =>
  fc.tuple(fc.integer({ min: 0, max }), fc.constantFrom(...finals))
    .map(([count, final]) => `\x1b[${count || ""}${final}`);
const text = fc.constantFrom("a", "bc", "def ", "0123456", "é", "e\u0301", "日", "本語", "한", "─");
const invisible = fc.constantFrom(
  "\x1b[1;31m",
  "\x1b[38:2::1:2:3m",
  "\x1b(B\x1b[m",
  "\x1b]0;title\x07",
  "\x1b]8;;file:///a\x1b\\",
  "\x1bP+x\x1b\\",
  "\x1b_apc\x1b\\",
  "\x1b[?25l",
  "\x00",
  "\x07",
);
const rowEdit = fc.oneof(fc.constantFrom("\r", "\b"), csi("CDGXP@", 6), csi("K", 2));
const operations = (...kinds) => fc.array(fc.oneof(...kinds), { maxLength: 80, size: "max" });

/** Plays the operations that `allowed` lets through on the oracle, and compares the shaper. */
function compare(steps, allowed) {
  const oracle = openOracle(SIZE);
  let input = "";
  for (const step of steps) {
    if (!allowed(step, oracle.cursor())) continue;
    oracle.write(step);
    input += step;
  }
  assertEquals(trimmed(shape(input, SIZE)), oracle.lines(), JSON.stringify(input));
}

const staysInRow = (step, { x }) => x < SIZE.columns - 8 || step[0] === "\r";

Deno.test("edits within a row agree with xterm", async () => {
  const steps = operations(text, text, invisible, rowEdit, rowEdit, fc.constant("\r\n"));
  await fc.assert(fc.property(steps, (steps) => compare(steps, staysInRow)), RUNS);
});

Deno.test("wrapping, with carriage returns and erasures, agrees with xterm", async () => {
  const fill = fc.integer({ min: 20, max: 50 }).map((length) => "x".repeat(length));
  const edit = fc.constantFrom("\r", "\r", "\x1b[K", "\r\x1b[K", "\x1b[5Gy", " \r", "\r\n");
  const steps = operations(text, fill, invisible, edit);
  await fc.assert(fc.property(steps, (steps) => compare(steps, () => true)), RUNS);
});

Deno.test("moves between the rows of a redrawn display agree with xterm", async () => {
  const height = 8;
  // With a newline on every row, blank rows are lines; the cursor-up then makes them all live.
  const display = `\x1b[${height}A${"\r\n".repeat(height)}\x1b[${height}A`;
  const move = fc.oneof(csi("ABEF", 3), fc.constantFrom("\r\n", "\x1bM"));
  const steps = operations(text, text, rowEdit, move);
  await fc.assert(
    fc.property(steps, (steps) => {
      let newlines = 0;
      compare([display, ...steps], (step, cursor) => {
        if (step === display) return true;
        if (step === "\r\n" && ++newlines >= SIZE.rows / 2) return false;
        if (step === "\r\n" || /[BE]$/.test(step)) return cursor.y <= height - 3;
        return /[AFM]$/.test(step) ? cursor.y >= 3 : staysInRow(step, cursor);
      });
    }),
    RUNS,
  );
});
