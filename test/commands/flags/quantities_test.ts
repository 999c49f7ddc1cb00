import { assertEquals, assertThrows } from "@std/assert";
import { parseDuration, parseSize } from "../../../lib/commands/flags/quantities.ts";

Deno.test("durations are Go's, with days, in any case", () => {
  const cases = { "500ms": 500, "1.5s": 1500, "1m30s": 90_000, "1H": 3_600_000, "2d": 172_800_000 };
  const loose = { "0": 0, ".5s": 500, " 1m 30s\r\n": 90_000, "5 min": 300_000, "1500us": 1.5 };
  for (const [text, ms] of Object.entries({ ...cases, ...loose })) {
    assertEquals(parseDuration(text), ms, text);
  }
  for (const text of ["", "5", "1.5", "-1s", "s", "1m30", "1,5s", "1e3s", "1 2s", "constructor"]) {
    assertThrows(() => parseDuration(text), Error, undefined, text);
  }
});

Deno.test("sizes count in multiples of 1024, however they are spelled", () => {
  const cases = {
    "0": 0,
    "100": 100,
    "64M": 64 << 20,
    "64mb": 64 << 20,
    "2GiB": 2 ** 31,
    "1.5 k": 1536,
  };
  for (const [text, bytes] of Object.entries(cases)) assertEquals(parseSize(text), bytes, text);
  for (const text of ["", "M", "-1", "1X", "1,000", "9".repeat(30)]) {
    assertThrows(() => parseSize(text));
  }
});
