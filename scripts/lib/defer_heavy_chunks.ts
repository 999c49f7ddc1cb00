// Usage: defer_heavy_chunks.ts BUNDLE_DIR
//
// Before it runs anything, `deno run` reads and hashes every module that a literal `import("…")`
// names, and parses them all where it has no cache. So this rewrites the imports of heavy chunks
// into a form that Deno can't follow. Light ones stay, since a late look-up costs more than they do.
// `deno compile` needs the literal form, and gets the bundle as it was.

const HEAVY_BYTES = 100_000;
const STATIC_IMPORT = /\b(?:from|import)\s*"\.\/([^"]+\.js)"/g;
const DYNAMIC_IMPORT = /\bimport\("\.\/([^"]+\.js)"\)/g;

const dir = Deno.args[0]!;
const sources = new Map<string, string>();
for (const { name } of Deno.readDirSync(dir)) {
  if (name.endsWith(".js")) sources.set(name, Deno.readTextFileSync(`${dir}/${name}`));
}

/** The chunk and all that must be loaded with it. */
function loadedWith(chunk: string): Set<string> {
  const chunks = new Set([chunk]);
  for (const name of chunks) {
    for (const [, imported] of sources.get(name)?.matchAll(STATIC_IMPORT) ?? []) {
      chunks.add(imported!);
    }
  }
  return chunks;
}

for (const [name, source] of sources) {
  const loaded = loadedWith(name);
  const rewritten = source.replace(DYNAMIC_IMPORT, (literal, target: string) => {
    const addedBytes = [...loadedWith(target)]
      .filter((chunk) => !loaded.has(chunk))
      .reduce((sum, chunk) => sum + (sources.get(chunk)?.length ?? 0), 0);
    return addedBytes > HEAVY_BYTES ? `import(String("./${target}"))` : literal;
  });
  Deno.writeTextFileSync(`${dir}/${name}`, rewritten);
}
