import { runProgram } from "../system/subprocess.ts";
import { within } from "../system/time.ts";
import type * as Re2js from "./re2js.d.ts";

const SPECIFIER = "npm:re2js@2.12.0";
const FETCH_MS = 30_000;

/**
 * Beside a package.json, Deno looks for npm packages in that project's node_modules alone. A program
 * there that imports our library gets re2js from Deno's own cache, through a Deno that runs in `/`.
 */
export async function loadRe2js(): Promise<typeof Re2js> {
  try {
    return await import("./re2js.js");
  } catch (error) {
    const locate = `import "${SPECIFIER}"; console.log(import.meta.resolve("${SPECIFIER}"))`;
    const found = await within(
      FETCH_MS,
      (signal) => runProgram([Deno.execPath(), "eval", "--no-config", locate], { signal }),
    );
    if (!found?.success) throw error;
    return await import(found.stdout.trim());
  }
}
