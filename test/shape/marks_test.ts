import { assertEquals } from "@std/assert";
import { open } from "./shape.ts";

const mark = (payload) => `\x1b]7771;${payload}\x07`;

Deno.test("a mark follows the lines before it, with either terminator", () => {
  const { marks, lines, write } = open();
  write(`a\nb${mark("é;\n1")}c\n\x1b]7771;2\x1b\\\x1b]133;D\x07\x1b]77710;x\x07`);
  assertEquals(marks, [{ payload: "é;\n1", after: 1 }, { payload: "2", after: 2 }]);
  assertEquals(lines, ["a", "bc"]);
});

Deno.test("a mark is cut to 16 KiB, and an unterminated one is no mark", () => {
  const { marks, write } = open();
  write(`\x1b]7771;torn${mark("x".repeat(20_000))}`);
  assertEquals(marks.map(({ payload }) => payload), ["x".repeat(16 * 1024)]);
});

Deno.test("a mark is seen after any unfinished sequence", () => {
  const starts = ["\x1b", "\x1b(", "\x1b[1;", "\x1b]x", "\x1b]x\x1b", "\x1bPa\nb", "\x1bk"];
  for (const start of [...starts, "\x1b[?1049h", Uint8Array.of(0xff, 0, 0xf0, 0x9f)]) {
    const { marks, write } = open();
    write(start);
    write(mark("end"));
    assertEquals(marks.map(({ payload }) => payload), ["end"]);
  }
});

Deno.test("the mark's callback can read, flush, discard and hide", () => {
  const seen = [];
  const { lines, write } = open({
    onMark(payload, shaper) {
      seen.push(shaper.pending);
      if (payload === "start") shaper.discardPending();
      else shaper.flush();
      shaper.hidden = payload === "end";
    },
  });
  write(`echo${mark("start")}out${mark("end")}$ \r\n$ ${mark("start")}next\n`);
  assertEquals([seen, lines], [["echo", "out", ""], ["out", "next"]]);
});

/** The lines from parts that are in turn hidden and visible. */
function alternate(...parts) {
  const { shaper, lines, write } = open({ columns: 20 });
  parts.forEach((part, index) => {
    shaper.hidden = index % 2 === 0;
    write(part);
  });
  return [...lines, shaper.pending];
}

Deno.test("hidden text takes up columns and appears nowhere", () => {
  assertEquals(alternate("user$ ", "ls\r\x1b[6Cpwd\r\n"), ["pwd", ""]);
  assertEquals(alternate("日\t$ ", "ls"), ["ls"]);
  assertEquals(alternate("$ \x1b[12Cright\r\x1b[2C", "ls\r\n"), ["ls", ""]);
  assertEquals(alternate("$ ", "\rjob done\r\n"), ["job done", ""]);
});

Deno.test("a hidden newline makes no line, and loses none", () => {
  assertEquals(alternate("\r\ntop\r\n$ "), [""]);
  assertEquals(alternate("", "text", "\r\n\r\n$ "), ["text", ""]);
  assertEquals(alternate("", "text", `%${" ".repeat(19)}\r \r\x1b[J$ `, "ls\n"), [
    "text",
    "ls",
    "",
  ]);
});

Deno.test("a hidden cursor-up doesn't hold lines back", () => {
  assertEquals(alternate("a\r\n$ \x1b[A\x1b[9Cb\x1b[B\x1b[3G", "one\ntwo\n"), ["one", "two", ""]);
});

Deno.test("modes are tracked, also on the alternate screen, until a reset", () => {
  const { shaper, write } = open();
  const on = () => Object.keys(shaper.modes).filter((name) => shaper.modes[name]).sort();
  write("\x1b[?1049h\x1b[?25l\x1b[?1;2004;1002;1006h");
  const input = ["applicationCursor", "bracketedPaste", "mouse", "sgrMouse"];
  assertEquals(on(), [...input, "alternateScreen", "cursorHidden"].sort());
  shaper.leaveAlternateScreen();
  assertEquals(on(), input);
  write("\x1b[?1049h\x1bc");
  assertEquals(on(), []);
});

Deno.test("queries are counted, and settings are not", () => {
  const { shaper, write } = open();
  write("\x1b[6n\x1b[c\x1b[>c\x1b[>q\x1b[?2026$p\x1b[18t\x1b]11;?\x07\x1b]4;1;?\x1b\\");
  write("\x1b[22t\x1b[2 q\x1b]11;red\x07\x1b]0;?\x07\x1b[!p");
  assertEquals(shaper.queries, 8);
});
