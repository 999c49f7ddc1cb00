import { assert, assertEquals, assertRejects } from "@std/assert";
import { compilePattern, PatternError } from "../../lib/pattern/pattern.ts";
import { Pacer } from "../../lib/system/time.ts";
import { blockOf, scanned } from "./oracle.ts";

const MIB = 1 << 20;
const refused = (source, words) => assertRejects(() => compilePattern(source), PatternError, words);

Deno.test("scan gives byte offsets, and stops when told to", async () => {
  const spans = [];
  const pattern = await compilePattern("x");
  pattern.scan(blockOf(["é", "错x", "x", "x"]), (start, end) => spans.push([start, end]) < 2);
  assertEquals(spans, [[3, 7], [8, 9]]);
});

Deno.test("no match spans two lines", async () => {
  for (const source of ["a\nb", "a\\sb", "(?s)a.b", "a[^x]b", "(?m)a$\\n^b"]) {
    assertEquals(scanned(await compilePattern(source), blockOf(["a", "b"])), [], source);
  }
});

Deno.test("a refusal names the fault", async () => {
  for (const source of ["a(?=b)", "a(?!b)", "(?<=a)b", "(?<!a)b>"]) {
    await refused(source, "RE2 has no look-around");
  }
  for (const source of ["(a)\\1", "(?P<a>x)(?P=a)", "(?<a>x)\\k<a>"]) {
    await refused(source, "RE2 has no back-references");
  }
  await refused("(a", "missing closing )");
  await refused("[z-a]", "invalid character class range: z-a");
});

Deno.test("a pattern may be 64 KiB of UTF-8, and no more", async () => {
  const longest = "x" + "a.".repeat(32 * 1024).slice(1);
  assert(await (await compilePattern(longest, { fixed: true })).test(longest));
  await refused(`${longest}a`, "64 KiB");
  await refused("错".repeat(22_000), "64 KiB");
});

Deno.test("patterns that make a backtracker hang finish on the longest line", async () => {
  const letters = "a".repeat(MIB - 1);
  for (
    const [source, miss, hit] of [
      ["(a+)+$", `${letters}b`, letters],
      ["a*a*a*b", letters, `${letters}b`],
      ["(a|aa)*\\d", letters, `${letters}1`],
      [".*x.*y", `y${"x".repeat(MIB - 1)}`, `${"x".repeat(MIB - 1)}y`],
      ["\\s+$", `${" ".repeat(MIB - 1)}x`, " ".repeat(MIB)],
      ["(a?){500}a{500}b", letters, `${letters}b`],
    ]
  ) {
    const pattern = await compilePattern(source);
    assert(scanned(pattern, blockOf([miss, hit])).join() === hit, source);
    assert(!await pattern.test(miss, { after: 9 }), source);
    assert(await pattern.test(hit, { after: hit.length - 1 }), source);
  }
});

Deno.test("the longest text that overlaps itself is found in the longest line", async () => {
  const text = `${"a".repeat(65_535)}b`;
  const [miss, hit] = ["a".repeat(MIB), `${"a".repeat(MIB - 1)}b`];
  for (const options of [{}, { fixed: true }, { ignoreCase: true }]) {
    const pattern = await compilePattern(text, options);
    assert(scanned(pattern, blockOf([miss, hit])).join() === hit);
  }
});

Deno.test("a slow search ends when its pacer's signal aborts", async () => {
  const pattern = await compilePattern(`${".".repeat(60_000)}$`);
  const line = "a".repeat(MIB);
  for (
    const search of [
      (pacer) => pattern.scan(blockOf([line]), () => {}, pacer),
      (pacer) => pattern.test(line, { pacer }),
    ]
  ) {
    await assertRejects(() => search(new Pacer(AbortSignal.timeout(1))), DOMException);
  }
});

Deno.test("searches that take turns on one pattern don't disturb each other", async () => {
  const pattern = await compilePattern("a.{900}b");
  const pacer = { isDue: true, pause: () => Promise.resolve() };
  const lines = [899, 900, 901, 902].map((count) => `${"a".repeat(count)}b`);
  const verdicts = await Promise.all(lines.map((line) => pattern.test(line, { pacer })));
  assertEquals(verdicts, [false, false, true, true]);
});

Deno.test("the deepest patterns that re2js allows compile and match", async () => {
  for (const [opening, closing] of [["(y|z", ")*"], ["(", ")"], ["(?:y|", ")?"]]) {
    const source = `^${opening.repeat(249)}a{0,1000}${closing.repeat(249)}b`;
    assertEquals(scanned(await compilePattern(source), blockOf(["b", "cb"])), ["b"]);
  }
});

Deno.test("patterns that would cost too much to compile are refused", async () => {
  await refused("a{1000}".repeat(1000), "too large");
  await refused("\\pL".repeat(20_000), "Unicode classes");
  await refused(`(?i)${"[B-\u{1e942}]".repeat(8000)}`, "wide ranges");
  await refused("(".repeat(30_000) + ")".repeat(30_000), "nests too deeply");
});
