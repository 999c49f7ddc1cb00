/** Reading and searching a large journal. */
import { JournalWriter } from "../../lib/journal/writer.ts";
import { quote } from "../../lib/shell/quote.ts";
import { GIB, MIB } from "../../lib/system/limits.ts";
import { encode } from "../../lib/system/text.ts";
import { check, type Rig, type Row } from "./rig.ts";
import { logLine } from "./texts.ts";

const COMMANDS_PER_GIB = 100_000;
/** The text repeats after this many commands, which no cache or automaton can make use of. */
const DISTINCT_COMMANDS = 3000;

/** Each of ours, and the same for `grep -nE`. */
const PATTERNS: [ours: string, greps?: string][] = [
  ["FAIL"],
  ["(?i)error|fail", "-i 'error|fail'"],
  ["\\d{3}-\\d{4}", "'[0-9]{3}-[0-9]{4}'"],
  ["^\\s+at "],
  ["[A-Z][a-z]+Exception"],
  ["请稍候 cache"],
  ["\\[cache\\].*commit.* 99ms$"],
  ["[a-z]{7} [a-z]{7} [a-z]{7} [a-z]{7}"],
  ["."],
];

/** Fills a journal through the real writer, and opens a terminal on it. Returns its last line. */
async function fill(
  rig: Rig,
  name: string,
  bytes: number,
): Promise<{ lines: number; commands: number }> {
  const folder = `${rig.folderOf(name)}/journal`;
  const writer = new JournalWriter(folder, { maxBytes: 0, onRefused: () => check(false, "disk") });
  const outputs: [Uint8Array, number][] = [];
  for (let command = 0, index = 0; writer.end.offset < bytes; command++) {
    if (command < DISTINCT_COMMANDS) {
      let text = "";
      const first = index;
      while (text.length < GIB / COMMANDS_PER_GIB - 170) text += logLine(index++) + "\n";
      outputs.push([encode(text), index - first]);
    }
    writer.begin({ text: `make step-${command}`, cwd: "/" });
    writer.append(...outputs[command % DISTINCT_COMMANDS]!);
    writer.finish(0);
  }
  writer.close();
  await rig.open(name, "--max-journal 0");
  return { lines: writer.end.lines, commands: writer.lastCommand };
}

/** Peak resident memory of a command line's processes, in MB. */
export async function peakMemory(rig: Rig, line: string): Promise<number> {
  const script =
    "import resource, subprocess, sys; subprocess.run(sys.argv[1], shell=True, check=True); " +
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
  return Number(await rig.sh(`python3 -c ${quote(script)} ${quote(`${line} | cat >/dev/null`)}`)) /
    1024;
}

export async function* journal(rig: Rig): AsyncGenerator<Row> {
  const sizes = { small: await fill(rig, "small", MIB), large: await fill(rig, "large", GIB) };
  const lookUps: Record<string, (name: "small" | "large") => string> = {
    "log --range": (name) =>
      `log ${name} --range ${sizes[name].lines >> 1}:${(sizes[name].lines >> 1) + 60}`,
    "log --cmd": (name) => `log ${name} --cmd ${sizes[name].commands >> 1}`,
    "log --cmds --tail 20": (name) => `log ${name} --cmds --tail 20`,
    "peek": (name) => `peek ${name}`,
    "run": (name) => `run ${name} true`,
  };
  for (const [call, line] of Object.entries(lookUps)) {
    const [small, ours] = await rig.time(60, [
      `pairmux --json ${line("small")}`,
      `pairmux --json ${line("large")}`,
    ]);
    const work = `\`${call}\` on 1 GiB and ${sizes.large.commands} commands`;
    yield {
      work,
      ours: ours!,
      unit: "ms",
      baseline: { name: "on 1 MiB", value: small! },
      atMost: 1.2,
    };
  }
  const peaks = [];
  for (const line of Object.values(lookUps)) {
    peaks.push(await peakMemory(rig, `pairmux --json ${line("large")}`));
  }
  yield { work: "Those calls' peak memory", ours: Math.max(...peaks), unit: "MB", atMost: 100 };

  await rig.sh(`cat ${rig.folderOf("large")}/journal/*.log >text`);
  const everything = "pairmux log large --range 1:end --raw";
  await rig.sh(`${everything} | cmp - text`);
  const [cat, raw, json] = await rig.time(3, ["cat text", everything, `${everything} --json`]);
  const baseline = { name: "cat", value: cat! };
  yield { work: "`log --range 1:end --raw`", ours: raw!, unit: "ms", baseline, atMost: 3 };
  yield {
    work: "Its peak memory",
    ours: await peakMemory(rig, everything),
    unit: "MB",
    atMost: 100,
  };
  yield { work: "The same as JSON", ours: json!, unit: "ms", baseline, atMost: 4 };

  yield* searches(rig);
  await rig.sh("rm text");
  yield* shorterSearch(rig);
}

async function* searches(rig: Rig): AsyncGenerator<Row> {
  for (
    const [pattern, greps = quote(pattern)] of [["error|FAIL"], ...PATTERNS] as typeof PATTERNS
  ) {
    const ours = `pairmux log large --raw --grep ${quote(pattern)}`;
    const theirs = `LC_ALL=C grep -nE ${greps} text`;
    // Headers are the only lines that one finds and the other doesn't.
    await rig.sh(`cmp <(${ours}) <(${theirs} | LC_ALL=C grep -v '^[0-9]*:\\$ ')`);
    const [time, grep] = await rig.time(3, [ours, theirs]);
    const row = { work: `\`log --grep '${pattern}'\``, ours: time!, unit: "ms" } as const;
    const isHeadline = pattern === "error|FAIL";
    yield { ...row, baseline: { name: "GNU grep", value: grep! }, atMost: isHeadline ? 0.5 : 3 };
    if (!isHeadline || !await rig.sh("command -v rg || :")) continue;
    const [ripgrep] = await rig.time(3, [`rg -n ${greps} text`]);
    yield { ...row, work: "The same", baseline: { name: "ripgrep", value: ripgrep! } };
  }
}

/** At this size, starting Deno and warming V8 up are a fair share of the time. */
async function* shorterSearch(rig: Rig): AsyncGenerator<Row> {
  await fill(rig, "medium", 200e6);
  await rig.sh(`cat ${rig.folderOf("medium")}/journal/*.log >text`);
  const ours = "pairmux log medium --raw --grep 'panic|FATAL'";
  const theirs = "LC_ALL=C grep -nE 'panic|FATAL' text";
  await rig.sh(`cmp <(${ours}) <(${theirs})`);
  // grep fails when it finds nothing.
  const [time, value] = await rig.time(11, [ours, `${theirs} || :`]);
  const baseline = { name: "GNU grep", value: value! };
  const work = "`log --grep 'panic|FATAL'` on 200 MB";
  yield { work, ours: time!, unit: "ms", baseline, atMost: 0.5 };
  await rig.sh("rm text");
}
