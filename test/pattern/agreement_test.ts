import { assert, assertEquals, assertRejects } from "@std/assert";
import { escape } from "@std/regexp/escape";
import * as fc from "fast-check";
import { parseCommon } from "../../lib/pattern/parse_common.ts";
import { compilePattern, PatternError } from "../../lib/pattern/pattern.ts";
import { blockOf, reference, scanned } from "./oracle.ts";

const SEED = Number(Deno.env.get("PATTERN_SEED") ?? 7);
const runs = (numRuns) => ({ seed: SEED, numRuns });
const words = (text) => text.trim().split(/\s+/);
const joined = (part, maxLength, separator = "") =>
  fc.array(part, { maxLength, size: "max" }).map((parts) => parts.join(separator));

const LETTERS = [..."aaabbAB ksKS\u212aſ01_-.éÉσςΣ错误😀\t\r\v\ufeff\u2028"];
const COMMON = words(String.raw`a a b b ab A k s S 0 1 _ - \. \- é 错 误 😀 . ^ $ \b \B \d \D \s \S
  \w \W [ab] [^a] [a-k] [^\W0] [\d_-] [a-é] [^错] [R-b] ] } \x61 \x2e \xe9 [\x41-\x5d] [^\x2d\x5e]`);
const RARE = words(String.raw`\pL \PL \p{Greek} \p{Han} \p{Lu} [[:alpha:]] [[:^digit:]] \x{212a} ſ σ
  \A \z \n \t \x61 \141 \Qa.\E (?i) (?-i) (?s) (?m) (?U) [^\x00-\x{10ffff}] [\s\S] []a] {`);
const REPEATS = words("* + ? *? +? {2} {0} {1,} {2,} {0,1} {0,2} {1,3}");

function patterns(atoms, openings) {
  return fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2, depthIdentifier: "group" },
      { weight: 5, arbitrary: fc.constantFrom(...atoms) },
      {
        weight: 1,
        arbitrary: fc.tuple(fc.constantFrom(...openings), tie("choice"))
          .map(([opening, body]) => `${opening}${body})`),
      },
    ),
    piece: fc.tuple(tie("atom"), fc.constantFrom(...REPEATS, ...Array(30).fill("")))
      .map((parts) => parts.join("")),
    choice: fc.array(joined(tie("piece"), 5), { minLength: 1, maxLength: 2 })
      .map((branches) => branches.join("|")),
  })).choice;
}

const common = patterns(COMMON, ["(", "(?:"]);
const any = patterns([...COMMON, ...RARE], ["(", "(?:", "(?i:", "(?-i:"]);
const line = fc.oneof(
  joined(fc.constantFrom(...LETTERS), 8),
  joined(fc.constantFrom(..."ab"), 8),
  joined(fc.constantFrom(...LETTERS), 40),
  fc.tuple(fc.constantFrom(..."a 错😀"), fc.nat(60), joined(fc.constantFrom(...LETTERS), 8))
    .map(([filler, count, tail]) => filler.repeat(count) + tail),
);
const text = fc.record({
  lines: fc.array(line, { maxLength: 25, size: "max" }),
  offset: fc.nat(3),
});

async function assertAgrees(source, options, { lines, offset }) {
  const expected = reference(source, options);
  if (!expected) {
    return void await assertRejects(() => compilePattern(source, options), PatternError);
  }
  const pattern = await compilePattern(source, options);
  const matching = lines.filter((line) => expected.test(line));
  const verdicts = await Promise.all(lines.map((line) => pattern.test(line)));
  assertEquals(lines.filter((_, index) => verdicts[index]), matching);
  assertEquals(scanned(pattern, blockOf(lines, offset)), matching);
  // Alone in its block, a line is never reached without the filter's consent.
  assertEquals(lines.flatMap((line) => scanned(pattern, blockOf([line], offset))), matching);
}

function agreesOn(sources, numRuns, fixed = false) {
  const check = (source, ignoreCase, text) => assertAgrees(source, { fixed, ignoreCase }, text);
  return fc.assert(fc.asyncProperty(sources, fc.boolean(), text, check), runs(numRuns));
}

Deno.test("everyday patterns match the lines that re2js matches", () => agreesOn(common, 700));

Deno.test("flags, Unicode classes and escapes match as in re2js", () => agreesOn(any, 700));

Deno.test("anchors may be doubled, repeated and grouped", async () => {
  const pieces = words(String.raw`^ $ a \b ^+ $* (^|a) (a$|b)`);
  const text = { lines: ["", "a", "aa", "ba", "ab", " a "], offset: 0 };
  for (const first of pieces) {
    for (const second of pieces) {
      for (const third of pieces) await assertAgrees(first + second + third, {}, text);
    }
  }
});

