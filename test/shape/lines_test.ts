import { assertEquals } from "@std/assert";
import { open, shape } from "./shape.ts";

const NARROW = { columns: 10, rows: 4 };
const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

const CASES = [
  ["a backspace lets text overwrite", "abc\b\bX\n", ["aXc"]],
  ["a carriage return and an erasure replace the line", "long\r\x1b[Khi\n", ["hi"]],
  ["CRLF, LF and CRCRLF each end one line", "a\r\nb\nc\r\r\n\n", ["a", "b", "c", ""]],
  ["a bar that was blanked out leaves no spaces", "50%\r     \ré\n   \rok \n", ["é", "ok "]],
  ["printed trailing spaces stay", "a  \nb  \rc\n", ["a  ", "c  "]],
  ["erased cells at the end go", "abcd\b\b\x1b[9X\n", ["ab"]],
  ["skipped cells are spaces", "a\x1b[3Cb\x1b[8Gc\x1b[5C\n", ["a   b  c"]],
  ["tabs stay tabs", "a\tb\t\na\tb\t\rc\n", ["a\tb\t", "c\tb\t"]],
  ["tabs count for columns", "a\tbc\x1b[10GX\n", ["a\tbX"]],
  ["a tab over text erases nothing", "0123456789\r\tX\n", ["01234567X9"]],
  ["text inside a tab turns it to spaces", "a\tb\rxy\n", ["xy      b"]],
  ["cells are inserted and deleted", "abcd\r\x1b[2@X\x1b[2P\n", ["Xbcd"]],
  ["insert mode shifts text", "ac\b\x1b[4hb\x1b[4l\n", ["abc"]],
  ["a character is repeated", "a-\x1b[3b\n", ["a----"]],
  ["the cursor is saved and restored", "n: \x1b71\x1b82\x1b[s3\x1b[u4\n", ["n: 24"]],
  ["half a wide character leaves a space", "日本\rx\n日本\bx\n", ["x 本", "日 x"]],
  ["an emoji takes two columns", "😀a\b\b\bxy\n", ["xya"]],
  ["a combining mark goes with its letter", "e\u0301a\u0308\bb\n", ["e\u0301b"]],
  ["a joined emoji survives an edit", "a👩‍👩‍👧❤️\rb\n", ["b👩‍👩‍👧❤️"]],
  ["a byte order mark is text", "\ufeffa\rb\n", ["\ufeffb"]],
  ["controls vanish", "a\0\x01\x07\x0b\x0c\x0e\x7f\u0085\u009bb\n", ["ab"]],
  [
    "invalid UTF-8 is replaced",
    latin1("a\xff\xe6\x97b\xed\xa0\x80\xc0\n"),
    ["a\ufffd\ufffdb\ufffd\ufffd\ufffd\ufffd"],
  ],
  ["colours leave no residue", "\x1b[1;38:5:9ma\x1b(B\x1b[m\x1b[>4;2m\x1b[2 q\n", ["a"]],
  ["links leave their text", "\x1b]8;;file:///x\x1b\\a\x1b]8;;\x07\n", ["a"]],
  ["titles leave no residue", "\x1b]0;é\x07\x1bkname\x1b\\a\n", ["a"]],
  ["other strings leave none", "\x1bPq\n#\x1b\\\x1b_G\x1b\\\x1b^p\x1b\\\x1bXs\x1b\\a\n", ["a"]],
  ["an inline image leaves none", `\x1b]1337;File=:${"A".repeat(500_000)}\x07a\n`, ["a"]],
  ["an unterminated title ends with its line", "a\x1b]0;b\nc\x1bkd\ne\n", ["a", "c", "e"]],
  ["an unterminated DCS gives its lines back", "a\x1bPb\nc\nd\x1b[me\n", ["a", "c", "de"]],
  ["an unterminated APC gives them back at the end", "a\x1b_b\nc\n", ["a", "c"]],
  ["an unfinished CSI ends with its line", "a\x1b[1;\nb\n", ["a", "b"]],
  ["huge parameters stop at the edge", "a\x1b[99999999999Cb\n", ["a        b"], NARROW],
  ["a huge repeat is one row long", "a\x1b[99999999999b\n", ["a".repeat(11)], NARROW],
  ["the alternate screen is left out", "a\x1b[?1049h\x1b[Hvim\r\n\x1b[?1049lb\n", ["ab"]],
  ["so are its older forms", "\x1b[?47hx\n\x1b[?47l\x1b[?1047hy\n\x1b[?1047la\n", ["a"]],
  ["a long line isn't wrapped", "x".repeat(95) + "\n", ["x".repeat(95)], NARROW],
  ["a bar as wide as the pane is overwritten", "0123456789\rabcdefghij\n", ["abcdefghij"], NARROW],
  [
    "a return reaches only the last row",
    "x".repeat(95) + "\rY\n",
    ["x".repeat(90) + "Yxxxx"],
    NARROW,
  ],
  ["tabs at the edge survive a return", "12345678\t\t\tab\rc\n", ["12345678\t\t\tac"], NARROW],
  ["a wide character wraps whole", "123456789日\rab\n", ["123456789ab"], NARROW],
  [
    "an erasure at the edge spares the last cell",
    "\rx\r0123456789\x1b[K\n",
    ["0123456789"],
    NARROW,
  ],
  ["readline's forced wrap leaves no space", "0123456789 \rab\n", ["0123456789ab"], NARROW],
  ["a backspace crosses a wrap", "0123456789a\b \b\b \b\x1b[J\n", ["012345678"], NARROW],
  ["zsh's marker vanishes at column 0", `%${" ".repeat(9)}\r \r\x1b[Ja\n`, ["a"], NARROW],
  [
    "zsh's marker spares a partial line",
    `ab%${" ".repeat(9)}\r \r\x1b[Jc\n`,
    ["ab%       ", "c"],
    NARROW,
  ],
  ["without autowrap a long bar is overwritten whole", "\x1b[?7l0123456789ab\rx\n", [
    "x123456789ab",
  ], NARROW],
];

