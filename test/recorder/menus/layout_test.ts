import { assertEquals } from "@std/assert";
import { readScreen } from "../../../lib/recorder/menus/layout/read_screen.ts";
import { parseRow } from "../../../lib/recorder/menus/layout/rows.ts";
import { listedOptions, numberedOptions } from "../../../lib/recorder/menus/typed_options.ts";
import { wording } from "../../../lib/recorder/questions/wording.ts";
import { parseCapture } from "../../../lib/tmux/capture.ts";

/** The question, and then the options with a star on the selected one. `{1m` stands for an SGR. */
function read(text, more = {}) {
  const rows = parseCapture(text.replaceAll("{", "\x1b["), { columns: 120, rows: 50 }).map(
    parseRow,
  );
  const { text: question, menu } = readScreen({ rows, isFull: false, ...more });
  return menu &&
    [question, ...menu.labels.map((label, at) => at === menu.selected ? `*${label}` : label)];
}

Deno.test("a menu is known by a pointer, a background or an emphasis", () => {
  const screens = [
    "Which?\n  one\n→ two\n\n{2m←↓↑→ navigate • enter submit",
    "  Which?\n  one\n> two\n  ↑/k up • ↓/j down • q quit",
    "Which?\n\n  1. one\n     {2mits description{0m\n❯ 2. two\n     {2mand another{0m\n\n  Enter to confirm",
    "? Which? [Use arrows to move, type to filter]\n  one\n  ──────\n> two",
    "Which?\n{2m  one{0m\n{36m› two{0m",
    "Which?\n  1. one\n{32m● 2. two{0m",
    "Which?\n\n{48;5;235m  one  {0m  {48;5;212m  two  {0m\n\n{2m←→ toggle • enter submit",
    "╭────────╮\n│ Which? │\n│  one   │\n│  {7mtwo{0m   │\n╰────────╯",
    "Which?\none\n{36mtwo{0m",
    "Which?\n one\n{7m two {0m",
    "? Which?\n = Numbers =\n ◯ one\n❯◯ two",
    "? Which? › one / {4mtwo{0m",
    "{36m❯{0m Which?\n{2m○ one{0m\n{32m●{0m two",
    "Which?\n( ) one\n(x) two",
  ];
  for (const screen of screens) assertEquals(read(screen), ["Which?", "one", "*two"], screen);
});

Deno.test("a finder's counter is no option, whatever figures follow it", () => {
  const more = { isFull: true, cursor: { column: 2, row: 3 } };
  assertEquals(read("  one\n> two\n  2/2       0/0\n>", more), [">", "one", "*two"]);
});

Deno.test("text that only looks like a menu has no options", () => {
  const inText = { isFull: true, cursor: { column: 0, row: 0 } };
  const screens = [
    ["> quoted\n  more\n~\n{7mmail.txt{0m", inText],
    ["one\ntwo\n{7mnotes.txt [+]{0m", inText],
    ["{7m  PID USER   CPU  MEM  COMMAND{0m\n  123 root   0.0  0.1  init\n  124 root   0.0  0.1  sh"],
    ["Which?\n❯ one\n  two\nName: ", { cursor: { column: 6, row: 3 } }],
    ["Which?\n❯ one\n  two\nName\n{7m {0m"],
    ["* one\n* two\n* three"],
    ["{32mok{0m\nfailed\nskipped"],
    ["? Which? › No / Yes"],
  ];
  for (const [screen, more] of screens) assertEquals(read(screen, more), undefined, screen);
});

Deno.test("a line's options are the words that it lists, each with what to type", () => {
  const lines = {
    "Continue? [Y/n] ": "*yes=y no=n",
    "Proceed ([y]/n)? ": "*yes=y no=n",
    "Colour (red, dark green) [red]: ": "*red=red dark green=dark green",
    "Colour [Red/Green] (Green): ": "Red=Red *Green=Green",
    "Pick a colour (red, green): ": "red=red green=green",
    "Quit anyway? (y or n) ": "yes=y no=n",
    "Fortfahren? [J/n] ": "*j=j n=n",
    "Are you sure (yes/no/[fingerprint])? ": "yes=yes no=no",
    "Continue? [yes/No]: ": "yes=yes *no=no",
    "(1/2) Stage this hunk [y,n,q,a,d,e,?]? ": "yes=y no=n q=q a=a d=d e=e ?=?",
    "replace a? [y]es, [n]o, [A]ll, [N]one, [r]ename: ": "yes=y no=n All=A None=N rename=r",
    "*** rc (Y/I/N/O/D/Z) [default=N] ? ": "yes=Y I=I no=N O=O D=D Z=Z",
    "Which size? (s/medium/xl) ": "s=s medium=medium xl=xl",
    "Which file do you want to delete? ": undefined,
    "rm: remove regular file 'a'? ": "yes=y no=n",
    "Continue? [Y/n] ye": undefined,
    "Use it? No / Yes": undefined,
    "Date (dd/mm/yyyy): ": undefined,
    "Folder (src/app): ": undefined,
    "Which folder? (src/app) ": undefined,
    "Step (1/3): ": undefined,
    "How old are you? (1/3) ": undefined,
    ">>> max(a, b)": undefined,
    "In [1]: x[1, 2]": undefined,
  };
  for (const [line, expected] of Object.entries(lines)) {
    const { labels, answers, preset } = listedOptions(line, wording.isConfirm(line)) ?? {};
    const found = labels?.map((label, at) => `${at === preset ? "*" : ""}${label}=${answers[at]}`);
    assertEquals(found?.join(" "), expected, line);
  }
});

Deno.test("a numbered list is read in columns too, and ends where another does", () => {
  const of = (...lines) => numberedOptions(lines.toReversed());
  assertEquals(of("1) old", "2) older", "1) a b   3) d", "2) c", ""), {
    labels: ["a b", "c", "d"],
    answers: ["1", "2", "3"],
  });
  assertEquals(of("Kind:", "   (1) RSA", "  (14) Card")?.answers, ["1", "14"]);
  assertEquals(of("1. a", "2. b", "Done."), undefined);
});
