import { assertEquals } from "@std/assert";
import { Shaper } from "../../lib/shape/shaper.ts";
import { open, toBytes } from "./shape.ts";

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

Deno.test("flat mode counts the lines that had no newline, however its bytes are cut", () => {
  const stream = toBytes("one\r\n\r\ncut\rtwo\r\r\n   \r \r\r\nagain\rthree\r\n\r\n");
  for (let cut = 0; cut <= stream.length; cut++) {
    const { shaper, lines, write } = open();
    shaper.flat = true;
    write(stream.subarray(0, cut));
    write(stream.subarray(cut));
    assertEquals([lines, shaper.cutLines], [
      ["one", "", "cut", "two", "", "again", "three", ""],
      2,
    ]);
  }
});
