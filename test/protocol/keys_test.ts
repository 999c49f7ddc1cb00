import { assertEquals, assertThrows } from "@std/assert";
import { keyBytes } from "../../lib/protocol/keys.ts";
import { echoedText, strokesFor } from "../../lib/recorder/delivery/strokes.ts";

const SCREEN = { columns: 300, rows: 20 };

function typed(input, modes = {}) {
  return strokesFor(input, { ...SCREEN, ...modes }).map(({ bytes }) =>
    String.fromCharCode(...bytes)
  );
}

Deno.test("keys go by tmux's names in any case, and by common spellings", () => {
  for (
    const [bytes, ...names] of [
      ["\r", "Enter", "ENTER", "return", "C-m", "KPEnter", "C-Enter"],
      ["\x03", "C-c", "c-C", "ctrl+c", "Ctrl-C", "^c"],
      ["\x00", "C-Space", "C-@", "C-2"],
      ["\x1c", "C-\\", "C-4"],
      ["\x1b", "Escape", "esc", "C-["],
      ["\x1b[Z", "BTab", "shift+tab", "S-Tab"],
      ["\x1b[A", "Up", "ArrowUp"],
      ["\x1b[1;5D", "C-Left"],
      ["\x1b[1;4H", "M-S-Home"],
      ["\x1b[6~", "NPage", "PgDn", "page_down"],
      ["\x1b[3~", "DC", "Delete"],
      ["\x1bOP", "F1"],
      ["\x1b[15~", "f5"],
      ["\x1b[24;2~", "S-F12"],
      ["\x1bx", "M-x", "alt+x"],
      ["\x1b-", "M--"],
      ["\x7f", "BSpace", "Backspace"],
      ["G", "G", "S-g"],
      [" ", " ", "Space"],
      ["7", "7", "KP7"],
      ["^", "^"],
      ["😀", "😀"],
    ]
  ) {
    for (const name of names) assertEquals(keyBytes(name), bytes, name);
  }
});

Deno.test("only plain arrows change in application-cursor mode", () => {
  assertEquals(["Up", "C-Up", "Home"].map((key) => keyBytes(key, true)), [
    "\x1bOA",
    "\x1b[1;5A",
    "\x1b[1~",
  ]);
});

Deno.test("anything else is refused as a key", () => {
  for (const key of ["", "hello", "C-", "F13", "C-é", "constructor", "C-c C-c"]) {
    assertThrows(() => keyBytes(key), Error, "unknown key");
  }
});

Deno.test("a line and its Enter are one write, and a paste's Enter is not", () => {
  assertEquals(typed({ text: "a", enter: true }), ["a\r"]);
  assertEquals(typed({ text: "a", enter: true, paste: true }), ["a", "\r"]);
});

Deno.test("pasted text cannot end its own bracket", () => {
  assertEquals(typed({ text: "a\x1b\x1b[201~b", paste: true }, { bracketedPaste: true }), [
    "\x1b[200~a[201~b\x1b[201~",
  ]);
});

Deno.test("the old mouse protocol is spoken as far as it reaches", () => {
  assertEquals(typed({ click: [1, 2] }, { mouse: true }), ['\x1b[M !"', '\x1b[M#!"']);
  assertThrows(() => typed({ click: [224, 1] }, { mouse: true }), Error, "223");
  assertThrows(() => typed({ click: [1, 21] }, { mouse: true }), Error, "outside");
});

Deno.test("printable keys are echoed like text", () => {
  assertEquals(echoedText({ text: "a", keys: ["b", "Up", "Space", "C-c", "Enter"] }), "ab \r");
});
