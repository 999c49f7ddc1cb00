/**
 * Usage: deno task cause LOGS.jsonl
 *
 * Writes the scorer's weights again, from two thirds of the projects in a file of labelled logs,
 * and names the rest, by which to judge them.
 */
import { print } from "../../lib/fronts/cli/stdio.ts";
import { fitWeights, type Log } from "./fit.ts";

const [path] = Deno.args;
if (!path) throw new Error("usage: deno task cause LOGS.jsonl");
const logs: Log[] = Deno.readTextFileSync(path).trim().split("\n").map((line) => JSON.parse(line));
const projectOf = ({ id }: Log): string => id.replace(/\/[^/]*$/, "");
const heldOut = [...new Set(logs.map(projectOf))].sort().filter((_, at) => at % 3 === 2);
const weights = fitWeights(logs.filter((log) => !heldOut.includes(projectOf(log))));

const rows = (table: object): string =>
  Object.entries(table).map(([name, value]) =>
    `    ${name}: ${JSON.stringify(value).replaceAll(",", ", ")},`
  ).join("\n");
Deno.writeTextFileSync(
  new URL("../../lib/client/cause/weights.ts", import.meta.url),
  `/** Written by \`deno task cause\`. Each weight adds to the logarithm of a line's odds. */
import type { Weights } from "./score.ts";

export const WEIGHTS: Weights = {
  base: ${weights.base},
  // In the line itself, just above it, just below it, and around it.
  wordings: {
${rows(weights.wordings)}
  },
  measures: {
${rows(weights.measures)}
  },
};
`,
);
print(`Held out:\n${heldOut.join("\n")}\n`);
