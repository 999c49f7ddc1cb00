import { assertEquals } from "@std/assert";
import { Shaper } from "../../lib/shape/shaper.ts";

Deno.test("flat mode loses no line, wherever in the stream it starts and stops", () => {
  const stream = new TextEncoder().encode("one\r\ntwo\r\nthree\r\n");
  for (let off = 0; off <= stream.length; off++) {
    for (let on = off; on <= stream.length; on++) {
      let text = "";
      const onLines = (bytes) => text += new TextDecoder().decode(bytes);
      const shaper = new Shaper({ columns: 80, rows: 24, maxLineBytes: 999, onLines, onMark() {} });
      const parts = [stream.subarray(0, off), stream.subarray(off, on), stream.subarray(on)];
      for (const [index, part] of parts.entries()) {
        shaper.flat = index !== 1;
        shaper.write(part);
        // Looking at the pending text must not change what comes of it.
        shaper.pending;
      }
      assertEquals(text.split("\n").filter(Boolean), ["one", "two", "three"], `${off} ${on}`);
    }
  }
});
