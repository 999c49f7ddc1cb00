/** Where agents look for skills. */
import { badArgs } from "../../../system/errors.ts";
import { attempt, userPath } from "../../../system/files.ts";

interface Agent {
  /** Exists if the agent is in use. */
  settings: string;
  skills: string;
}

function agents(): Record<"claude" | "codex", Agent> {
  const home = Deno.env.get("HOME");
  if (!home) throw badArgs("HOME is not set, so give --target a folder of skills");
  const claude = Deno.env.get("CLAUDE_CONFIG_DIR") || `${home}/.claude`;
  const codex = Deno.env.get("CODEX_HOME") || `${home}/.codex`;
  return {
    claude: { settings: claude, skills: `${claude}/skills` },
    codex: { settings: codex, skills: `${home}/.agents/skills` },
  };
}

function isFolder(path: string): boolean {
  return attempt(() => Deno.statSync(path).isDirectory) ?? false;
}

/** The SKILL.md files that a target stands for. With none, those of the agents in use. */
export function skillPaths(target: string | undefined): string[] {
  return skillFolders(target).map((folder) =>
    `${userPath(folder).replace(/\/+$/, "")}/pairmux/SKILL.md`.replaceAll("/./", "/")
  );
}

function skillFolders(target: string | undefined): string[] {
  switch (target?.toLowerCase()) {
    case "claude":
    case "claude-code":
      return [agents().claude.skills];
    case "codex":
      return [agents().codex.skills];
    case "all":
      return Object.values(agents()).map(({ skills }) => skills);
    case undefined: {
      const inUse = Object.values(agents()).filter(({ settings }) => isFolder(settings));
      return (inUse.length > 0 ? inUse : [agents().claude]).map(({ skills }) => skills);
    }
  }
  // A mistyped agent must not quietly become a folder.
  if (target!.includes("/") || isFolder(userPath(target!))) return [target!];
  throw badArgs(
    `bad --target ${JSON.stringify(target!.slice(0, 80))}: give claude, codex, all or a folder ` +
      "(a new one needs a slash, as in ./skills)",
  );
}
