// Usage: bundle.ts OUT_DIR, from the checkout.
//
// Writes main.js, which holds all that `run`, `wait`, `peek`, `send` and `log` need, and a chunk for
// each part that is loaded on use. Left to itself, the bundler would cut main.js into twenty chunks,
// one for each set of parts that share code, and each file costs every call time to load. So it is
// given a copy of the source in which every late part imports the whole of main.ts.

const LATE_IMPORT = /\bimport\(\s*"(\.[^"]+)"\s*\)/g;

const out = Deno.args[0]!;
const copy = new URL(`file://${Deno.realPathSync(Deno.makeTempDirSync())}/`);
const lateParts = new Set<string>();

function copyTree(path: string): void {
  const target = new URL(path, copy);
  if (Deno.statSync(path).isDirectory) {
    Deno.mkdirSync(target);
    for (const { name } of Deno.readDirSync(path)) copyTree(`${path}/${name}`);
    return;
  }
  const source = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(target, source);
  for (const [, part] of source.matchAll(LATE_IMPORT)) lateParts.add(new URL(part!, target).href);
}

/** main.js is then only an import of the chunk that holds main.ts, so that chunk takes its place. */
function promoteSharedChunk(): void {
  const entry = Deno.readTextFileSync(`${out}/main.js`);
  const imports = [...entry.matchAll(/import"\.\/([^"]+)";/g)].map(([, name]) => name!);
  const [chunk, ...others] = imports.filter((name) =>
    Deno.readTextFileSync(`${out}/${name}`).includes('"__record"')
  );
  if (!chunk || others.length > 0) {
    throw new Error(`The bundle's entry is not as expected: ${entry}`);
  }
  Deno.renameSync(`${out}/${chunk}`, `${out}/main.js`);
  for (const { name } of Deno.readDirSync(out)) {
    const text = Deno.readTextFileSync(`${out}/${name}`);
    Deno.writeTextFileSync(`${out}/${name}`, text.replaceAll(`"./${chunk}"`, '"./main.js"'));
  }
}

try {
  for (const path of ["main.ts", "lib", "deno.json", "deno.lock"]) copyTree(path);
  for (const part of lateParts) {
    const line = `\nimport "${new URL("main.ts", copy)}";\n`;
    Deno.writeTextFileSync(new URL(part), line, { append: true, create: false });
  }
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--frozen", "--code-splitting", "--minify", "--outdir", out, "main.ts"],
    cwd: copy,
  }).spawn().status;
  if (!success) throw new Error("deno bundle failed");
  promoteSharedChunk();
} finally {
  Deno.removeSync(copy, { recursive: true });
}
