/**
 * Runs the `sh` and `ts` blocks of README.md and docs/. Blocks in any other language are only shown.
 *
 * A page's blocks run in order in one sandbox, so files and terminals carry over. Each must exit 0,
 * a shell block under `bash -e`. A `ts` block is type-checked too, and imports the library as
 * `./pairmux/lib/mod.ts`. Each number from 8000 to 8999 is replaced by a free port.
 */
import { assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { exists, freePort, ROOT, test } from "../support/sandbox.ts";

const FENCED = /^( *)(`{3,})(\w*).*\n([^]*?)^\1\2$/gm;

function examplesIn(markdown) {
  return [...markdown.matchAll(FENCED)].map(({ 1: indent, 3: language, 4: body, index }) => ({
    language,
    code: body.replace(new RegExp(`^${indent}`, "gm"), ""),
    line: markdown.slice(0, index).split("\n").length,
  })).filter(({ language }) => language === "sh" || language === "ts");
}

function withFreePorts(text) {
  const ports = {};
  return text.replace(/\b8\d{3}\b/g, (number) => ports[number] ??= freePort());
}

async function assertSucceeds(box, command, where) {
  const PATH = [dirname(box.bin), dirname(Deno.execPath()), box.env.PATH].join(":");
  const { code, stdout, stderr } = await box.exec(command, { env: { PATH, NO_COLOR: "1" } });
  assertEquals(code, 0, `${where}\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
}

Deno.test("only sh and ts blocks are taken for examples, indented ones too", () => {
  const page = "```text\nno\n```\n- item\n  ```sh\n  yes\n  ```\n````md\n```sh\nno\n```\n````\n";
  assertEquals(examplesIn(page), [{ language: "sh", code: "yes\n", line: 5 }]);
});

const docs = Array.from(Deno.readDirSync(`${ROOT}/docs`), ({ name }) => `docs/${name}`).sort();
for (const page of ["README.md", ...docs]) {
  if (!page.endsWith(".md") || !exists(`${ROOT}/${page}`)) continue;
  const markdown = Deno.readTextFileSync(`${ROOT}/${page}`);
  if (examplesIn(markdown).length === 0) continue;

  test(`the examples in ${page} run`, async (box) => {
    const examples = examplesIn(withFreePorts(markdown)).map(({ language, code, line }) => {
      const text = code.replaceAll('"./pairmux/', `"${ROOT}/`);
      return { language, line, file: box.write(`../examples/line_${line}.${language}`, text) };
    });
    const programs = examples.filter(({ language }) => language === "ts").map(({ file }) => file);
    if (programs.length > 0) {
      await assertSucceeds(box, [Deno.execPath(), "check", ...programs], page);
    }
    for (const { language, line, file } of examples) {
      const runner = language === "ts" ? [Deno.execPath(), "run", "-A"] : ["bash", "-e"];
      await assertSucceeds(box, [...runner, file], `${page}:${line}`);
    }
  });
}
