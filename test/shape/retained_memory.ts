// Prints the bytes that a shaper holds during and after each flood. Needs V8's --expose-gc.
import { Shaper } from "../../lib/shape/shaper.ts";

const FLOOD_BYTES = 6_000_000;
/** What starts each flood, and what it then repeats. */
const FLOODS = [
  ["", "x"],
  ["a\rb", "x"],
  ["a\rb", "\u0301"],
  ["\x1b]", "x"],
  ["\x1bP\n", "x"],
  ["\x1b[", "1;"],
  ["", "\x1b[99999Bsome text\x1b[99999Csome more text\x1b[99999A\x1b[9L\x1b[99999@"],
  ["", "\x1b7\x1b[9;9Hstatus\x1b8text"],
  ["\x1b[?1049h", "a line that scrolls off the alternate screen\r\n"],
  ["", `\x1b[2J\x1b[3J\x1b[H${"a row of a tall frame\r\n".repeat(60)}`],
];

function used() {
  // Buffers that one collection finds dead are only counted as freed by the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

const encoder = new TextEncoder();
const results = FLOODS.map((flood) => {
  const chunk = encoder.encode(flood[1].repeat(Math.ceil(60_000 / flood[1].length)));
  const ignore = () => {};
  const spool = { add: ignore, drain: ignore, clear: ignore };
  const options = { columns: 200, rows: 50, maxLineBytes: 1 << 20, spool };
  const shaper = new Shaper({ ...options, onLines: ignore, onMark: ignore });
  const before = used();
  shaper.write(encoder.encode(flood[0]));
  for (let sent = 0; sent < FLOOD_BYTES; sent += chunk.length) shaper.write(chunk);
  const during = used() - before;
  shaper.leaveAlternateScreen();
  shaper.flush();
  // Reading from the shaper afterwards keeps it alive through the measurement.
  return { flood, during, after: used() - before, pending: shaper.pending };
});
await Deno.stdout.write(encoder.encode(JSON.stringify(results)));
