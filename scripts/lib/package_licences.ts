/** Finds the licences of npm packages. */

interface ModuleGraph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; dependencies: string[] }>;
}

async function denoInfo<T>(...args: string[]): Promise<T> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["info", "--json", ...args],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot list dependencies: deno info ${args.join(" ")} failed`);
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** Reads a package's licence and notice files from Deno's cache, which has a folder a registry. */
function readLicence(cache: string, release: string): string | undefined {
  for (const registry of Deno.readDirSync(cache)) {
    const folder = `${cache}/${registry.name}/${release}`;
    try {
      const texts = [...Deno.readDirSync(folder)]
        .filter(({ name, isFile }) => isFile && /^(licen[cs]e|copying|notice)/i.test(name))
        .map(({ name }) => Deno.readTextFileSync(`${folder}/${name}`).trim());
      if (texts.length > 0) return texts.sort().join("\n\n");
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
}

/** For what comes without a licence file, we keep one. With neither, the release fails. */
export function readKeptLicence(name: string): string {
  return Deno.readTextFileSync(new URL(`licences/${name}.txt`, import.meta.url)).trim();
}

/** A section for each package that a module imports, at any depth. */
export async function licencesOf(module: string): Promise<string[]> {
  const { npmCache } = await denoInfo<{ npmCache: string }>();
  const graph = await denoInfo<ModuleGraph>(module);
  const used = new Set(graph.modules.flatMap((module) => module.npmPackage ?? []));
  for (const id of used) graph.npmPackages[id]!.dependencies.forEach((next) => used.add(next));
  return [...used].sort().map((id) => {
    const { name, version } = graph.npmPackages[id]!;
    const text = readLicence(npmCache, `${name}/${version}`) ?? readKeptLicence(name);
    return `== ${name} ${version} ==\n\n${text}\n`;
  });
}
