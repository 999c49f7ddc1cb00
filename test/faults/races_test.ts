import { assert, assertEquals } from "@std/assert";
import { assertError, serversOf, untilNothingRuns } from "../support/faults.ts";
import { assertFields, ROOT, test } from "../support/sandbox.ts";

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, at) => work(at)));

test("of 12 that open one name at once, one wins; of 8 runs on it, none crosses", async (box) => {
  const opened = await times(12, () => box.json("new", "--name", "t"));
  const losers = opened.filter(({ status }) => status !== "created");
  assertEquals(losers.length, 11);
  for (const loser of losers) assertError(loser, "E_EXISTS");
  assertEquals(
    Array.from(Deno.readDirSync(`${box.state}/default/run`)).filter((entry) => entry.isDirectory)
      .length,
    1,
  );

  const runs = await times(8, (at) => box.run(`echo ${at} | tee -a ran; sleep .05; (exit ${at})`));
  const ran = Deno.readTextFileSync(`${box.work}/ran`).trim().split("\n").map(Number).sort();
  assertEquals(ran, runs.flatMap(({ ok }, at) => ok ? at : []));
  for (const [at, reply] of runs.entries()) {
    if (reply.ok) assertFields(reply, { status: "done", exit_code: at, output: `${at}` });
    else assertError(reply, "E_BUSY", /not delivered/);
  }
});

test("12 names open at once with no server yet, and leave nothing once killed", async (box) => {
  const opened = await times(12, (at) => at % 2 ? box.json("new") : box.open(`n${at}`));
  assertEquals(new Set(opened.map(({ terminal }) => terminal)).size, 12);
  // One each, and one for channels.
  assertEquals(serversOf(box).length, 13);
  await times(8, async (at) => {
    const { terminal } = opened[at];
    const reply = await box.json("run", terminal, `echo $PAIRMUX_TERMINAL; (exit ${at})`);
    assertFields(reply, { exit_code: at, output: terminal });
  });
  assertEquals((await box.json("kill", "--all")).terminals.length, 12);
  await untilNothingRuns(box);
});

test("opening, killing and pruning one name at once never mixes two terminals up", async (box) => {
  const allowed = ["E_EXISTS", "E_NO_TERMINAL", "E_BUSY", "E_DEAD"];
  const calls = [["new", "--name", "t"], ["new", "--name", "t"], ["kill", "t"], ["prune"]];
  await times(calls.length, async (at) => {
    for (let round = 0; round < 6; round++) {
      const { error } = await box.json(...calls[at]);
      assert(!error || allowed.includes(error.code), JSON.stringify(error));
    }
  });
  assertFields(await box.run("echo ok", "--create"), { output: "ok", exit_code: 0 });
  await box.json("kill", "t");
  await untilNothingRuns(box);
});

test("a short storm of kills leaves no wrong result, double run, hang or unreported gap", async (box) => {
  const sizes = ["--commands=400", "--kills=24", "--clients=4", "--terminals=4"];
  const chaos = [
    "run",
    "-A",
    "-q",
    "--config",
    `${ROOT}/deno.json`,
    `${ROOT}/scripts/chaos/main.ts`,
  ];
  const { code, stdout, stderr } = await box.exec([Deno.execPath(), ...chaos, ...sizes], {
    env: { TMPDIR: box.dir },
  });
  assert(code === 0 && /^faults: 0$/m.test(stdout), stdout + stderr);
  assert(/^recorders killed: /m.test(stdout) && /^clients killed: /m.test(stdout), stdout);
  await untilNothingRuns(box);
});
