/**
 * Runs a page's `sh`, `ts` and `console tested` blocks. Blocks of any other kind are only shown.
 *
 * They run in order in one sandbox, so files and terminals carry over. Each must exit 0, a shell
 * block under `bash -e`. A `ts` block is type-checked too, and imports the library as
 * `./pairmux/lib/mod.ts`. In a transcript, the statuses, exit codes and error codes that are shown
 * must be those that come. Each number from 8000 to 8999 is replaced by a free port.
 */
import { assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { freePort, ROOT } from "./sandbox.ts";

const FENCED = /^( *)(`{3,})(.*)\n([^]*?)^\1\2$/gm;
const TRANSCRIPT = "console tested";
/** A command with its continuation lines, and then its reply. */
const STEP = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;
const OUTCOME = /^error E_\w+|^[a-z]+: [a-z-]+(?: \(exit \d+|(?= \(|$))/gm;

export function examplesIn(markdown) {
  return [...markdown.matchAll(FENCED)].map(({ 1: indent, 3: language, 4: body, index }) => ({
    language,
    code: body.replace(new RegExp(`^${indent}`, "gm"), ""),
    line: markdown.slice(0, index).split("\n").length,
  })).filter(({ language }) => ["sh", "ts", TRANSCRIPT].includes(language));
}

export function outcomesIn(text) {
  return text.match(OUTCOME) ?? [];
}

function withFreePorts(text) {
  const ports = {};
  return text.replace(/\b8\d{3}\b/g, (number) => ports[number] ??= freePort());
}

/** A step with no reply shown runs unheard, and one that shows an error may fail. */
function scriptOf(transcript) {
  return [...transcript.matchAll(STEP)].map(([, command, reply]) =>
    `{ ${command}\n} ${reply ? "2>&1" : ">/dev/null"}${/^error /m.test(reply) ? " || true" : ""}\n`
  ).join("");
}

async function succeed(box, command, where) {
  const PATH = [dirname(box.bin), dirname(Deno.execPath()), box.env.PATH].join(":");
  const { code, stdout, stderr } = await box.exec(command, { env: { PATH, NO_COLOR: "1" } });
  assertEquals(code, 0, `${where}\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  return stdout;
}

/** Runs them with `box.bin` as `pairmux`. */
export async function runExamples(box, page) {
  const markdown = withFreePorts(Deno.readTextFileSync(`${ROOT}/${page}`));
  const examples = examplesIn(markdown).map(({ language, code, line }) => {
    const text = language === TRANSCRIPT ? scriptOf(code) : code;
    const name = `../examples/line_${line}.${language === "ts" ? "ts" : "sh"}`;
    const file = box.write(name, text.replaceAll('"./pairmux/', `"${ROOT}/`));
    return { language, code, file, where: `${page}:${line}` };
  });
  const programs = examples.filter(({ language }) => language === "ts").map(({ file }) => file);
  if (programs.length > 0) await succeed(box, [Deno.execPath(), "check", ...programs], page);
  for (const { language, code, file, where } of examples) {
    const runner = language === "ts" ? [Deno.execPath(), "run", "-A"] : ["bash", "-e"];
    const printed = await succeed(box, [...runner, file], where);
    if (language !== TRANSCRIPT) continue;
    assertEquals(outcomesIn(printed), outcomesIn(code), `${where}\n${printed.slice(-4000)}`);
  }
}
