// Usage: bundle.ts OUT_DIR ENTRY..., from the checkout.
//
// Writes ENTRY.js for each entry, and a chunk for each part that is loaded on use. A process pays
// for each byte and each file that it loads, so one that is started often gets an entry of its own:
// `recorder` is the recorder alone, and a command's is that command alone, and leaves anything else,
// such as its help, to `main`.

const LATE_IMPORT = /\bimport\(\s*"(\.[^"]+)"\s*\)/g;
/** What these commands load while they wait for the recorder, which should also be one file. */
const SECOND_PARTS: Record<string, string> = {
  run: "lib/client/wait/replying.ts",
  send: "lib/client/wait/replying.ts",
};
/** Marks the chunk that holds the entry. The bundler keeps a comment of this form. */
const ENTRY_MARK = "/*! entry */";

function sourceOf(entry: string): string {
  if (entry === "main") return Deno.readTextFileSync("main.ts");
  // In a microtask, as the bundler may put this ahead of a module that imports it back.
  if (entry === "recorder") {
    return `import { record } from "./lib/recorder/main.ts";
      queueMicrotask(() => record(Deno.args.slice(1)));`;
  }
  return `import { main } from "./lib/fronts/cli/main.ts";
    import * as command from "./lib/commands/${entry}.ts";
    const leaveToMain = () =>
      import(new URL("main.js", import.meta.url).href).then(() => new Promise(() => {}));
    const find = async (name) => name === "${entry}" ? command : leaveToMain();
    Promise.resolve().then(() => main(Deno.args, find)).then(${exitOf(entry)});`;
}

/** Deno stores its code cache on a turn of the event loop, which `log` may never wait for. */
function exitOf(entry: string): string {
  return entry === "log"
    ? `(code) => Deno.realPath("/").finally(() => Deno.exit(code))`
    : "Deno.exit";
}

/** Copies a part of the checkout, and returns the modules in the copy that it loads on use. */
function copyTree(path: string, copy: URL): string[] {
  const target = new URL(path, copy);
  if (Deno.statSync(path).isDirectory) {
    Deno.mkdirSync(target);
    return [...Deno.readDirSync(path)].flatMap(({ name }) => copyTree(`${path}/${name}`, copy));
  }
  const source = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(target, source);
  return [...source.matchAll(LATE_IMPORT)].map(([, part]) => new URL(part!, target).href);
}

/**
 * Left to itself, the bundler would cut a module's imports into twenty files, one for each set of
 * late parts that share code. It doesn't if every late part imports the whole of it.
 */
function keepWhole(module: URL, lateParts: Set<string>): void {
  const line = `\nimport "${module}";\n`;
  for (const part of lateParts) {
    if (part === module.href) continue;
    Deno.writeTextFileSync(new URL(part), line, { append: true, create: false });
  }
}

/** The bundler's main.js may only import the chunk that holds main.ts, which then takes its place. */
function ship(built: string, { entry, out }: { entry: string; out: string }): void {
  const names = Array.from(Deno.readDirSync(built), ({ name }) => name);
  const read = (name: string): string => Deno.readTextFileSync(`${built}/${name}`);
  const [first, ...others] = names.filter((name) => read(name).includes(ENTRY_MARK));
  if (!first || others.length > 0) throw new Error(`The ${entry} entry is not as expected`);
  for (const name of names.filter((name) => name === first || name !== "main.js")) {
    const text = read(name).replaceAll(`"./${first}"`, `"./${entry}.js"`);
    Deno.writeTextFileSync(`${out}/${name === first ? `${entry}.js` : name}`, text);
  }
}

async function bundle(entry: string, out: string): Promise<void> {
  const copy = new URL(`file://${Deno.realPathSync(Deno.makeTempDirSync())}/`);
  try {
    const lateParts = new Set(
      ["main.ts", "lib", "deno.json", "deno.lock"].flatMap((path) => copyTree(path, copy)),
    );
    const main = new URL("main.ts", copy);
    Deno.writeTextFileSync(main, `${ENTRY_MARK}\n${sourceOf(entry)}`);
    keepWhole(main, lateParts);
    // The first file has the command, and would otherwise get the second part through it.
    lateParts.delete(new URL(`lib/commands/${entry}.ts`, copy).href);
    if (SECOND_PARTS[entry]) keepWhole(new URL(SECOND_PARTS[entry], copy), lateParts);
    const { success } = await new Deno.Command(Deno.execPath(), {
      args: ["bundle", "--frozen", "--code-splitting", "--minify", "--outdir", "built", "main.ts"],
      cwd: copy,
    }).spawn().status;
    if (!success) throw new Error("deno bundle failed");
    ship(`${copy.pathname}built`, { entry, out });
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

const [out = "", ...entries] = Deno.args;
Deno.mkdirSync(out, { recursive: true });
await Promise.all(entries.map((entry) => bundle(entry, out)));
