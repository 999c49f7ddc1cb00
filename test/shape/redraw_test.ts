import { assert, assertEquals } from "@std/assert";
import { open, shape } from "./shape.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const frame = (index) => ["a", "b", "c"].map((name) => `${name}${index}`);
const printed = (lines) => lines.map((line) => `${line}\r\n`).join("");

Deno.test("999 frames of a bar leave the last", () => {
  assertEquals(shape(times(999, (index) => `\r${index + 1}/999`).join("") + "\n"), ["999/999"]);
});

for (
  const [way, start, back] of [
    ["cursor-up", "", "\x1b[3A"],
    ["previous-line and erasure", "", "\x1b[3F\x1b[J"],
    ["a row at a time", "", "\x1b[2K\x1b[1A".repeat(3) + "\x1b[2K\x1b[G"],
    ["reverse index", "", "\x1bM".repeat(3)],
    ["restoring the cursor", "\x1b7", "\x1b8"],
    ["deleting rows", "", "\x1b[3A\x1b[3M"],
  ]
) {
  Deno.test(`a display redrawn by ${way} leaves its first and last frames`, () => {
    const frames = times(200, (index) => printed(frame(index))).join(back);
    assertEquals(shape(`before\r\n${start}${frames}after\r\n`), [
      "before",
      ...frame(0),
      ...frame(199),
      "after",
    ]);
  });
}

Deno.test("lines logged above a display are all kept", () => {
  const input = times(200, (index) => printed([`log ${index}`, ...frame(index)]));
  const logs = times(200, (index) => `log ${index}`);
  assertEquals(shape(input.join("\x1b[3A\x1b[J")), [
    logs[0],
    ...frame(0),
    ...logs.slice(1),
    ...frame(199),
  ]);
});

Deno.test("a growing display leaves few stale lines", () => {
  const rowsOf = (index) => times(index + 1, (row) => `row ${row} of frame ${index}`);
  const input = times(20, (index) => (index ? `\x1b[${index}A` : "") + printed(rowsOf(index)));
  const lines = shape(input.join(""));
  assertEquals(lines.slice(-20), rowsOf(19));
  assert(lines.length <= 26, lines.join("\n"));
});

Deno.test("a display with wrapped rows is redrawn in place", () => {
  const input = times(9, (index) => `${index}123456789ab\r\nend\r\n`).join("\x1b[3A");
  assertEquals(shape(input, { columns: 10 }), ["0123456789ab", "end", "8123456789ab", "end"]);
});

Deno.test("updating one row of a display adds no blank lines", () => {
  const updates = times(9, (index) => `\x1b[3A\x1b[2K\ra${index}\r\x1b[3B`).join("");
  assertEquals(shape(printed(frame(0)) + updates + "done\r\n"), [...frame(0), "a8", "done"]);
});

Deno.test("a display is pending until a screenful has passed without a cursor-up", () => {
  const { shaper, lines, write } = open({ rows: 10 });
  write(`${printed(frame(0))}\x1b[3A${printed(frame(1))}`);
  assertEquals([lines, shaper.pending], [frame(0), "a1\nb1\nc1"]);
  write(printed(times(7, String)));
  assertEquals([lines.at(-1), shaper.pending], ["6", ""]);
});

Deno.test("an erased display leaves no empty lines", () => {
  const erase = "\x1b[1A\x1b[2K".repeat(3);
  assertEquals(shape(printed(frame(0)) + erase + printed(frame(1)) + erase), frame(0));
});

Deno.test("clearing the screen loses no text and glues none", () => {
  for (const clear of ["\x1b[H\x1b[2J\x1b[3J", "\x1b[H\x1b[J", "\x1b[2J\x1b[1;1H", "\x1bc"]) {
    const input = ["one\r\ntwo", "three", "x\r\n\x1b[Afour\r\n", "five\r\n"].join(clear);
    assertEquals(shape(input), ["one", "two", "three", "x", "four", "five"]);
  }
});

Deno.test("frames drawn from the home position are all kept", () => {
  const input = times(3, (index) => `\x1b[H${frame(index).join("\x1b[K\r\n")}\x1b[J`).join("");
  assertEquals(shape(input), times(3, frame).flat());
});

Deno.test("rows addressed absolutely are separate lines, updated in place", () => {
  const input = times(50, (index) => `\x1b[5;1Ha${index}\x1b[2;3Hb${index}`).join("");
  assertEquals(shape(`text${input}`), ["text", "  b49", "a49"]);
});

Deno.test("a status line outside a scroll region, as apt draws, disturbs no line", () => {
  const region = (rows) => `\n\x1b7\x1b[0;${rows}r\x1b8\x1b[1A`;
  const status = "\x1b7\x1b[24;0f\x1b[42mProgress: [ 10%]\x1b[49m [##..]\x1b8";
  const body = times(60, (index) => `${status}Unpacking ${status}${index}\r\n`).join("");
  assertEquals(shape(`${region(23)}${body}${region(24)}\x1b[J`).filter(Boolean), [
    ...times(60, (index) => `Unpacking ${index}`),
  ]);
});

Deno.test("text drawn after a save that is never restored is kept", () => {
  assertEquals(shape("one\x1b7\x1b[9;1Htwo\r\nthree"), ["one", "two", "three"]);
  assertEquals(shape("one\x1b7\x1b[9;1Htwo\x1b7\x1b8"), ["one", "two"]);
});
