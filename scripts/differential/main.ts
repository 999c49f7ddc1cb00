/**
 * Usage: deno task differential [--seed 1] [--scripts 2000] [SHELL...]
 *
 * Runs so many generated scripts in each of bash, zsh and dash, half of them with an rc file. Exits
 * 1 if any gives another output, exit code or file through `run` than in the shell itself.
 */
import { parseArgs } from "@std/cli/parse-args";
import { print } from "../../lib/fronts/cli/stdio.ts";
import { compare } from "./compare.ts";
import type { ShellName } from "./generate.ts";

const SHOWN = 5;

const { _: named, seed = 1, scripts = 2000 } = parseArgs(Deno.args);
let differing = 0;
for (const shell of (named.length > 0 ? named : ["bash", "zsh", "dash"]) as ShellName[]) {
  for (const withRc of [false, true]) {
    const folder = Deno.makeTempDirSync({ prefix: "pairmux-differential-" });
    const half = Math.ceil(Number(scripts) / 2);
    const trial = { shell, withRc, folder, seed: 2 * Number(seed) + Number(withRc), scripts: half };
    const differences = await compare(trial);
    Deno.removeSync(folder, { recursive: true });
    differing += differences.length;
    print(`${shell}, ${withRc ? "with" : "no"} rc: ${differences.length} of ${half} differ\n`);
    for (const { script, expected, actual } of differences.slice(0, SHOWN)) {
      print(
        `${script}\n  script: ${JSON.stringify(expected)}\n  run:    ${JSON.stringify(actual)}\n`,
      );
    }
  }
}
Deno.exit(differing > 0 ? 1 : 0);
