import { assertEquals } from "@std/assert";

export async function git(box, cwd, ...args) {
  const settings = ["user.name=t", "user.email=t@example.com", "protocol.file.allow=always"];
  const command = ["git", ...settings.flatMap((one) => ["-c", one]), ...args];
  const { code, stderr } = await box.exec(command, { cwd });
  assertEquals(code, 0, stderr);
}

/** Makes a folder in the sandbox, and gives a way to call pairmux from it. */
export function folder(box, path) {
  const cwd = path.startsWith("/") ? path : `${box.work}/${path}`;
  Deno.mkdirSync(cwd, { recursive: true });
  const json = (...args) => box.json(...args, { cwd });
  return {
    cwd,
    json,
    /** The folder in which a command runs, or the error's code. */
    async where(name, ...flags) {
      const { output, error } = await json("run", name, "pwd", ...flags);
      return output ?? error.code;
    },
    /** What `ls` lists, as one would name it from here. */
    async listed(...flags) {
      const { terminals = [] } = await json("ls", ...flags);
      return terminals.map(({ name, address }) => address ?? name);
    },
    async follow(hint) {
      return JSON.parse((await box.shell(`${hint} --json`, { cwd })).stdout);
    },
  };
}

/** As `folder`, but a git repository with one commit. */
export async function repository(box, path) {
  const made = folder(box, path);
  await git(box, made.cwd, "init", "-q");
  await git(box, made.cwd, "commit", "-qm", "first", "--allow-empty");
  return made;
}
