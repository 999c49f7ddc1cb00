import { assertEquals } from "@std/assert";
import { examplesIn, outcomesIn, runExamples } from "../support/examples.ts";
import { ROOT, test } from "../support/sandbox.ts";

Deno.test("only blocks of the kinds that run are taken for examples, indented ones too", () => {
  const page = "```console\nno\n```\n- item\n  ```sh\n  yes\n  ```\n````md\n```sh\nno\n```\n````\n";
  assertEquals(examplesIn(page), [{ language: "sh", code: "yes\n", line: 5 }]);
});

Deno.test("a transcript is compared by its statuses and codes", () => {
  const text = "a: done (exit 2, 1ms)\nnext: pairmux peek a\nb: running\nerror E_BUSY: no\n";
  assertEquals(outcomesIn(text), ["a: done (exit 2", "b: running", "error E_BUSY"]);
});

const docs = Array.from(Deno.readDirSync(`${ROOT}/docs`), ({ name }) => `docs/${name}`);
const PAGES = ["README.md", ...docs.filter((name) => name.endsWith(".md")).sort()];

for (const page of PAGES) {
  if (examplesIn(Deno.readTextFileSync(`${ROOT}/${page}`)).length === 0) continue;
  test(`the examples in ${page} run`, (box) => runExamples(box, page));
}

/** The page's headings, as GitHub names them in a link. */
function anchorsOf(markdown) {
  return Array.from(
    markdown.matchAll(/^#+ (.*)$/gm),
    ([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );
}

function leadsSomewhere(url) {
  try {
    if (!url.hash) return !!Deno.statSync(url);
    return anchorsOf(Deno.readTextFileSync(url)).includes(url.hash.slice(1));
  } catch {
    return false;
  }
}

Deno.test("every link within the manual leads to a file, and to a heading in it", () => {
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [...Deno.readTextFileSync(`${ROOT}/${page}`).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
      .filter(([, link]) => !leadsSomewhere(new URL(link, `file://${ROOT}/${page}`)))
      .map(([, link]) => `${page}: ${link}`)
  );
  assertEquals(broken, []);
});
