import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { listSegments } from "../../lib/journal/segment.ts";
import { encode } from "../../lib/system/text.ts";
import {
  damage,
  damages,
  inTempFolder,
  linesBetween,
  openWriter,
  reading,
  scripts,
  writeScript,
} from "../support/journals.ts";

/** Large enough that nothing is rotated away, and small enough for several segments. */
const CAP = 2 << 20;

/** The next writer must go on without giving a line's number to other text. */
function assertCarriesOn(folder, { survivors, reached }) {
  const writer = openWriter(folder, { maxBytes: CAP, reached });
  const before = writer.end;
  assert(before.lines >= (reached?.end.lines ?? survivors.length));
  writer.append(encode("afterwards\n"), 1);
  writer.close();
  reading(folder, (reader) => {
    assertEquals(linesBetween(reader, 0, Infinity), [...survivors, "afterwards"]);
    assertEquals(reader.locate({ offset: Infinity, lines: before.lines }), before);
    const holes = reader.holes(0, writer.end.offset);
    const missing = holes.reduce((sum, [start, end]) => sum + end.lines - start.lines, 0);
    assertEquals(missing, before.lines - survivors.length);
  });
}

Deno.test("a journal cut at every byte in turn gives its whole lines, and carries on", () => {
  const script = [{ count: 2, width: 1, code: 3 }, { count: 1, width: 0 }, {
    count: 2,
    width: 2,
    code: 0,
  }];
  for (let size = 0, whole = Infinity; size <= whole; size++) {
    inTempFolder((folder) => {
      const { lines, offsets } = writeScript(folder, script);
      whole = offsets.at(-1);
      Deno.truncateSync(`${listSegments(folder)[0].stem}.log`, size);
      const survivors = lines.slice(0, offsets.findLastIndex((end) => end <= size));
      assertEquals(reading(folder, (reader) => linesBetween(reader, 0, Infinity)), survivors);
      assertCarriesOn(folder, { survivors });
    });
  }
});

Deno.test("a cut in any segment costs its tail only, and renumbers nothing", () => {
  const property = fc.property(scripts, fc.nat(), (script, cut) =>
    inTempFolder((folder) => {
      const { lines, offsets, commands } = writeScript(folder, script, CAP);
      const at = cut % (offsets.at(-1) + 1);
      const segments = listSegments(folder);
      const index = segments.findLastIndex(({ offset }) => offset <= at);
      Deno.truncateSync(`${segments[index].stem}.log`, at - segments[index].offset);
      const kept = offsets.findLastIndex((end) => end <= at);
      const resumes = segments[index + 1]?.lines ?? lines.length;
      const survivors = [...lines.slice(0, kept), ...lines.slice(resumes)];
      reading(folder, (reader) => {
        assertEquals(linesBetween(reader, 0, Infinity), survivors);
        for (const count of [kept >> 1, kept, ...resumes < lines.length ? [resumes + 1] : []]) {
          assertEquals(reader.locate({ offset: Infinity, lines: count }).offset, offsets[count]);
        }
      });
      const end = { offset: offsets.at(-1), lines: lines.length };
      assertCarriesOn(folder, { survivors, reached: { end, lastCommand: commands.length } });
    }));
  return fc.assert(property, { seed: 2, numRuns: 60 });
});

Deno.test("damaged indexes may lose a command, and never give a wrong line or exit code", () => {
  const blows = fc.array(fc.tuple(fc.nat(), damages), { minLength: 1, maxLength: 5 });
  const property = fc.property(scripts, blows, (script, blows) =>
    inTempFolder((folder) => {
      const { lines, offsets, commands } = writeScript(folder, script, CAP);
      for (const [which, blow] of blows) {
        const indexes = Array.from(Deno.readDirSync(folder), ({ name }) => name).sort()
          .filter((name) => /\.(lines|commands|texts)$/.test(name));
        if (indexes.length > 0) damage(`${folder}/${indexes[which % indexes.length]}`, blow);
      }
      reading(folder, (reader) => {
        for (let count = lines.length; count >= 0; count -= 97) {
          assertEquals(reader.locate({ offset: Infinity, lines: count }).offset, offsets[count]);
        }
        const byId = commands.flatMap(({ id }) => reader.command(id) ?? []);
        for (const { id, start, end, exitCode } of [...byId, ...reader.commands()]) {
          const { first, last, code } = commands[id - 1];
          assertEquals(start.lines, first);
          assertEquals([end?.lines, exitCode], end ? [last, code] : [undefined, undefined]);
        }
      });
      assertCarriesOn(folder, { survivors: lines });
    }));
  return fc.assert(property, { seed: 3, numRuns: 120 });
});
