/** The state machine on recorded bytes, with no tmux, no shell and no real time. */
import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { DIALECTS as RECORDS } from "../../../lib/shell/dialects.ts";
import { markText } from "../../../lib/shell/marks.ts";
import { Player } from "./replay/player.ts";
import { RECORDINGS, STEPS } from "./replay/session.ts";

const DIALECTS = { bash: "bash", zsh: "zsh", fish: "fish", dash: "sh", busybox: "sh" };
const READY = markText("N", "ready");
const LONG_MS = 60_000;

function recordingOf(shell) {
  const printed = JSON.parse(Deno.readTextFileSync(`${RECORDINGS}/${shell}.json`));
  assertEquals(printed.length, STEPS.length, "the steps have changed; run replay/record.ts");
  return printed;
}

/** What the recorder told the machine in a step, each with the bytes that came after it. */
function partsOf({ run, send, clears }, printed) {
  if (send?.key) return [[{ kind: "interrupt" }, printed]];
  if (send) return [[{ kind: "keys", text: send.text ?? "", submits: !!send.enter }, printed]];
  if (!run) return [[undefined, printed]];
  const offer = { kind: "offer", serial: Number(/;start;(\d+)/.exec(printed)[1]), nested: false };
  if (!clears) return [[offer, printed]];
  const cleared = printed.indexOf(READY) + READY.length;
  return [[{ kind: "interrupt" }, printed.slice(0, cleared)], [offer, printed.slice(cleared)]];
}

/** Plays the steps, each cut into reads of the sizes that `reads` gives, with its pauses between. */
function play(shell, { reads, steps = STEPS }) {
  const player = new Player(DIALECTS[shell]);
  const recording = recordingOf(shell);
  let count = 0;
  for (const [index, step] of steps.entries()) {
    player.kernel.othersHaveTty ||= "job" in step;
    player.kernel.shellReads = false;
    for (const [input, printed] of partsOf(step, recording[index])) {
      if (input) player.take({ type: "input", input });
      for (let rest = new TextEncoder().encode(printed); rest.length > 0;) {
        const { size, pause } = reads[count++ % reads.length];
        player.print(rest.subarray(0, size));
        rest = rest.subarray(size);
        player.pass(pause);
      }
    }
    player.kernel.shellReads = true;
    player.pass(LONG_MS);
    assertEquals(player.journal.splice(0), step.gives, JSON.stringify(step));
  }
  return player;
}

const AT_ONCE = [{ size: Infinity, pause: 0 }];
const UNTIL_IT_ASKS = STEPS.slice(0, STEPS.findIndex(({ run }) => run === "head -n1") + 1);

for (const shell of Object.keys(DIALECTS)) {
  Deno.test(`${shell}: a replay journals commands and output, and no prompt or echo`, () => {
    const { state } = play(shell, { reads: AT_ONCE });
    assertEquals([state.place.name, state.wakeAt, state.held], ["prompt", undefined, []]);
  });

  Deno.test(`${shell}: a replay gives the same, however its bytes are cut and paced`, async () => {
    const read = fc.record({
      size: fc.integer({ min: 1, max: 90 }),
      pause: fc.constantFrom(0, 0, 0, 1),
    });
    await fc.assert(
      fc.property(fc.array(read, { minLength: 1 }), (reads) => void play(shell, { reads })),
      { seed: 10, numRuns: 100 },
    );
  });

  Deno.test(`${shell}: no silence ends a command, and a death ends it once`, () => {
    const player = play(shell, { reads: AT_ONCE, steps: UNTIL_IT_ASKS });
    assertEquals(player.state.place.name, "running");
    player.print(new TextEncoder().encode("last words"));
    player.take({ type: "death", code: 137 });
    player.take({ type: "mark", mark: { kind: "end", code: 0 } });
    assertEquals([player.state.place.name, player.journal], ["dead", ["last words", "= 137"]]);
  });

  Deno.test(`${shell}: an interrupt takes none of the lines of a job that has gone`, () => {
    const player = new Player(DIALECTS[shell]);
    player.print(new TextEncoder().encode("one\r\ntwo\r\n"));
    player.take({ type: "input", input: { kind: "interrupt" } });
    player.take({ type: "mark", mark: { kind: "prompt", code: 130 } });
    assertEquals(player.journal, ["one", "two"]);
  });

  Deno.test(`${shell}: the start mark of an offer that was withdrawn starts nothing`, () => {
    const player = new Player(DIALECTS[shell]);
    player.take({ type: "input", input: { kind: "offer", serial: 1, nested: false } });
    player.take({ type: "input", input: { kind: "withdrawal" } });
    player.take({ type: "input", input: { kind: "offer", serial: 2, nested: false } });
    player.take({ type: "mark", mark: { kind: "start", serial: 1 } });
    assertEquals([player.state.place.name, player.journal], ["submitted", []]);
    player.take({ type: "mark", mark: { kind: "start", serial: 2 } });
    assertEquals([player.state.place.name, player.journal], ["running", ["$ run"]]);
  });
}

Deno.test("a job's unfinished line outlasts fish's second drawing of our line", () => {
  const player = new Player("fish");
  player.kernel.hasJobs = true;
  player.take({ type: "input", input: { kind: "offer", serial: 1, nested: false } });
  const line = "eval $_pm; _pm_left #";
  player.print(new TextEncoder().encode(` ${line}\rhalf${line}\r\r\n${markText("N", "start;1")}`));
  assertEquals(player.journal, ["half", "$ run"]);
});

Deno.test("a job's line is not taken for an echo that the job has broken up", () => {
  const player = new Player("sh");
  player.kernel.hasJobs = true;
  player.take({ type: "input", input: { kind: "keys", text: "true", submits: true } });
  player.print(new TextEncoder().encode(`1\r\ntr2\r\nue\r\n${markText("N", "prompt;0")}`));
  assertEquals(player.journal, ["1", "$ true", "tr2", "ue", "= 0"]);
});

Deno.test("our line leaves no trace when it is echoed a key at a time amid a flood", () => {
  const player = new Player("old-bash");
  player.kernel.hasJobs = true;
  player.take({ type: "input", input: { kind: "offer", serial: 1, nested: false } });
  const print = (text) => player.print(new TextEncoder().encode(text));
  const { line } = RECORDS["old-bash"];
  for (const key of line) print(key + "tick\r\n".repeat(100));
  print(`\r\n${markText("N", "start;1")}`);
  assertEquals(player.journal, [...Array(100 * line.length).fill("tick"), "$ run"]);
});

Deno.test("a cancelled line stays out when the next prompt has lost our marks", () => {
  for (const [hasJobs, journal] of [[false, []], [true, ["❯ half"]]]) {
    const player = new Player("zsh");
    player.kernel.hasJobs = hasJobs;
    player.take({ type: "input", input: { kind: "interrupt" } });
    player.print(new TextEncoder().encode("❯ half\r\n❯ "));
    player.pass(LONG_MS);
    assertEquals([player.state.place, player.journal], [
      { name: "prompt", line: "clean" },
      journal,
    ]);
  }
});
