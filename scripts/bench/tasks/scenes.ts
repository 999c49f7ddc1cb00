/** Everyday tasks, as an agent that knows only its skill would do them, with the real programs. */
import { retryUntil } from "../../../lib/mod.ts";
import type { Agent } from "./agent.ts";

export interface Task {
  name: string;
  files: Record<string, string>;
  play(agent: Agent, port: number): Promise<void>;
  /** The same with no terminal, where that can do the job. */
  piped?(agent: Agent): Promise<void>;
}

const SEARCH = "log t --cmd last --grep 'error|FAIL' --context 2 --max 20";
/** Shorter than an agent would give. A deadline costs the same calls and tokens however long. */
const TIMEOUT = "--timeout 20s";

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** The agent's own turn takes longer than a rebuild, so that has ended before its next call. */
async function untilPrinted(agent: Agent, text: string, count: number): Promise<void> {
  const line = `pairmux log t --cmd last --grep '${text}' --raw | wc -l`;
  await retryUntil(async () => Number(await agent.unpaid(line)) >= count, { interval: 300 });
}

/** Starts a watcher, and then makes each edit and reads the verdict on it. */
async function watch(
  agent: Agent,
  { command, cycleEnd, file, edits }: {
    command: string;
    cycleEnd: string;
    file: string;
    edits: [text: string, facts: RegExp[]][];
  },
): Promise<void> {
  const settles = agent.knows("--settled");
  await agent.call(
    `run t '${command}' --create ${settles ? "--settled" : `--pattern '${cycleEnd}'`}`,
  );
  await agent.learn([new RegExp(cycleEnd)]);
  for (const [at, [text, facts]] of edits.entries()) {
    const { cursor } = agent;
    agent.edit(file, text);
    await untilPrinted(agent, cycleEnd, at + 2);
    await agent.call(
      settles ? "wait t --settled" : `wait t --pattern '${cycleEnd}' --since ${cursor}`,
    );
    await agent.learn(facts, agent.hint("peek"), SEARCH);
  }
}

const sum = (total: number): string =>
  `import { expect, test } from "vitest";\ntest("adds up", () => expect(1 + 2).toBe(${total}));\n`;

const PAGE = '<script type="module" src="/main.js"></script>\n';

const FAILING_SERVER = `import { createServer } from "node:http";
createServer((request, response) => {
  if (!globalThis.compiled) console.log("Error: Unexpected token in app/page.js:3:1");
  globalThis.compiled = true;
  console.log(" GET / 500 in " + Math.ceil(20 * Math.random()) + "ms");
  response.writeHead(500).end();
}).listen(Number(process.argv[2]), "127.0.0.1");
`;

const PYTEST_FACTS = [/test_case_120/, /assert 120 == 121/];

export const TASKS: Task[] = [
  {
    name: "`make -k`: 80 files with warnings, one with an error",
    files: {
      Makefile: "CFLAGS = -Wall\nall: $(patsubst %.c,%.o,$(sort $(wildcard *.c)))\n",
      ...Object.fromEntries(times(80, (n) => [
        `unit${10 + n}.c`,
        `int unit${n}(void) {\n  int spare;\n  return ${n === 30 ? "missing" : n};\n}\n`,
      ])),
    },
    async play(agent) {
      await agent.call("run t 'make -k -j4' --create");
      await agent.learn([/unit40.c:3:10: error/], agent.hint("log"));
    },
    async piped(agent) {
      await agent.shell("make -k -j4");
      await agent.learn([/unit40.c:3:10: error/]);
    },
  },
  {
    name: "`tsc --watch`: start, and fix the error",
    files: {
      "tsconfig.json": '{"compilerOptions":{"noEmit":true,"types":[],"lib":["es5"]}}',
      "a.ts": 'export const a: number = "one";\n',
    },
    play: (agent) =>
      watch(agent, {
        command: "tsc --watch",
        cycleEnd: "Watching for",
        file: "a.ts",
        edits: [["export const a: number = 1;\n", [/Found 0 errors/]]],
      }),
  },
  {
    name: "`vitest`: start, break a test, mend it",
    files: { "sum.test.js": sum(3) },
    play: (agent) =>
      watch(agent, {
        command: "vitest --watch",
        cycleEnd: "for file changes",
        file: "sum.test.js",
        edits: [[sum(4), [/adds up/, /expected 3 to be 4/]], [sum(3), [/PASS|1 passed/]]],
      }),
  },
  {
    name: "A server that answers 500, under `--http`",
    files: { "server.mjs": FAILING_SERVER },
    async play(agent, port) {
      await agent.call(
        `run t 'node server.mjs ${port}' --create --http 127.0.0.1:${port} ${TIMEOUT}`,
      );
      await agent.learn([/500/, /Unexpected token/], agent.hint("peek"), agent.hint("log"));
    },
  },
  {
    name: "Vite: start, learn its address, then find a syntax error",
    files: { "index.html": PAGE, "main.js": "" },
    async play(agent, port) {
      await agent.call(`run t 'vite --host 127.0.0.1 --port ${port}' --create --port ${port}`);
      await agent.learn([/Local: +http/], agent.hint("peek"), "wait t --pattern Local --since cmd");
      agent.edit("main.js", "import { from;\n");
      await (await fetch(`http://127.0.0.1:${port}/main.js`)).body?.cancel();
      await untilPrinted(agent, "Internal server error", 1);
      await agent.call("peek t");
      await agent.learn([/Failed to parse source/], SEARCH);
    },
  },
  {
    name: "`pytest -v`: 150 tests, one failing, past the deadline",
    files: {
      "test_cases.py": "import time\n" +
        times(
          150,
          (n) =>
            `def test_case_${n}():\n    time.sleep(${n === 100 ? 8 : 0})\n    got = ${n}\n` +
            `    assert got == ${n === 120 ? n + 1 : n}\n`,
        ).join(""),
    },
    async play(agent) {
      await agent.call("run t 'pytest -v' --create --timeout 7s");
      const since = agent.knows("--done --since") ? ` --since ${agent.cursor}` : "";
      await agent.call(`wait t --done${since}`);
      await agent.learn(PYTEST_FACTS, agent.hint("log"));
    },
    async piped(agent) {
      await agent.shell("pytest -v");
      await agent.learn(PYTEST_FACTS);
    },
  },
  {
    name: "One line of 200,000 characters",
    files: {
      "bundle.js": `start;${times(20_000, (n) => `a${1e4 + n}=${n % 90 + 10};`).join("")}end\n`,
    },
    async play(agent) {
      await agent.call("run t 'cat bundle.js' --create");
      await agent.learn([/start;/, /;end/]);
    },
    piped: (agent) => agent.shell("cat bundle.js"),
  },
  {
    name: "`api` crashes while the agent works in `build`",
    files: { api: "echo up; until [ -e go ]; do sleep 0.05; done; echo out of memory; exit 1\n" },
    async play(agent) {
      await agent.call("run t 'sh api' --create --pattern up");
      agent.edit("go", "");
      await retryUntil(async () => (await agent.unpaid("pairmux peek t")).includes("exit 1"));
      await agent.call("run build 'echo built' --create");
      await agent.learn([/out of memory/], "ls", "peek t");
    },
  },
  {
    name: "Python: start, and five steps",
    files: {},
    async play(agent) {
      await agent.call("run t 'python3 -q' --create");
      for (const factor of [3, 5, 7, 11, 13]) {
        await agent.call(`send t --text '41 * ${factor}' --enter --done`);
        await agent.learn([new RegExp(`${41 * factor}`)]);
      }
    },
  },
];
