// The fixtures are raw output of real tools on an 80x24 pty, with the working folder renamed.
import { assert, assertEquals } from "@std/assert";
import { openOracle, trimmed } from "./oracle.ts";
import { open, shape } from "./shape.ts";

const SIZE = { columns: 80, rows: 24 };

/** Each tool, and how many lines of a first frame settle before the display is redrawn. */
const STALE_LINES = { cargo: 0, curl: 0, git: 0, npm: 0, pip: 0, pytest: 0, rich: 2 };

for (const [tool, stale] of Object.entries(STALE_LINES)) {
  Deno.test(`the output of ${tool} reads as on xterm, in any chunks`, () => {
    const bytes = Deno.readFileSync(new URL(`../fixtures/output/${tool}.raw`, import.meta.url));
    const oracle = openOracle(SIZE);
    oracle.write(bytes);
    const whole = shape(bytes, SIZE);
    assert(whole.length > stale);
    assertEquals(trimmed(whole).slice(stale), oracle.lines());

    const { shaper, lines, write } = open(SIZE);
    for (const byte of bytes) write(Uint8Array.of(byte));
    shaper.flush();
    assertEquals(lines, whole);
  });
}
