import { assert, assertEquals } from "@std/assert";
import { allRecords } from "../../lib/fronts/cli/registry.ts";
import { manPage } from "../../scripts/reference/man_page.ts";
import { markdown } from "../../scripts/reference/markdown.ts";
import { sections } from "../../scripts/reference/sections.ts";
import { ROOT, test } from "../support/sandbox.ts";

Deno.test("docs/reference.md is what the records make", async () => {
  assert(
    Deno.readTextFileSync(`${ROOT}/docs/reference.md`) === markdown(await sections()),
    "docs/reference.md is stale: run `deno task reference`",
  );
});

test("the man page renders with no warning, and its examples can be copied", async (box) => {
  const page = box.write("pairmux.1", manPage(await sections()));
  const { code, stdout, stderr } = await box.exec(["man", page], {
    env: { MANWIDTH: "120", MANROFFOPT: "-wmac" },
  });
  assertEquals({ code, stderr }, { code: 0, stderr: "" });
  for (const example of (await allRecords()).flatMap(({ examples }) => examples)) {
    assert(stdout.includes(`pairmux ${example}\n`), example);
  }
}, { needs: ["man", "groff"] });
