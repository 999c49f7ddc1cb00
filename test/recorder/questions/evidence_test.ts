import { assertEquals } from "@std/assert";
import { Pulse } from "../../../lib/recorder/questions/pulse.ts";
import { QuietSpell } from "../../../lib/recorder/questions/prompt_evidence.ts";
import { processInfo } from "../../../lib/system/processes.ts";
import { eventually, test } from "../../support/sandbox.ts";

/** What a spell makes of these looks, when the thread that they saw never runs again. */
async function concludes(box, interests) {
  const { pid } = box.spawn(["sleep", "60"], { stdout: "null", stderr: "null" });
  await eventually(() => processInfo(pid).name === "sleep" && processInfo(pid).state === "S");
  const left = [...interests];
  const foreground = () => (
    {
      interest: left.shift() ?? "reads",
      tty: "/dev/null",
      pulse: new Pulse([`${pid}/task/${pid}`]),
    }
  );
  const spell = new QuietSpell({
    pane: { foreground },
    store: { state: { running: [] }, journal: { end: { offset: 0 } } },
    transcript: { shaper: { modes: {} }, pending: "" },
  }, false);
  for (const _ of interests) await spell.gather(0);
  return (await spell.gather(0)).job.interest;
}

test("a look that fell between two programs is not the last", async (box) => {
  assertEquals(await concludes(box, ["none"]), "reads");
});

test("nor is one at a thread whose wait could not be read yet", async (box) => {
  assertEquals(await concludes(box, ["unknown", "unknown", "unknown"]), "reads");
});
