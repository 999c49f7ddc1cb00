import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { jsonText } from "../../../lib/fronts/cli/json_text.ts";
import { decode, encode } from "../../../lib/system/text.ts";

Deno.test("any bytes are spelled as JSON.stringify spells their text", async () => {
  const tricky = fc.constantFrom(...'"\\\n\t\0\x1f !#[]\x7fé请😀').map(encode);
  const parts = fc.array(fc.oneof(tricky, fc.uint8Array({ maxLength: 9 })), { maxLength: 30 });
  await fc.assert(
    fc.property(parts, fc.nat(3), (parts, skipped) => {
      const bytes = Uint8Array.from(parts.flatMap((part) => [...part])).subarray(skipped);
      assertEquals(jsonText(bytes), encode(JSON.stringify(decode(bytes)).slice(1, -1)));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
