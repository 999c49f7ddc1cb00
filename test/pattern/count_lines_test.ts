import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { countLines } from "../../lib/pattern/count_lines.ts";

Deno.test("newlines are counted in any span, at any alignment", async () => {
  const byte = fc.constantFrom(0x0a, 0x0a, 0x00, 0x09, 0x0b, 0x8a, 0xff);
  const bytes = fc.array(byte, { maxLength: 3000, size: "max" });
  await fc.assert(
    fc.property(bytes, fc.nat(7), fc.nat(40), fc.nat(40), (bytes, offset, start, cut) => {
      const view = Uint8Array.from(bytes).subarray(offset);
      const end = Math.max(0, view.length - cut);
      const expected = view.subarray(start, end).filter((byte) => byte === 0x0a).length;
      assertEquals(countLines(view, start, end), expected);
    }),
    { seed: 7, numRuns: 300 },
  );
});

Deno.test("a block of only newlines, or of none, overflows no counter", () => {
  assertEquals(countLines(new Uint8Array(70_000).fill(0x0a), 1, 70_000), 69_999);
  assertEquals(countLines(new Uint8Array(70_000), 1, 70_000), 0);
});
