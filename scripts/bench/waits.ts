/** How soon a wait wakes, and what waiting costs. */
import { encode } from "../../lib/system/text.ts";
import { sleep } from "../../lib/system/time.ts";
import { check, elapsed, median, medians, type Rig, type Row } from "./rig.ts";
import { logLine } from "./texts.ts";
import { cpuPercent, peakPrivateMemory, processesOf } from "./usage.ts";

/** Long enough for a waiter to be in place, and for the machine to fall idle. */
const SETTLE_MS = 30;

export async function* waits(rig: Rig): AsyncGenerator<Row> {
  yield* wakeUp(rig);
  yield* prompts(rig);
  yield* acrossAFlood(rig);
  yield* quietWaiters(rig);
}

/** Both sides start from a line written to a FIFO that a shell loop in the pane is reading. */
async function latency(
  rig: Rig,
  fifo: string,
  wait: () => Promise<unknown>,
  rounds = 100,
): Promise<number> {
  using trigger = await Deno.open(`${rig.dir}/${fifo}`, { write: true });
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const waiting = wait();
    await sleep(SETTLE_MS);
    times.push(await elapsed(() => (trigger.writeSync(encode("\n")), waiting)));
  }
  return median(times);
}

async function* wakeUp(rig: Rig): AsyncGenerator<Row> {
  await rig.sh("mkfifo print signal");
  const terminal = await rig.open("wake", "--cmd 'while read; do echo READY; done <print'");
  await rig.sh(
    `${rig.bareTmux} new -d "bash -c 'while read; do tmux wait-for -S go; done <signal'"`,
  );
  const ours = await latency(rig, "print", async () => {
    check((await terminal.wait({ pattern: "READY" })).status === "pattern-found", "the match");
  });
  const [program, ...args] = `${rig.bareTmux} wait-for go`.split(" ");
  const value = await latency(rig, "signal", () => new Deno.Command(program!, { args }).output());
  const baseline = { name: "`tmux wait-for -S` to its waiter's exit", value };
  yield {
    work: "From a printed line to a library `wait`'s return",
    ours,
    unit: "ms",
    baseline,
    atMost: 0.5,
  };
}

async function* prompts(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("asks");
  const programs = {
    "`read -p`": `bash -c 'read <ask; read -p "Name: "'`,
    "Python's `getpass`": `python3 -c 'import getpass; open("ask").readline(); getpass.getpass()'`,
    "Node's `readline`":
      `node -e 'fs.readFileSync("ask"); readline.createInterface(process.stdin, process.stdout).question("? ", process.exit.bind(0, 0))'`,
  };
  await rig.sh("mkfifo ask");
  for (const [name, command] of Object.entries(programs)) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      const asked = terminal.run(command);
      await Deno.writeTextFile(`${rig.dir}/ask`, "\n");
      times.push(await elapsed(async () => check((await asked).status === "awaiting-input", name)));
      await terminal.send({ enter: true, done: true });
    }
    yield {
      work: `From a prompt to \`awaiting-input\`: ${name}`,
      ours: median(times),
      unit: "ms",
      atMost: 240,
    };
  }
}

async function* acrossAFlood(rig: Rig): AsyncGenerator<Row> {
  rig.writeLines("log", 20e6, logLine);
  const terminal = await rig.open("flood");
  const produce = async (
    copies: number,
    flags: string[],
  ): Promise<{ ms: number; peak: number }> => {
    const command = `for ((n = 0; n < ${copies}; n++)); do cat log; done; echo THE END`;
    const waiter = new Deno.Command(rig.bin, {
      args: ["run", "flood", command, "--check", ...flags],
      cwd: rig.dir,
      stdout: "null",
    }).spawn();
    const peak = await peakPrivateMemory(waiter.pid, waiter.status);
    check((await waiter.status).success, "the flood");
    return { ms: (await terminal.wait({ done: true })).duration_ms!, peak };
  };
  const pattern = ["--pattern", "^THE END$|panic: \\w+"];
  const runs = { tenth: [], watched: [], alone: [] } as Record<
    string,
    { ms: number; peak: number }[]
  >;
  await medians(3, [
    async () => runs.tenth!.push(await produce(1, pattern)),
    async () => runs.watched!.push(await produce(10, pattern)),
    async () => runs.alone!.push(await produce(10, [])),
  ]);
  const of = (name: string, field: "ms" | "peak"): number =>
    median(runs[name]!.map((run) => run[field]));
  const row = {
    work: "200 MB of output under a pattern wait",
    ours: of("watched", "ms"),
    unit: "ms",
  } as const;
  yield { ...row, baseline: { name: "with no pattern", value: of("alone", "ms") }, atMost: 1.2 };
  yield {
    ...row,
    work: "The same",
    baseline: { name: "ten times 20 MB", value: 10 * of("tenth", "ms") },
    atMost: 1.2,
  };
  yield {
    work: "The waiter's private memory",
    ours: of("watched", "peak"),
    unit: "MB",
    baseline: { name: "over 20 MB", value: of("tenth", "peak") },
  };
}

async function* quietWaiters(rig: Rig): AsyncGenerator<Row> {
  const names = Array.from({ length: 50 }, (_, index) => `quiet${index}`);
  for (const [index, name] of names.entries()) {
    const terminal = await rig.open(name);
    if (index % 2) await terminal.run("sleep 999", { timeout: 0 });
  }
  const waiters = names.map((name) =>
    new Deno.Command(rig.bin, {
      args: ["wait", name, "--pattern", "never"],
      cwd: rig.dir,
      stdout: "null",
    })
      .spawn()
  );
  await sleep(15_000);
  const ours = await cpuPercent(
    [...processesOf(rig, names), ...waiters.map(({ pid }) => pid)],
    20_000,
  );
  for (const waiter of waiters) waiter.kill();
  yield {
    work: "50 waiters on quiet terminals, half of them running `sleep`: share of a core",
    ours,
    unit: "%",
    atMost: 1,
  };
}