for (const [title, input, expected, options] of CASES) {
  Deno.test(title, () => assertEquals(shape(input, options), expected));
}

Deno.test("a line settles at its newline, and is pending until then", () => {
  const { shaper, lines, write } = open();
  write("one\r\ntw");
  assertEquals([lines, shaper.pending, shaper.midLine], [["one"], "tw", true]);
  write("o\r");
  assertEquals([shaper.pending, shaper.midLine], ["two", false]);
  write("T");
  assertEquals([shaper.pending, shaper.midLine], ["Two", true]);
  write("\n");
  assertEquals([lines, shaper.pending, shaper.midLine], [["one", "Two"], "", false]);
});

Deno.test("characters split between writes stay intact", () => {
  const { lines, write } = open();
  for (const byte of new TextEncoder().encode("é日😀\n")) write(Uint8Array.of(byte));
  assertEquals(lines, ["é日😀"]);
});

Deno.test("a flood loses no line, even after an unterminated string", () => {
  const numbers = Array.from({ length: 100_000 }, (_, index) => String(index + 1));
  assertEquals(shape(`\x1bPoops\r\n${numbers.join("\r\n")}`).join(), ["", ...numbers].join());
});

Deno.test("a line past the limit continues on the next, in whole characters", () => {
  assertEquals(shape("12345678\n123456789\n", { maxLineBytes: 8 }), ["12345678", "12345678", "9"]);
  assertEquals(shape("a😀😀😀\rb\n", { maxLineBytes: 8 }).length, 2);
  assertEquals(shape("x\ra😀😀😀\n", { maxLineBytes: 8 }), ["a😀", "😀😀"]);
});

Deno.test("a split is reported, and a line that just fits is none", () => {
  const { shaper, lines, splits, write } = open({ maxLineBytes: 4 });
  write("1234\r\n123456789\n12345\r\x1b[K");
  shaper.flush();
  assertEquals([lines, splits], [["1234", "1234", "5678", "9", "1234", ""], [2, 3, 5]]);
});

Deno.test("one line of 50 MB is kept whole", () => {
  const lines = shape(new Uint8Array(50_000_000).fill(0x78));
  assertEquals(lines.map((line) => line.length), [...Array(47).fill(1 << 20), 716_928]);
});

Deno.test("a resize moves the edge", () => {
  const { shaper, lines, write } = open();
  shaper.resize(4, 4);
  write("abcdef\rX\n");
  assertEquals(lines, ["abcdXf"]);
});
