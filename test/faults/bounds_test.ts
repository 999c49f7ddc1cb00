import { assert, assertEquals } from "@std/assert";
import {
  assertError,
  filesUnder,
  folderOf,
  gate,
  ifAble,
  later,
  restartRecorder,
  serversOf,
  untilFile,
} from "../support/faults.ts";
import { diskUse } from "../support/journals.ts";
import { assertFields, exists, NEEDS_PROC, test } from "../support/sandbox.ts";

const MIB = 1 << 20;

function privateMemory({ pid }) {
  return 1024 * Number(/RssAnon:\s+(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))[1]);
}

test("rotation keeps the newest lines under their numbers, and `lost` names the rest", async (box) => {
  await box.open("t", "--max-journal", "256K");
  await box.run("echo first");
  const reply = await box.run("seq 200000; (exit 2)");
  assertFields(reply, { exit_code: 2 });
  assert(diskUse(folderOf(box)) <= 256 << 10);
  const { output, lost } = await box.json("log", "t", "--cmd", 2);
  const kept = output.split("\n").map(Number);
  assertEquals(kept, Array.from(kept, (_, at) => 200_001 - kept.length + at));
  assertEquals(
    [lost, reply.lost],
    Array(2).fill([{ reason: "rotated", lines: `4:${kept[0] + 2}` }]),
  );
  assertFields(await box.json("log", "t", "--grep", "^199999$"), { output: "200002:199999" });
  assertFields(await box.json("log", "t", "--range", "200003:"), {
    output: "200000",
    lost: undefined,
  });
  assertFields(await box.json("log", "t", "--range", "1:2"), {
    output: undefined,
    lost: [{ reason: "rotated", lines: "1:2" }],
  });
  assertFields(await box.run("echo next"), { output: "next", lost: undefined });

  await box.json("kill", "t");
  await box.open("t", "--max-journal", "64K");
  await box.run("echo again");
  assertFields(await box.json("log", "t", "--grep", "again"), { output: "200007:again" });
  assert(diskUse(folderOf(box)) <= 64 << 10);
});

test("floods of any shape stay within the cap on disk, and don't grow memory", async (box) => {
  await box.open("t", "--max-journal", "1M", "--record");
  const floods = [
    "yes | head -c 3000000",
    "head -c 6000000 /dev/zero | tr '\\0' x",
    "printf '\\033[?1049h'; yes 0123456789 | head -c 3000000; printf '\\033[?1049l'",
  ];
  for (const flood of floods) {
    assertFields(await box.run(flood, "--max-bytes", 100), { exit_code: 0 });
    assert(diskUse(folderOf(box)) <= MIB, `${diskUse(folderOf(box))} after ${flood}`);
  }
  for (const process of [box.stateOf().processes.recorder, serversOf(box)[0]]) {
    assert(privateMemory(process) < 96 * MIB, `${privateMemory(process)} in ${process.pid}`);
  }
}, NEEDS_PROC);

for (const shell of ["bash", "zsh", "fish", "dash"]) {
  test(
    `a full disk doesn't kill ${shell}, and recording resumes when there is room`,
    async (box) => {
      Deno.mkdirSync(box.state);
      assertFields(await box.exec(["mount", "-t", "tmpfs", "-o", "size=1m", "none", box.state]), {
        code: 0,
      });
      try {
        await box.open("t", "--shell", shell, "--no-rc");
        await box.run("echo before");
        const flood = later(box.run(`sh -c ': >began; ${gate("go")}; seq 30000; exit 4'`));
        await untilFile(box, "began");
        await box.exec(["sh", "-c", `cat /dev/zero >${box.state}/ballast`]);
        box.write("go", "");
        const { exit_code, lost } = await flood;
        assertEquals([exit_code, lost[0].reason], [4, "disk-full"]);

        assertFields(await box.run("sh -c 'seq 2000; exit 5'"), { exit_code: 5 });
        await restartRecorder(box);
        assertFields(await box.run("sh -c 'exit 6'"), { exit_code: 6 });
        assertFields(await box.json("peek", "t"), { status: "idle", exit_code: 6 });
        assertError(await box.run(`: ${"x".repeat(20_000)}`), "E_STATE", /not delivered/);
        assertError(await box.json("new", "--name", "u"), "E_STATE", /space/);
        assertError(await box.json("doctor"), "E_STATE", /space/);
        assert(!exists(folderOf(box, "u")));

        Deno.removeSync(`${box.state}/ballast`);
        assertFields(await box.run("echo after"), {
          exit_code: 0,
          output: "after",
          lost: undefined,
        });
        assertFields(await box.json("log", "t", "--cmd", 1), { output: "before", lost: undefined });
        assertFields(await box.json("log", "t", "--cmd", 2), { exit_code: 4 });
      } finally {
        await box.cli("kill", "--all");
        await box.exec(["umount", "-l", box.state]);
      }
    },
    {
      needs: [shell],
      ...ifAble("mount a small disk", ["unshare", "-m", "mount", "-t", "tmpfs", "none", "/tmp"]),
    },
  );
}

test("input past a stated limit is refused by name, under a cap on memory and CPU time", async (box) => {
  await box.open();
  const capped = async (line) => {
    const { stdout, stderr } = await box.shell(`ulimit -d 1000000 -t 5; ${line}`);
    assert(stdout, stderr);
    return JSON.parse(stdout);
  };
  const repeat = (count) => `head -c ${count} /dev/zero | tr '\\0' x`;
  const rows = [
    ["yes | pairmux --json run t -", /16 MiB.*not delivered/],
    [`${repeat(16 * MIB + 1)} | pairmux --json send t --stdin`, /16 MiB.*not delivered/],
    [`pairmux --json wait t --pattern "$(${repeat(65_537)})"`, /64 KiB/],
    [`pairmux --json log t --grep "$(${repeat(65_537)})"`, /64 KiB/],
    [`pairmux --json note t "$(${repeat(16_385)})"`, /16 KiB/],
    [`pairmux --json new --cmd "echo $(${repeat(65_537)})"`, /64 KiB/],
    [`pairmux --json log t --grep '((a{1000}){1000}){1000}'`, /./],
  ];
  for (const [line, limit] of rows) assertError(await capped(line), "E_BAD_ARGS", limit);
  assertFields(await box.json("log", "t"), { output: undefined });
});

test("a live journal that someone cuts or deletes keeps its numbers, and `lost` says what went", async (box) => {
  await box.run("seq 9", "--create");
  const text = filesUnder(folderOf(box)).find((path) => path.endsWith(".log"));
  Deno.truncateSync(text, "$ seq 9\n1\n2\n3".length);
  const cut = { output: "1\n2", exit_code: 0, lost: [{ reason: "damaged", lines: "4:10" }] };
  assertFields(await box.json("log", "t", "--cmd", 1), cut);
  assertFields(await box.run("echo next"), { output: "next", lost: undefined });
  assertFields(await box.json("log", "t", "--cmd", 1), cut);
  assertFields(await box.json("log", "t", "--grep", "next"), { output: "12:next" });

  Deno.removeSync(`${folderOf(box)}/journal`, { recursive: true });
  assertFields(await box.run("echo last"), { output: "last", lost: undefined });
  const { output, lost } = await box.json("log", "t", "--grep", ".");
  assertEquals([output, lost[0].lines], ["14:last", "1:12"]);
});
