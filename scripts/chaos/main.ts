/**
 * Usage: deno task chaos [--seed 1] [--commands 10000] [--kills 500] [--clients 8] [--terminals 8]
 *
 * Exits 1 on a wrong result, a double run, a hang, an unreported gap or a job in the wrong project,
 * and then keeps its files. The terminals are shared between two projects, which use the same names.
 * The seed fixes the commands and the order of the kills. Where each kill lands is up to the clock.
 */
import { parseArgs } from "@std/cli/parse-args";
import { print, printError } from "../../lib/fronts/cli/stdio.ts";
import { type Sizes, Storm } from "./storm.ts";

const sizes: Sizes = { seed: 1, commands: 10_000, kills: 500, clients: 8, terminals: 8 };
const { _: operands, ...given } = parseArgs(Deno.args);
const isSize = ([name, value]: [string, unknown]): boolean =>
  Object.hasOwn(sizes, name) && Number.isInteger(value) && (value as number) >= 0;
if (operands.length > 0 || !Object.entries(given).every(isSize)) {
  printError(`usage: chaos ${Object.keys(sizes).map((name) => `[--${name} N]`).join(" ")}\n`);
  Deno.exit(2);
}
Object.assign(sizes, given);

const folder = Deno.makeTempDirSync({ prefix: "pairmux-chaos-" });
Deno.env.set("PAIRMUX_STATE_DIR", `${folder}/state`);
Deno.env.delete("PAIRMUX_SOCKET");
const storm = new Storm(folder, sizes);
const startedAt = Date.now();
await storm.run();

const seconds = Math.round((Date.now() - startedAt) / 1000);
const { faults, counts } = storm;
const figures = { ...sizes, ...Object.fromEntries(Object.entries(counts).sort()), seconds };
for (const [name, value] of Object.entries(figures)) print(`${name}: ${value}\n`);
print(`faults: ${faults.length}\n${faults.slice(0, 30).map((fault) => `  ${fault}\n`).join("")}`);
if (faults.length > 0) print(`its files are in ${folder}\n`);
else Deno.removeSync(folder, { recursive: true });
Deno.exit(faults.length > 0 ? 1 : 0);
