/** No wording makes a line vanish, and the journal is the shaper's text of what was printed. */
import { assertEquals, assertMatch } from "@std/assert";
import * as fc from "fast-check";
import { JobNews } from "../../../lib/recorder/shell_state/job_news.ts";
import { Jobs } from "../../../lib/recorder/shell_state/jobs.ts";
import { Shaper } from "../../../lib/shape/shaper.ts";
import { DIALECTS } from "../../../lib/shell/dialects.ts";
import { assertFields } from "../../support/sandbox.ts";
import { inShells, POSIX_SHELLS, SHELLS } from "../../support/shells.ts";

/** Unlike `wait`, this leaves the shell to tell of the end by itself. */
const UNTIL_JOB_ENDS = "while kill -0 $! 2>/dev/null; do sleep .01; done";

inShells(SHELLS, "output that looks like news of a job is kept", async (t) => {
  await t.gives("python3 -c 'print([5 & 3], 100)'", "[1] 100");
  await t.gives('echo "a=1&b=2 build"', "a=1&b=2 build");
  await t.gives("echo '[1] - done build'", "[1] - done build");
}, { needs: ["python3"] });

inShells(POSIX_SHELLS, "so is a true copy of it, beside the job itself", async (t, _, box) => {
  assertFields(await box.cli("run", "t", "sleep 9 & echo $! >pid; echo $!", "--raw"), {
    stdout: Deno.readTextFileSync(`${box.work}/pid`),
  });
  const { output } = await t.run('sleep 9 & echo "[2] $!"; echo $!');
  assertEquals(output.split("\n").length, 2, output);
  for (const line of ["[3]+  Done                    sleep 0.01", "[3]  + done       sleep 0.01"]) {
    await t.gives(
      `sleep 0.01 & ${UNTIL_JOB_ENDS}; echo '${line}'; wait $!; echo '${line}'`,
      `${line}\n${line}`,
    );
  }
  await t.gives("printf a; sleep 0.01 & wait $!; echo b", "ab");
});

inShells(POSIX_SHELLS, "news of a job that is over at once is left out too", async (t) => {
  await t.gives("true & wait\n".repeat(40), "");
  const { exit_code, output = "" } = await t.run("true & false; exit", { timeout: "5s" });
  assertEquals([exit_code, output.replace("zsh: warning: 1 jobs SIGHUPed", "")], [1, ""]);
});

inShells(
  ["bash"],
  "a notice's form is kept once no news is owed, or if its text differs",
  async (t) => {
    const notice = "[1]+  Done                    sleep 0.05";
    await t.gives(`sleep 0.05 & disown; ${UNTIL_JOB_ENDS}`, "");
    await t.gives(`printf '%s\\r\\n' '${notice}'`, notice);
    const longer = `${notice} and more`;
    await t.gives(`sleep 0.05 &\ndisown; ${UNTIL_JOB_ENDS}; printf '%s\\r\\n' '${longer}'`, longer);
  },
);

inShells(["bash"], "news of a pipeline, a group or a job elsewhere is left out", async (t) => {
  const jobs = [
    "true | sleep 0.1 | cat",
    "{ for i in 1; do\nsleep 0.1; done; } | cat",
    "sleep 0.1",
  ];
  for (const job of jobs) await t.gives(`${job} &\ncd /; ${UNTIL_JOB_ENDS}; cd - >/dev/null`, "");
});

Deno.test("news of an end that overtakes the news of that job's start is left out", () => {
  const passed = (pid, ...reads) => {
    let text = "";
    const news = new JobNews({
      nonce: "nonce",
      jobs: new Jobs({
        newestPid: () => 200,
        foregroundJob() {},
        childAt() {},
        isAlive: () => false,
      }),
      announcesStarts: () => true,
      formsOfEnd: () => [DIALECTS.bash.newsOfEnd],
      pass: (bytes) => text += new TextDecoder().decode(bytes),
      onFailure() {},
    });
    for (const read of [...reads, `[1] ${pid}\r\nb`]) news.write(new TextEncoder().encode(read));
    news.flush();
    return text;
  };
  const end = ["a[1]+  Done   { x;\r\n", "y; }\r\r\n"];
  assertEquals(passed(150, ...end), "ab");
  assertEquals(passed(900, ...end), `${end.join("")}[1] 900\r\nb`);
});

