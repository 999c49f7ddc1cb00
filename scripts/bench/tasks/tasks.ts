/** What everyday tasks cost an agent in calls and tokens, beside the released version and a pipe. */
import { quote } from "../../../lib/shell/quote.ts";
import { type Benchmark, type Rig, ROOT, type Row } from "../rig.ts";
import { Agent, type Cost } from "./agent.ts";
import { INTERACTIVE_TASKS } from "./interactive_scenes.ts";
import { type Task, TASKS } from "./scenes.ts";

const RELEASE = "c71517a";
const PACKAGES = "typescript@5.9 vite@7 vitest@3 create-vite@9.4.1 create-next-app@16.4.3";

export const tasks: Benchmark = async function* (rig) {
  await rig.sh(
    `type make gcc pytest node python3 whiptail vim >/dev/null
    echo {} >package.json; npm install --no-audit --no-fund ${PACKAGES} >&2
    mkdir released; cd released; git -C ${quote(ROOT)} archive ${RELEASE} | tar x
    ln -s ${quote(ROOT)}/.tools .tools; scripts/install --prefix prefix >&2`,
    { realHome: true },
  );
  const totals = { ours: { calls: 0, tokens: 0 }, released: { calls: 0, tokens: 0 } };
  for (const task of [...TASKS, ...INTERACTIVE_TASKS]) {
    const ours = await played(rig, { task, prefix: "prefix" });
    const released = await played(rig, { task, prefix: "released/prefix" });
    yield* rows(task.name, { ours, released, atMost: 1 });
    if (task.piped) {
      const { tokens } = await played(rig, {
        task: { ...task, play: task.piped },
        prefix: "prefix",
      });
      yield {
        work: "The same",
        ours: ours.tokens,
        unit: "tokens",
        baseline: { name: "a pipe", value: tokens },
      };
    }
    for (const unit of ["calls", "tokens"] as const) {
      totals.ours[unit] += ours[unit];
      totals.released[unit] += released[unit];
    }
  }
  yield* rows("In all", { ...totals, atMost: 0.5 });
};

function rows(
  work: string,
  { ours, released, atMost }: { ours: Cost; released: Cost; atMost: number },
): Row[] {
  return (["calls", "tokens"] as const).map((unit) => ({
    work: unit === "calls" ? work : "The same",
    ours: ours[unit],
    unit,
    baseline: { name: "0.1.0", value: released[unit] },
    atMost,
  }));
}

/** Plays a task in a folder of its own, with the program under `prefix` and its own skill. */
async function played(rig: Rig, { task, prefix }: { task: Task; prefix: string }): Promise<Cost> {
  const dir = Deno.makeTempDirSync({ dir: rig.dir });
  const cwd = `${dir}/work`;
  Deno.mkdirSync(cwd);
  for (const [name, text] of Object.entries(task.files)) {
    Deno.writeTextFileSync(`${cwd}/${name}`, text);
  }
  const bin = `${rig.dir}/${prefix}/bin`;
  const env = {
    PATH: `${bin}:${rig.dir}/node_modules/.bin:${Deno.env.get("PATH")}`,
    PAIRMUX_STATE_DIR: `${dir}/state`,
  };
  await rig.sh(`${bin}/pairmux skill install --target ${dir}`);
  const agent = new Agent({ cwd, env, skill: Deno.readTextFileSync(`${dir}/pairmux/SKILL.md`) });
  try {
    await task.play(agent, freePort());
    return agent;
  } finally {
    await agent.unpaid("pairmux kill --all");
  }
}

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