Deno.test("a jumble of syntax is refused exactly when re2js refuses it", () => {
  const scraps = words(String.raw`( ) (?: (?i) (? [ [^ ] - { } {1} {2,1} {01} {1001} , * + ? | \ \d
    \b \1 \- \x \x2a \pL a b z 1 ^ $ . [: :] é`);
  return agreesOn(joined(fc.constantFrom(...scraps), 6), 2000);
});

Deno.test("a fixed text matches only itself, whatever syntax it holds", async () => {
  const literal = joined(fc.constantFrom(..."\\^$.*+?()[]{}|-1aAkſéE"), 6);
  await fc.assert(
    fc.asyncProperty(literal, fc.boolean(), line, (source, ignoreCase, other) => {
      const lines = [other, source, other + source.toUpperCase(), source.slice(1)];
      return assertAgrees(source, { fixed: true, ignoreCase }, { lines, offset: 0 });
    }),
    runs(300),
  );
});

Deno.test("each of many long alternatives is found among other text", async () => {
  const word = fc.array(fc.constantFrom(..."abcdks错é"), {
    minLength: 1,
    maxLength: 45,
    size: "max",
  })
    .map((letters) => letters.join(""));
  const list = fc.array(word, { minLength: 1, maxLength: 12, size: "max" });
  await fc.assert(
    fc.asyncProperty(list, fc.boolean(), fc.nat(3), (list, ignoreCase, offset) => {
      const lines = list.flatMap((word) => [
        "-".repeat(40),
        `--${word}`,
        word.slice(1),
        word.replace("k", "\u212a").replace("s", "ſ"),
      ]);
      return assertAgrees(list.join("|"), { ignoreCase }, { lines, offset });
    }),
    runs(150),
  );
});

Deno.test("a text that overlaps itself is found wherever it is", async () => {
  const letters = (most) => joined(fc.constantFrom(..."aaabAkK\u212a"), most);
  const lines = fc.array(letters(30), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(letters(7), fc.boolean(), lines, (source, ignoreCase, lines) => {
      const near = lines.map((line) => source.slice(0, line.length % 7) + source + line);
      return assertAgrees(source, { ignoreCase }, { lines: [...lines, ...near], offset: 0 });
    }),
    runs(200),
  );
});

Deno.test("with `after`, a match counts only if it ends beyond that index", async () => {
  await fc.assert(
    fc.asyncProperty(any, joined(fc.constantFrom(...LETTERS), 8), async (source, line) => {
      fc.pre(reference(source) !== undefined);
      const pattern = await compilePattern(source);
      for (let after = 0; after <= line.length + 1; after++) {
        // Such a match leaves at most the characters that follow the one at `after`.
        const left = [...line].length - [...line.slice(0, after + 1)].length;
        const expected = after < line.length &&
          reference(`(?:${source})(?s:.{0,${left}})\\z`).test(line);
        assertEquals(await pattern.test(line, { after }), expected, `after ${after}`);
      }
    }),
    runs(300),
  );
});

Deno.test("matches stay right while the automaton's cache overflows", async () => {
  let state = SEED;
  const coin = () => (state = state * 48271 % 0x7fffffff) & 64 ? "a" : "b";
  const noise = Array.from({ length: 300_000 }, coin).join("");
  const lines = noise.match(/.{100}/g).map((line) => `${line}c`);
  await assertAgrees("a[ab]{24}c", {}, { lines, offset: 0 });
});

Deno.test("a pattern that tells thousands of characters apart finds each word", async () => {
  const han = (index) => String.fromCodePoint(0x4e00 + index);
  const list = Array.from({ length: 1500 }, (_, index) => han(2 * index) + han(2 * index + 1));
  const lines = Array.from({ length: 3000 }, (_, index) => han(index) + han(index + 1));
  assertEquals(scanned(await compilePattern(list.join("|")), blockOf(lines)), list);
});

Deno.test("everyday patterns are parsed without re2js", () => {
  const everyday = String.raw`error|FAIL (?i)warn(ing)?: \d{3}-\d{4} ^\s*at \bfoo\b 错误 ^$ .*x.*y
    [A-Z][a-z]+Exception https?://[^/]+/ \[(?:ok|done)\]`;
  for (const source of words(everyday)) assert(parseCommon(source, false), source);
});

Deno.test("a fixed text is parsed without re2js, whatever ASCII it holds", () => {
  const printable = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));
  assert(parseCommon(escape(`a${printable}`), true));
});