inShells(POSIX_SHELLS, "a look-alike with a new pid is kept before a real job", async (t) => {
  assertMatch((await t.run(`sh -c 'echo "[1] $$"'; true &`)).output, /^\[1\] \d+$/);
  await t.run("wait");
  assertMatch((await t.run(`sh -c 'echo "[1] $$"'; true & wait`)).output, /^\[1\] \d+$/);
});

inShells(SHELLS, "an orphan's lines are never taken for a command", async (t) => {
  await t.run("sh -c '(for n in $(seq 30); do echo tick; sleep .02; done; echo over) &'");
  for (let round = 0; round < 3; round++) await t.terminal.send({ enter: true, done: true });
  await t.untilJournalHas("over");
  assertEquals((await t.terminal.commands()).length, 1);
  assertEquals((await t.journal()).slice(1), [...Array(30).fill("tick"), "over"]);
});

const PIECES = [
  ...["[1] 100", "[1] 1", "[2] 77 78", "[1]+  Done                    sleep 0.02", "[", "[1", "] "],
  ...["[1]  + done       sleep 0.02", "[1]  + 123 done       x", "[1] + Done   sleep 99", "^C"],
  ...["[1]+  Terminated              sleep 99\r", "(wd now: /)", "exit", "…", "   ", "$ ", "> "],
  ...[' { \\_pm_begin;} &>/dev/null;\\eval "$_pm" #', " _pm_run", " eval $_pm; _pm_left #"],
  ...["\n", "\n", "\n", "\n", "\r", "\r\n", "\b", "\t", "\x1b[31m", "\x1b[K", "\x1b[A", "日本"],
  ...["\x1b]7771;wrong;end;3\x07", "\x1b]133;D;3\x07"],
];
const printed = fc.array(
  fc.oneof(
    {
      weight: 9,
      arbitrary: fc.constantFrom(...PIECES).map((text) => [...new TextEncoder().encode(text)]),
    },
    // No ESC: a stray one could ask the terminal a question, whose answer the tty would echo.
    {
      weight: 1,
      arbitrary: fc.array(fc.integer({ min: 0, max: 255 }).filter((byte) => byte !== 27)),
    },
  ),
  { minLength: 1, maxLength: 25, size: "max" },
).map((parts) => Uint8Array.from(parts.flat()));

function shaped(bytes) {
  let text = "";
  const shaper = new Shaper({
    ...{ columns: 120, rows: 50, maxLineBytes: 1 << 20 },
    onLines: (lines) => text += new TextDecoder("utf-8", { ignoreBOM: true }).decode(lines),
    onMark() {},
  });
  // The tty puts a carriage return before each newline.
  shaper.write(Uint8Array.from([...bytes].flatMap((byte) => byte === 10 ? [13, 10] : byte)));
  // As the mark after the command does, this ends a character that was cut short.
  shaper.write(new TextEncoder().encode("\x1b[m"));
  shaper.flush();
  return text;
}

inShells(
  ["bash", "zsh", "fish", "dash"],
  "any bytes are journalled as the shaper's text",
  async (t, _, box) => {
    const beside = fc.constantFrom(
      "",
      "",
      "sleep 99 &",
      "sleep 0.02 &",
      "sleep 0.005 & sleep 0.01 &",
    );
    await fc.assert(
      fc.asyncProperty(printed, beside, async (bytes, jobs) => {
        Deno.writeFileSync(`${box.work}/bytes`, bytes);
        const { output = "" } = await t.run(`${jobs}\ncat bytes`);
        assertEquals(output, shaped(bytes).replace(/\n$/, ""));
      }),
      { seed: 5, numRuns: 60, endOnFailure: true },
    );
  },
);

Deno.test("a pid is refuted by a job that stays in the foreground, and not by one that ends", () => {
  const twoLooks = (...livingAtEach) => {
    let living;
    const jobs = new Jobs({
      newestPid: () => 200,
      foregroundJob: () => 100,
      childAt: () => undefined,
      isAlive: (pid) => living.includes(pid),
    });
    return livingAtEach.map((pids) => (living = pids, jobs.checkNew(101)));
  };
  assertEquals(twoLooks([100], [100]), ["doubtful", "refuted"]);
  assertEquals(twoLooks([100], []), ["doubtful", "gone"]);
});

Deno.test("news is still owed of a job that the shell had yet to reap at its prompt", () => {
  for (const [place, owed] of [["background", 150], [undefined, undefined]]) {
    const jobs = new Jobs({ childAt: () => place, isAlive: () => false });
    jobs.onStarted(1, 150);
    jobs.expectNew(200);
    jobs.forgetOverdue();
    assertEquals(jobs.endedPid(1), owed);
  }
});
