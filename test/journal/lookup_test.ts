import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { encode } from "../../lib/system/text.ts";
import {
  diskUse,
  inTempFolder,
  linesBetween,
  openWriter,
  reading,
  scripts,
  writeScript,
} from "../support/journals.ts";

const caps = fc.constantFrom(0, 64 << 10, 256 << 10, 1 << 20);

Deno.test("indexed look-ups equal a plain scan, whatever has been rotated away", () => {
  const probes = fc.array(fc.nat(), { minLength: 20, maxLength: 20 });
  const property = fc.property(
    scripts,
    caps,
    probes,
    (script, cap, probes) =>
      inTempFolder((folder) => {
        const { lines, offsets, commands } = writeScript(folder, script, cap);
        reading(folder, (reader) => {
          const { start } = reader;
          const at = (count) => ({ offset: offsets[count], lines: count });
          assertEquals([start, reader.end()], [at(cap ? start.lines : 0), at(lines.length)]);
          assertEquals(linesBetween(reader, 0, Infinity), lines.slice(start.lines));
          assertEquals(reader.holes(0, offsets.at(-1)), start.lines ? [[at(0), start]] : []);
          for (const probe of probes) {
            const count = probe % (lines.length + 1);
            const offset = probe % (offsets.at(-1) + 1);
            const before = offsets.findLastIndex((end) => end <= offset);
            const kept = (count) => at(Math.max(count, start.lines));
            assertEquals(reader.locate({ offset: Infinity, lines: count }), kept(count));
            assertEquals(reader.locate({ offset, lines: Infinity }), kept(before));
            if (count < start.lines || count === lines.length) continue;
            assertEquals(reader.isHeader(offsets[count]), lines[count].startsWith("$ "));
          }
          for (const { id, code, first, last } of commands) {
            if (last <= start.lines) continue;
            const { start: from, end, exitCode } = reader.command(id);
            assertEquals([from, end, exitCode], [at(first), at(last), code]);
          }
          assertEquals(
            [...reader.commands(start.offset)].map(({ text, exitCode }) => [text, exitCode]),
            commands.filter(({ first }) => first > start.lines).map((
              { text, code },
            ) => [text, code]),
          );
        });
      }),
  );
  return fc.assert(property, { seed: 1, numRuns: 80 });
});

const LOADS = {
  "tiny commands": (writer) => (writer.begin({ text: ":", cwd: "/" }), writer.finish(0)),
  "long commands": (writer) => {
    writer.begin({ text: "\x01".repeat(70_000), cwd: "/d".repeat(2000) });
    writer.finish(0);
  },
  "the longest lines": (writer) => writer.append(encode("x".repeat(writer.maxLineBytes) + "\n"), 1),
  "one big write": (writer) => writer.append(encode("y\n".repeat(150_000)), 150_000),
  "a recording with no text": (writer) => writer.appendCast(`[1,"o","${"z".repeat(1000)}"]\n`),
};

for (const [name, load] of Object.entries(LOADS)) {
  Deno.test(`the disk stays under the cap after every write of ${name}`, () => {
    for (const cap of [64 << 10, 200 << 10]) {
      inTempFolder((folder) => {
        const writer = openWriter(folder, { maxBytes: cap });
        const rounds = name === "tiny commands" || name.includes("recording") ? 1500 : 20;
        for (let round = 0; round < rounds; round++) {
          load(writer);
          // The terminal's folder and its two state files come on top.
          const used = diskUse(folder) + 3 * 4096;
          assert(used <= cap, `${used} of ${cap} in round ${round}`);
        }
        writer.close();
        assertEquals(reading(folder, (reader) => reader.end()), writer.end);
      });
    }
  });
}
