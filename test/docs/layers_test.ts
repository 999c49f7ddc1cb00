import { assert, assertEquals } from "@std/assert";
import { ROOT } from "../support/sandbox.ts";

Deno.test("imports point only down the architecture page's table", () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/architecture.md`);
  const rows = page.split("## Source layout")[1].split("\n").filter((row) => row.startsWith("| `"));
  const level = new Map(
    rows.flatMap((row, index) => row.split("|")[1].match(/\w+/g).map((folder) => [folder, index])),
  );
  const upward = [];
  for (const { name: folder, isDirectory } of Deno.readDirSync(`${ROOT}/lib`)) {
    if (!isDirectory) continue;
    assert(level.has(folder), `lib/${folder} is not in the table`);
    for (const { name } of Deno.readDirSync(`${ROOT}/lib/${folder}`)) {
      const source = Deno.readTextFileSync(`${ROOT}/lib/${folder}/${name}`);
      for (const [, target] of source.matchAll(/"\.\.\/(\w+)\//g)) {
        if (level.get(target) <= level.get(folder)) upward.push(`${folder}/${name} → ${target}`);
      }
    }
  }
  assertEquals(upward, []);
});
