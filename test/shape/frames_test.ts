import { assertEquals } from "@std/assert";
import { open, shape } from "./shape.ts";

const ERASE = "\x1b[2J\x1b[3J\x1b[H";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const frame = (index, rows = 30) => times(rows, (row) => `frame ${index} row ${row}`);
const drawn = (frames, erase = ERASE, end = "\r\n") =>
  frames.map((lines) => erase + lines.join("\r\n") + end).join("");

Deno.test("a display taller than the pane leaves its first and last frames", () => {
  for (const end of ["\r\n", ""]) {
    assertEquals(shape(drawn(times(40, frame), ERASE, end)), [...frame(0), ...frame(39)]);
  }
});

Deno.test("so does one whose first frame comes with no erasure", () => {
  assertEquals(shape(drawn(times(40, frame)).slice(ERASE.length)), [...frame(0), ...frame(39)]);
});

Deno.test("a line that the next frame doesn't redraw is kept", () => {
  const frames = times(40, frame);
  frames[20].push("a warning");
  assertEquals(shape(drawn([...frames, ["done"]])), [
    ...frame(0),
    "a warning",
    ...frame(39),
    "done",
  ]);
});

for (
  const [kind, frames, erase] of [
    ["that fit in the pane", times(40, (index) => frame(index, 23))],
    ["that are few", times(6, frame)],
    ["of other words", times(20, (n) => times(30, () => "abcdefghijklmnopqrst"[n]))],
    ["between which `clear` ran", times(40, frame), "\x1b[H\x1b[2J\x1b[3J"],
    ["that leave the scrollback", times(40, frame), "\x1b[2J\x1b[H"],
  ]
) {
  Deno.test(`frames ${kind} are all kept`, () => {
    assertEquals(shape(drawn(frames, erase)), frames.flat());
  });
}

Deno.test("frames that stand long enough to be read all settle at once", () => {
  let time = 0;
  const { lines, write } = open({ now: () => time });
  for (let index = 0; index < 40; index++, time += 250) {
    write(drawn([frame(index)]));
    assertEquals(lines, times(index + 1, frame).flat());
  }
});

Deno.test("the latest frame is pending, and settles when output follows a pause", () => {
  let time = 0;
  const { shaper, lines, write } = open({ now: () => time });
  write(drawn(times(40, frame)));
  assertEquals([lines, shaper.pending], [frame(0), frame(39).join("\n")]);
  time += 250;
  write("after\r\n");
  assertEquals([lines, shaper.pending], [[...frame(0), ...frame(39), "after"], ""]);
});
