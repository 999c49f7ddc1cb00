/** macOS's Terminal starts login shells, so that is where its users set PATH and the like. */

const SYSTEM_FOLDERS = [
  "/usr/local/sbin",
  "/usr/local/bin",
  "/usr/sbin",
  "/usr/bin",
  "/sbin",
  "/bin",
];

export interface Login {
  /**
   * What the caller had put ahead of the system's folders, such as a virtual environment. Login
   * files reorder PATH, after which `python` would be another program, so these go first again.
   */
  pathFirst: string[];
}

/** Whether, and how, a shell with this environment loads its login files. */
export function loginFor(
  { PAIRMUX_LOGIN: setting, PATH: path = "" }: Record<string, string>,
  os = Deno.build.os,
): Login | undefined {
  if (setting ? setting === "0" : os !== "darwin") return undefined;
  const folders = path.split(":").filter(Boolean);
  const system = folders.findIndex((folder) => SYSTEM_FOLDERS.includes(folder));
  return { pathFirst: system < 0 ? folders : folders.slice(0, system) };
}
