/** The indexed, block-wise selectors against the plainest way to get the same answer. */
import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import * as log from "../../../lib/commands/log.ts";
import { JournalWriter } from "../../../lib/journal/writer.ts";
import { call } from "../../../lib/fronts/library/call.ts";

const WORDS = [
  "",
  "error",
  "ok",
  "$ not a header",
  "日本語 error",
  "x".repeat(9000),
  "🙂".repeat(30),
];
const COMMANDS = fc.array(fc.array(fc.constantFrom(...WORDS), { maxLength: 120, size: "max" }), {
  minLength: 1,
  maxLength: 6,
});

/** Writes a dead terminal's journal, over several segments, and returns its lines. */
function write(stateDir, commands) {
  const options = { maxBytes: 4 << 20, onRefused: () => assert(false) };
  const writer = new JournalWriter(`${stateDir}/default/terminals/t/journal`, options);
  const lines = [];
  for (const output of commands) {
    writer.begin({ text: "make error", cwd: "/" });
    lines.push({ text: "$ make error", header: true }, ...output.map((text) => ({ text })));
    for (const text of output) writer.append(new TextEncoder().encode(text + "\n"), 1);
    writer.finish(0);
  }
  writer.close();
  return lines.map((line, index) => ({ ...line, number: index + 1 }));
}

function plainGrep(lines, context) {
  const matches = ({ text, header }) => !header && text.includes("error");
  const shown = lines.filter((_, at) =>
    lines.slice(Math.max(0, at - context), at + context + 1).some(matches)
  );
  return shown.flatMap((line, at) => [
    ...context > 0 && at > 0 && shown[at - 1].number + 1 < line.number ? ["--"] : [],
    `${line.number}${matches(line) ? ":" : "-"}${line.text}`,
  ]).join("\n");
}

Deno.test("ranges, bounds and searches equal a plain scan", async () => {
  const small = fc.nat(40);
  await fc.assert(
    fc.asyncProperty(
      COMMANDS,
      small,
      fc.nat(400),
      fc.oneof(fc.nat(2), small),
      async (commands, skip, count, k) => {
        const stateDir = Deno.makeTempDirSync();
        try {
          const lines = write(stateDir, commands).slice(skip, skip + count + 1);
          const texts = lines.map(({ text }) => text);
          const range = `${skip + 1}:${skip + count + 1}`;
          const read = (options) => call(log, { stateDir, terminal: "t", range, ...options });
          const output = async (options) => (await read(options)).output ?? "";
          assertEquals(await output({}), texts.join("\n"));
          assertEquals(await output({ head: k }), texts.slice(0, k).join("\n"));
          assertEquals(
            await output({ tail: k }),
            texts.slice(Math.max(0, texts.length - k)).join("\n"),
          );
          assertEquals(await output({ grep: "error", context: k }), plainGrep(lines, k));
          const matches = plainGrep(lines, 0).split("\n");
          assertEquals(
            await output({ grep: "error", max: k + 1 }),
            matches.slice(0, k + 1).join("\n"),
          );
          assertEquals(
            await output({ grep: "error", tail: k + 1 }),
            matches.slice(-k - 1).join("\n"),
          );

          const maxBytes = 4 + count;
          const cut = await read({ head: k, tail: 3, maxBytes });
          // An ellipsis stands for whole lines, or for the middle of one.
          const pieces = (cut.output ?? "").split(/\n…\n|…/);
          const [first, last] = [pieces[0], pieces.at(-1)];
          assert(
            new TextEncoder().encode(cut.output).length <= maxBytes &&
              !cut.output?.includes("\ufffd"),
          );
          assert(k === 0 || texts.join("\n").startsWith(first));
          assert(maxBytes < 20 || texts.join("\n").endsWith(last));
          assertEquals(cut.truncated === undefined, (cut.output ?? "") === texts.join("\n"));
        } finally {
          Deno.removeSync(stateDir, { recursive: true });
        }
      },
    ),
    { seed: 20, numRuns: 120 },
  );
});
