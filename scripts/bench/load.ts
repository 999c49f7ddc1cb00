/** Many terminals, and a recorder's memory. */
import { processInfo } from "../../lib/system/processes.ts";
import { sleep } from "../../lib/system/time.ts";
import { check, type Rig, type Row } from "./rig.ts";
import { logLine } from "./texts.ts";
import { cpuPercent, peakPrivateMemory, privateMemory, processesOf, recorderOf } from "./usage.ts";

const REST_MS = 10_000;

/** Copies a real dead terminal's folder under new names. */
function addDead(rig: Rig, from: number, to: number): void {
  const original = rig.folderOf("dead");
  const state = Deno.readTextFileSync(`${original}/state.json`);
  for (let index = from; index < to; index++) {
    const folder = original.replace(/dead@(?=[^/]*$)/, `dead${index}@`);
    Deno.mkdirSync(`${folder}/journal`, { recursive: true });
    Deno.writeTextFileSync(
      `${folder}/state.json`,
      state.replace('"name":"dead"', `"name":"dead${index}"`)
        .replace('"key":"dead@', `"key":"dead${index}@`),
    );
    for (const { name } of Deno.readDirSync(`${original}/journal`)) {
      Deno.linkSync(`${original}/journal/${name}`, `${folder}/journal/${name}`);
    }
  }
}

export async function* load(rig: Rig): AsyncGenerator<Row> {
  const names = Array.from({ length: 100 }, (_, index) => `live${index}`);
  for (const name of names) await rig.open(name);
  await rig.sh("pairmux --socket alone new t --no-rc");
  const [one, many] = await rig.time(100, [
    "pairmux --socket alone run t 'echo hi' --check",
    "pairmux run live50 'echo hi' --check",
  ]);
  yield {
    work: "`run` with 100 live terminals",
    ours: many!,
    unit: "ms",
    baseline: { name: "with one", value: one! },
    atMost: 1.2,
  };

  await sleep(10_000);
  const idle = await cpuPercent(processesOf(rig, names), 20_000);
  yield { work: "100 idle terminals: share of a core", ours: idle, unit: "%", atMost: 1 };

  await (await rig.open("dead")).run("echo bye; exit");
  addDead(rig, 1, 1000);
  check(JSON.parse(await rig.sh("pairmux --json ls")).terminals.length === 1100, "ls");
  const [floor, thousand] = await rig.time(30, [rig.emptyDeno, "pairmux --json ls"]);
  const work = "`ls` of 100 live and 1,000 dead";
  yield {
    work,
    ours: thousand!,
    unit: "ms",
    baseline: { name: "empty Deno", value: floor! },
    atMost: 4,
  };
  addDead(rig, 1000, 10_000);
  const [ours] = await rig.time(10, ["pairmux --json ls"]);
  yield {
    work: "The same with 10,000 dead",
    ours: ours!,
    unit: "ms",
    baseline: { name: "with 1,000", value: thousand! },
    atMost: 10,
  };
}

export async function* memory(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("t");
  await terminal.run("echo hi");
  const recorder = recorderOf(rig, "t");
  yield {
    work: "A recorder's private memory, idle",
    ours: privateMemory(recorder),
    unit: "MB",
    atMost: 16,
  };
  const server = processInfo(processInfo(recorder)!.parent)!.parent;
  yield {
    work: "Its terminal's own tmux server",
    ours: privateMemory(server),
    unit: "MB",
    atMost: 2,
  };
  rig.writeLines("log", 2 ** 26, logLine);
  const flood = terminal.run("for n in {1..80}; do cat log; done", { timeout: Infinity });
  yield {
    work: "During a 5 GiB flood",
    ours: await peakPrivateMemory(recorder, flood),
    unit: "MB",
    atMost: 64,
  };
  check((await flood).exit_code === 0, "the flood");
  const atRest = (): Promise<number> => sleep(REST_MS).then(() => privateMemory(recorder));
  yield { work: "10 s after it", ours: await atRest(), unit: "MB", atMost: 16 };
  const disk = parseInt(await rig.sh("du -sm state"));
  yield { work: "Disk used by then", ours: disk, unit: "MB", atMost: 2048 };

  const afterCommands = async (count: number): Promise<number> => {
    for (let done = 0; done < count; done++) {
      check((await terminal.run(`echo ${done}`)).output === `${done}`, "a command");
    }
    return await atRest();
  };
  const baseline = { name: "after 10,000", value: await afterCommands(10_000) };
  const ours = await afterCommands(90_000);
  yield { work: "10 s after 100,000 commands", ours, unit: "MB", baseline, atMost: 1.05 };
}
