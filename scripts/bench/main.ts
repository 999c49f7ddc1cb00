/** `deno task bench [--peers] [GROUP…]` prints each measurement beside its baseline, as Markdown. */
import { parseArgs } from "@std/cli/parse-args";
import { print, printError } from "../../lib/fronts/cli/stdio.ts";
import { calls } from "./calls.ts";
import { floods } from "./floods.ts";
import { journal } from "./journal.ts";
import { load, memory } from "./load.ts";
import { peers } from "./peers.ts";
import { type Benchmark, Rig, type Row } from "./rig.ts";
import { shaper } from "./shaper.ts";
import { steps } from "./steps.ts";
import { tasks } from "./tasks/tasks.ts";
import { waits } from "./waits.ts";

const GROUPS: Record<string, Benchmark> = {
  calls,
  steps,
  journal,
  floods,
  shaper,
  waits,
  load,
  memory,
  tasks,
  peers,
};

function figure(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(value < 1 ? 2 : 3)));
}

function line({ work, ours, unit, baseline, atMost }: Row): string {
  const judged = baseline ? ours / baseline.value : ours;
  const target = atMost === undefined
    ? ""
    : `≤ ${figure(atMost)}${baseline ? "x" : ` ${unit}`}${judged <= atMost ? "" : " **missed**"}`;
  const cells = [
    work,
    `${figure(ours)} ${unit}`,
    baseline ? `${baseline.name}, ${figure(baseline.value)} ${unit}` : "",
    baseline ? `${figure(judged)}x` : "",
    target,
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
}

const { _: operands, peers: withPeers, ...unknown } = parseArgs(Deno.args, { boolean: ["peers"] });
const named = operands.map(String);
if (Object.keys(unknown).length > 0 || named.some((name) => !Object.hasOwn(GROUPS, name))) {
  printError(`usage: deno task bench [--peers] [${Object.keys(GROUPS).join(" | ")}]…\n`);
  Deno.exit(2);
}
await using rig = new Rig();
await rig.install();
for (const [name, benchmark] of Object.entries(GROUPS)) {
  const wanted = name === "peers" ? withPeers : named.length === 0;
  if (!wanted && !named.includes(name)) continue;
  print(
    `\n### ${name}\n\n| Work | pairmux | Baseline | Ratio | Target |\n${"| --- ".repeat(5)}|\n`,
  );
  for await (const row of benchmark(rig)) print(line(row));
  await rig.reset();
}
