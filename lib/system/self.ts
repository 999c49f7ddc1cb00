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

/** With no /proc, `Deno.execPath()` panics. An installed bundle has its Deno beside it. */
function denoPath(): string {
  if (Deno.build.os !== "linux" || attempt(() => Deno.lstatSync("/proc/self/exe"))) {
    return Deno.execPath();
  }
  const found = findProgram(fromFileUrl(new URL("deno", Deno.mainModule)), undefined) ??
    findProgram("deno", variable("PATH"));
  if (found) return found;
  throw new PairmuxError(
    "E_STATE",
    "cannot find Deno without /proc: mount it, or put deno on PATH",
  );
}

/**
 * The command line that starts pairmux. When this is a library, that is not the running program.
 */
export function selfCommand(): string[] {
  // The build gives its entry this name, because Deno 1.41 has no other way to tell that it is
  // compiled.
  if (Deno.mainModule.endsWith("/compiled.js")) return [Deno.execPath()];
  if (import.meta.url.endsWith(".js")) {
    return [denoPath(), ...DENO_FLAGS, ...BUNDLE_FLAGS, fromFileUrl(Deno.mainModule)];
  }
  const root = fromFileUrl(new URL("../..", import.meta.url));
  return [denoPath(), ...DENO_FLAGS, "--config", `${root}deno.json`, `${root}main.ts`];
}
