/** What one call costs, through each front. */
import { McpClient } from "./mcp_client.ts";
import { check, medians, type Rig, type Row } from "./rig.ts";
import { logLine } from "./texts.ts";

const ROUNDS = 100;

/** A command's round trip by bare tmux: type it, wait for its signal, read the screen. */
async function bareRoundTrip(rig: Rig): Promise<number> {
  const tmux = rig.bareTmux;
  await rig.sh(`${tmux} new -d -s trip -x 200 -y 50 'bash --norc'`);
  const trip =
    `${tmux} send -t trip 'echo hi; tmux wait-for -S done' Enter; ${tmux} wait-for done; ` +
    `${tmux} capture-pane -p -t trip`;
  check(/^hi$/m.test(await rig.sh(trip)), "bare tmux's echo");
  return (await rig.time(ROUNDS, [trip]))[0]!;
}

export async function* calls(rig: Rig): AsyncGenerator<Row> {
  yield* commandLine(rig);
  yield* deepInRepository(rig);
  yield* shells(rig);
  yield* opening(rig);
  yield* inProcess(rig);
  yield* besideAFlood(rig);
}

async function* commandLine(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("t");
  await terminal.run("seq 100");
  await rig.open("sink", "--cmd 'cat >/dev/null'");
  const loop = [
    "run t 'echo hi' --check",
    "peek t",
    "send sink --text x --enter",
    "log t --range 20:80",
    "wait t --done",
    "run t 'echo hi' --pattern hi",
    "wait t --file empty.js",
  ];
  const others = [
    "log t --grep 'error|FAIL'",
    "peek t --screen",
    "ls",
    "signal go",
  ];
  const all = [...loop, ...others];
  const [floor, ...times] = await rig.time(ROUNDS, [
    rig.emptyDeno,
    ...all.map((call) => `pairmux --json ${call}`),
  ]);
  for (const [index, call] of all.entries()) {
    yield {
      work: `CLI \`${call.replace(" --check", "")}\``,
      ours: times[index]!,
      unit: "ms",
      baseline: { name: "empty Deno", value: floor! },
      atMost: loop.includes(call) ? 1.3 : undefined,
    };
  }
}

/** Finding the project takes one look for `.git` at each level, whatever the repository holds. */
async function* deepInRepository(rig: Rig): AsyncGenerator<Row> {
  const deep = `${rig.dir}/repo${"/level".repeat(12)}`;
  await rig.sh(
    `mkdir -p ${deep}; cd repo; git init -q; seq 20000 | xargs touch; git add .
    pairmux new deep --no-rc; pairmux --socket flat new deep --no-rc`,
  );
  const run = "run deep 'echo hi' --check";
  const [flat, ours] = await rig.time(ROUNDS, [
    `cd ${deep}; pairmux --socket flat ${run}`,
    `cd ${deep}; pairmux ${run}`,
  ]);
  const work = "CLI `run`, 12 folders deep in 20,000 files";
  const baseline = { name: "the same with no projects", value: flat! };
  yield { work, ours: ours!, unit: "ms", baseline, atMost: 1.05 };
}

async function* shells(rig: Rig): AsyncGenerator<Row> {
  const names = ["bash", "zsh", "fish", "dash"];
  for (const name of names) await rig.open(name, `--shell ${name}`);
  const [bash, ...times] = await rig.time(
    ROUNDS,
    names.map((name) => `pairmux run ${name} 'echo hi' --check`),
  );
  for (const [index, ours] of times.entries()) {
    const work = `CLI \`run\` in ${names[index + 1]}`;
    yield { work, ours, unit: "ms", baseline: { name: "bash", value: bash! }, atMost: 1.3 };
  }
}

async function* opening(rig: Rig): AsyncGenerator<Row> {
  await rig.sh(`${rig.bareTmux} new -d -s keep`);
  const [deno, session, shell, ours] = await rig.time(
    20,
    [
      rig.emptyDeno,
      `${rig.bareTmux} new -d cat`,
      "bash -ic exit 2>/dev/null </dev/null",
      "pairmux new fresh",
    ],
    "pairmux kill fresh >/dev/null 2>&1 || :",
  );
  const baseline = { name: "two Deno starts, tmux and bash", value: 2 * deno! + session! + shell! };
  yield { work: "CLI `new`", ours: ours!, unit: "ms", baseline, atMost: 2 };
}

async function* inProcess(rig: Rig): AsyncGenerator<Row> {
  const baseline = { name: "bare tmux round trip", value: await bareRoundTrip(rig) };
  const terminal = await rig.open("live");
  await using mcp = await McpClient.start([rig.bin, "mcp", "serve"], rig.dir);
  const tool = async (name: string, args: object): Promise<unknown> =>
    (await mcp.call(`pairmux_${name}`, { terminal: "live", ...args })).structuredContent!.output;
  const sink = await rig.open("drain", "--cmd 'cat >/dev/null'");
  const works: Record<string, () => Promise<unknown>> = {
    "MCP `run`": async () => check(await tool("run", { command: "echo hi" }) === "hi", "MCP run"),
    "MCP `peek`": () => tool("peek", {}),
    "MCP `send`": () => tool("send", { terminal: "drain", text: "x", enter: true }),
    "MCP `log --range`": () => tool("log", { range: "20:80" }),
    "MCP `wait --done`": () => tool("wait", { done: true }),
    "Library `run`": async () =>
      check((await terminal.run("echo hi")).output === "hi", "library run"),
    "Library `peek`": () => terminal.peek(),
    "Library `send`": () => sink.send({ text: "x", enter: true }),
    "Library `log --range`": () => Array.fromAsync(terminal.log({ range: "20:80" })),
    "Library `wait --done`": () => terminal.wait({ done: true }),
  };
  for (const [work, call] of Object.entries(works)) {
    const [ours] = await medians(5 * ROUNDS, [call]);
    const isRun = work.endsWith("`run`");
    yield { work, ours: ours!, unit: "ms", ...isRun && { baseline, atMost: 0.5 } };
  }
}

async function* besideAFlood(rig: Rig): AsyncGenerator<Row> {
  const loud = await rig.open("loud", "--max-journal 64M");
  rig.writeLines("log", 20e6, logLine);
  const time = async (): Promise<number> =>
    (await rig.time(ROUNDS, ["pairmux run t 'echo hi' --check"]))[0]!;
  const baseline = { name: "with none", value: await time() };
  await loud.run("while cat log; do :; done", { pattern: "INFO" });
  const ours = await time();
  check((await loud.peek()).status === "running", "the flood");
  await loud.kill();
  yield { work: "CLI `run` while another terminal floods", ours, unit: "ms", baseline, atMost: 2 };
}
