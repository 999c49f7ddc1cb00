import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { openOracle, trimmed } from "./oracle.ts";
import { open } from "./shape.ts";

const ENTER = "\x1b[?1049h";
const LEAVE = "\x1b[?1049l";
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index + 1));

/** The lines of a command that prints this and ends. */
function ended(input, options) {
  const { shaper, lines, write } = open(options);
  write(input);
  shaper.leaveAlternateScreen();
  shaper.flush();
  return lines;
}

const CASES = [
  ["a screen that is never left follows the text before it", `a${ENTER}b\r\nc`, ["a", "b", "c"]],
  ["a screen that is left leaves nothing", `a${ENTER}${"x\r\n".repeat(999)}${LEAVE}b`, ["ab"]],
  ["a later program doesn't wipe it", `${ENTER}died\n${ENTER}vim${LEAVE}b`, ["died", "b"]],
  ["a reset doesn't wipe it", `${ENTER}died\n\x1bcb`, ["died", "b"]],
  ["entering in two ways at once is one entry", `a\x1b[?47;1049hvim${LEAVE}b`, ["ab"]],
  [
    "a display drawn in place leaves its last state",
    ENTER + numbers(99).map((n) => `\x1b[Htop ${n}\r\nrow ${n}\x1b[9;1Hend`).join(""),
    ["top 99", "row 99", "end"],
  ],
  [
    "a display that clears for each frame leaves its last",
    ENTER + numbers(99).map((n) => `\x1b[H\x1b[2Jtop ${n}`).join(""),
    ["top 99"],
  ],
  [
    "`clear` between outputs loses none",
    ENTER + numbers(99).join("\n\x1b[H\x1b[J\x1b[3J"),
    numbers(99),
  ],
  [
    "lines are kept in a scroll region, and under one",
    `${ENTER}\x1b[1;3r${numbers(9).join("\n")}\x1b[24;1H${numbers(99).join("\n")}`,
    [...numbers(9), ...numbers(99)],
  ],
  [
    "lines printed over a drawing come after it",
    `${ENTER}\x1b[Hfirst row\r\nsecond row\x1b[1;3Hno\x1b[K\r\nway\r\n`,
    ["first row", "second row", "no", "way"],
  ],
  ["a line of many rows stays one", ENTER + "x".repeat(9999), ["x".repeat(9999)]],
];

for (const [title, input, expected] of CASES) {
  Deno.test(title, () => assertEquals(ended(input), expected));
}

Deno.test("shrinking the alternate screen loses no row", () => {
  const { shaper, lines, write } = open();
  write(ENTER + numbers(20).join("\n"));
  shaper.resize(80, 5);
  shaper.leaveAlternateScreen();
  assertEquals(lines, numbers(20));
});

Deno.test("what is left on the alternate screen agrees with xterm", async () => {
  const size = { columns: 24, rows: 10 };
  const row = fc.integer({ min: 1, max: size.rows });
  const step = fc.oneof(
    fc.constantFrom("a", "bc", "def ", "é", "\r", "\b", "\x1bM", "\x1b[K", "\x1b[1K"),
    fc.tuple(row, row).map(([y, x]) => `\x1b[${y};${x}H`),
    fc.tuple(fc.nat(3), fc.constantFrom(..."ABCDEFGLMPTX@d"))
      .map(([count, final]) => `\x1b[${count || 1}${final}${"LM".includes(final) ? "\r" : ""}`),
  );
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: "max" }), (steps) => {
      const oracle = openOracle(size);
      const played = steps.filter((step) => oracle.cursor().x < 16 && (oracle.write(step), true));
      const withText = (lines) => trimmed(lines).filter(Boolean);
      assertEquals(withText(ended(ENTER + played.join(""), size)), withText(oracle.lines()));
    }),
    { seed: 7771, numRuns: 400 },
  );
});
