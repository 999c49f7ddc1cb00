import { dirname } from "../../../vendor/path.js";
import { type ArgsOf, type CommandRecord, usageError } from "../../../commands/flags/record.ts";
import type { Draft } from "../../../client/reply/reply.ts";
import { stamped, type Standing, standingOf } from "./skill_file.ts";
import { skillPaths } from "./targets.ts";
import { messageOf, PairmuxError } from "../../../system/errors.ts";
import { unlessMissing } from "../../../system/files.ts";

export const record = {
  name: "skill",
  summary: "Install the skill that teaches an agent to use pairmux",
  details:
    "The one action is install. It writes pairmux/SKILL.md under ~/.claude/skills for claude," +
    " ~/.agents/skills for codex, or the folder given. With no target it installs for each of" +
    " those agents that has a settings folder, or else for claude. An older copy is upgraded," +
    " and an edited one is refused without --force.",
  operands: ["action"],
  required: 1,
  flags: ["target", "force", "dryRun"],
  meanings: { target: "claude, codex, all or a folder of skills" },
  statuses: ["ok"],
  examples: [
    "skill install",
    "skill install --target codex --dry-run",
    "skill install --target .claude/skills",
  ],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const OUTCOMES: Record<Standing, string> = {
  missing: "installed",
  current: "unchanged",
  outdated: "upgraded",
  edited: "overwritten",
};

export function operate({ action, target, force, dryRun }: Args): Promise<Draft> {
  if (action !== "install") throw usageError(record, "the one action of skill is install");
  const files = skillPaths(target).map((path) => ({
    path,
    standing: standingOf(blaming(path, () => unlessMissing(() => Deno.readTextFileSync(path)))),
  }));
  const edited = files.filter(({ standing }) => standing === "edited").map(({ path }) => path);
  if (edited.length > 0 && !force) {
    throw new PairmuxError(
      "E_EXISTS",
      `nothing was installed, as it would overwrite edits in ${edited.join(" and ")}; ` +
        "--force does that",
      { command: "skill install", args: { target, force: true, dryRun } },
    );
  }
  for (const { path, standing } of files) {
    if (dryRun || standing === "current") continue;
    blaming(path, () => {
      Deno.mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(path, stamped());
    });
  }
  const outcomes = files.map(({ path, standing }) => ({ path, outcome: OUTCOMES[standing] }));
  return Promise.resolve({
    status: "ok",
    output: outcomes.map(({ path, outcome }) => `${dryRun ? "would be " : ""}${outcome}: ${path}`)
      .join("\n"),
    data: { files: outcomes, dry_run: dryRun },
  });
}

/** Any other OS error would be blamed on the state dir. */
function blaming<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new PairmuxError("E_STATE", `cannot install ${path}: ${messageOf(error)}`);
  }
}
