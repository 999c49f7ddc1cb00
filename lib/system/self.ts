/** How this program was started, and so how to start it again. */
import { fromFileUrl } from "../vendor/path.js";
import { variable } from "./environment.ts";
import { PairmuxError } from "./errors.ts";
import { attempt, findProgram } from "./files.ts";
import v8Flags from "./v8_flags.txt" with { type: "text" };

/**
 * With `--no-lazy`, Deno's code cache holds every function compiled, which saves a call 3 ms. The
 * baseline compiler costs a short call up to 2 ms and gains it nothing. A small young generation
 * keeps a recorder small. The launchers read the same file: the cache is good for only one set.
 */
const DENO_FLAGS = ["run", "-A", "-q", `--v8-flags=${v8Flags.trim()}`];
const BUNDLE_FLAGS = ["--no-config", "--no-lock", "--no-npm", "--no-remote"];

/** Where the running executable was started from. An upgrade may since have replaced or removed it. */
function startedFrom(): string | undefined {
  if (Deno.build.os !== "linux") return attempt(() => Deno.execPath());
  // `Deno.execPath()` panics with no /proc, and fails once the file has been replaced.
  return attempt(() => Deno.readLinkSync("/proc/self/exe"))?.replace(/ \(deleted\)$/, "");
}

/** The running executable, or else what has taken its place: beside the bundle, or on PATH. */
function executable(name: "deno" | "pairmux"): string {
  const beside = name === "deno" && attempt(() => fromFileUrl(new URL(name, Deno.mainModule)));
  for (const candidate of [startedFrom(), beside, name]) {
    const found = candidate && findProgram(candidate, variable("PATH"));
    if (found) return found;
  }
  throw new PairmuxError(
    "E_STATE",
    `cannot find the running ${name}, as it was removed or /proc is not mounted; put ${name} on ` +
      "PATH, and start this program again",
  );
}

/**
 * The command line that starts pairmux. When this is a library, that is not the running program.
 * @param entry Which of the bundle's entries to start, where it is a bundle.
 */
export function selfCommand(entry: "main" | "recorder" = "main"): string[] {
  // The build gives its entry this name, because Deno 1.41 has no other way to tell that it is
  // compiled.
  if (Deno.mainModule.endsWith("/compiled.js")) return [executable("pairmux")];
  if (import.meta.url.endsWith(".js")) {
    const file = fromFileUrl(new URL(`${entry}.js`, Deno.mainModule));
    return [executable("deno"), ...DENO_FLAGS, ...BUNDLE_FLAGS, file];
  }
  const root = fromFileUrl(new URL("../..", import.meta.url));
  return [executable("deno"), ...DENO_FLAGS, "--config", `${root}deno.json`, `${root}main.ts`];
}
