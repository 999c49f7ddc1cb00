import { assert, assertEquals, assertMatch } from "@std/assert";
import { assign, cliName, split } from "../../../lib/fronts/cli/argv.ts";
import { findCommand } from "../../../lib/fronts/cli/registry.ts";
import { resolveArgs } from "../../../lib/commands/flags/record.ts";
import { stamped } from "../../../lib/fronts/cli/skill/skill_file.ts";
import { assertFields, exists, test } from "../../support/sandbox.ts";

const CLAUDE = ".claude/skills/pairmux/SKILL.md";
const CODEX = ".agents/skills/pairmux/SKILL.md";

async function install(box, ...flags) {
  const reply = await box.json("skill", "install", ...flags);
  return reply.error ?? reply.data.files.map(({ path, outcome }) => [outcome, path]);
}

test("the skill goes where each agent looks, or into a given folder", async (box) => {
  const at = (path) => [["installed", path]];
  assertEquals(await install(box, "--dry-run"), at(`${box.home}/${CLAUDE}`));
  assert(!exists(`${box.home}/.claude`));

  Deno.mkdirSync(`${box.home}/.codex`);
  assertEquals(await install(box), at(`${box.home}/${CODEX}`));
  assertEquals(await install(box, "--target", "claude"), at(`${box.home}/${CLAUDE}`));
  assertEquals((await install(box)).map(([outcome]) => outcome), ["unchanged", "unchanged"]);
  assertEquals(await install(box, "--target", "./a b/"), at(`${box.work}/a b/pairmux/SKILL.md`));
  assertEquals(
    await install(box, "--target", "claude", { env: { CLAUDE_CONFIG_DIR: `${box.work}/c` } }),
    at(`${box.work}/c/skills/pairmux/SKILL.md`),
  );
  assertMatch(
    Deno.readTextFileSync(`${box.home}/${CODEX}`),
    /^---\nname: pairmux\ndescription: .+\n---\n/,
  );
});

test("an older skill is upgraded, and an edited one is kept unless forced", async (box) => {
  const path = box.write(`~/${CODEX}`, stamped("An older skill.\n"));
  assertEquals(await install(box, "--target", "codex"), [["upgraded", path]]);
  const current = Deno.readTextFileSync(path);

  let refusal;
  for (const edited of [current + "Mine.\n", current.replace("never", "always"), "All mine.\n"]) {
    box.write(`~/${CODEX}`, edited);
    assertFields(refusal = await install(box, "--target", "all"), { code: "E_EXISTS" });
    await install(box, "--target", "all", "--force", "--dry-run");
    assertEquals(Deno.readTextFileSync(path), edited);
    assert(!exists(`${box.home}/${CLAUDE}`));
  }
  assertMatch((await box.shell(refusal.hint)).stdout, /^overwritten: /m);
  assertEquals(Deno.readTextFileSync(path), current);
});

test("a mistyped or unusable target is refused, and nothing is made", async (box) => {
  box.write("file", "");
  assertFields(await install(box, "--target", "cluade"), { code: "E_BAD_ARGS" });
  assertFields(await install(box, "--target", "./file"), { code: "E_STATE" });
  assertFields((await box.json("skill", "remove")).error, { code: "E_BAD_ARGS" });
  assertEquals([...Deno.readDirSync(box.work)].length, 1);
});

Deno.test("every command line in the skill is one that pairmux accepts", async () => {
  const lines = [...stamped().matchAll(/(?:^|`)pairmux ([^`#\n]+)/gm)];
  assert(lines.length > 10);
  for (const [, line] of lines) {
    const argv = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    const { operands: [name, ...operands], flags } = split(argv);
    const { record } = await findCommand(name);
    resolveArgs(record, assign(record, { operands, flags }), cliName);
  }
});
