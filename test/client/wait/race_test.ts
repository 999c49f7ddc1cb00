/** Events fall at seeded random moments around a wait's start. PAIRMUX_RACE_ROUNDS sets how many. */
import { assert, assertEquals } from "@std/assert";
import { channel, open } from "../../../lib/mod.ts";
import { assertFields, test } from "../../support/sandbox.ts";
import { inSandbox } from "../../support/waits.ts";

const ROUNDS = Number(Deno.env.get("PAIRMUX_RACE_ROUNDS") ?? 25);
const SEED = Number(Deno.env.get("PAIRMUX_RACE_SEED") ?? 20_270_102);

/** Gives whole numbers below a bound. */
function seeded() {
  let state = SEED;
  return (bound) => (state = state * 48271 % 0x7fffffff) % bound;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const sleep = (ms) => ms === 0 ? ":" : `sleep ${ms / 1000}`;

test("no line is missed or seen twice, and no command's end is missed", async (box) => {
  const random = seeded();
  await using terminal = await open(inSandbox(box));
  for (let round = 0; round < ROUNDS; round++) {
    const lines = [0, 1, 2].map((index) => `hit ${round}.${index};`);
    const code = random(4);
    // Some lines come in pieces, and the last may never get its newline.
    const script = lines.map((line, index) => {
      const cut = random(line.length + 1);
      const newline = index === 2 && random(2) ? ":" : "echo";
      return `${sleep(random(12))}; printf %s '${line.slice(0, cut)}'; ${sleep(random(3))}; ` +
        `printf %s '${line.slice(cut)}'; ${sleep(random(3))}; ${newline}`;
    }).join("; ") + `; ${sleep(random(8))}; (exit ${code + 1})`;

    const pattern = "hit [\\d.]+;";
    let reply = random(2)
      ? await terminal.run(script, { pattern, timeout: 0 })
      : await terminal.peek().then(async ({ cursor }) => {
        await terminal.send({ text: script, enter: true });
        return { status: "sent", cursor };
      });
    const seen = [];
    for (let waits = 0; reply.status !== "done"; waits++) {
      assert(waits < 500, `round ${round} never ended`);
      if (reply.status === "pattern-found") seen.push(reply.output);
      await pause(random(15));
      // A short deadline puts the end of a wait among the events too.
      reply = await terminal.wait({ pattern, since: reply.cursor, timeout: random(2) * 30_000 });
    }
    assertEquals([seen, reply.exit_code], [lines, code + 1], `round ${round}: ${script}`);
  }
});

test("a command's end is never missed, and ends one wait for something else", async (box) => {
  const random = seeded();
  await using terminal = await open(inSandbox(box));
  for (let round = 0; round < ROUNDS; round++) {
    const result = { status: "done", exit_code: round % 200 + 1, output: `${round}` };
    const text = `${sleep(random(20))}; echo ${round}; (exit ${result.exit_code})`;
    await terminal.send({ text, enter: true });
    await pause(random(20));
    const condition = [{ done: true }, { pattern: "never" }, { file: `${box.work}/no` }][random(3)];
    assertFields(await terminal.wait({ ...condition, timeout: "30s" }), result);
    assertFields(await terminal.wait({ pattern: "never", timeout: 0 }), { status: "timeout" });
  }
});

test("no signal is missed or seen twice", async (box) => {
  const random = seeded();
  await using terminal = await open(inSandbox(box));
  const built = channel("built", terminal.home);
  const tmux = box.env.PAIRMUX_TMUX ?? "tmux";
  for (let round = 0; round < ROUNDS; round++) {
    const send = random(2) ? () => built.signal() : () => terminal.run(`${tmux} wait-for -S built`);
    const [result] = await Promise.all([
      pause(random(40)).then(() => built.wait({ timeout: "30s" })),
      pause(random(60)).then(send),
    ]);
    assertEquals([result, await built.wait({ timeout: 0 })], ["signalled", "timeout"], `${round}`);
  }
});
