import { assert, assertEquals } from "@std/assert";
import { ROOT } from "../support/sandbox.ts";

/** The folders in the first column of the architecture page's table, with their rows. */
function levels() {
  const page = Deno.readTextFileSync(`${ROOT}/docs/architecture.md`);
  const rows = page.split("## Source layout")[1].split("\n").filter((row) => row.startsWith("| `"));
  return rows.flatMap((row, level) =>
    row.split("|")[1].match(/[\w/]+/g).map((folder) => ({ folder, level }))
  );
}

function* filesUnder(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(`${ROOT}/${folder}`)) {
    if (isDirectory) yield* filesUnder(`${folder}/${name}`);
    else yield `${folder}/${name}`;
  }
}

Deno.test("imports point only down the architecture page's table", () => {
  const table = levels();
  const rowOf = (file) => table.find(({ folder }) => file.startsWith(`lib/${folder}/`));
  const upward = [];
  for (const file of filesUnder("lib")) {
    if (file.split("/").length === 2) continue;
    const from = rowOf(file);
    assert(from, `${file} is in no folder of the table`);
    for (
      const [, path] of Deno.readTextFileSync(`${ROOT}/${file}`).matchAll(/"(\.\.\/.+?\.\w+)"/g)
    ) {
      const target = new URL(path, `file:///${file}`).pathname.slice(1);
      const to = rowOf(target);
      if (to !== from && !(to?.level > from.level)) upward.push(`${file} → ${target}`);
    }
  }
  assertEquals(upward, []);
});
