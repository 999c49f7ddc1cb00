import { assertEquals } from "@std/assert";
import { Pulse } from "../../../lib/recorder/questions/pulse.ts";
import { QuietPeriod } from "../../../lib/recorder/questions/quiet_period.ts";
import { processInfo } from "../../../lib/system/processes.ts";
import { eventually, test } from "../../support/sandbox.ts";

/** What a period makes of these looks, when the thread that they saw never runs again. */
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
  const period = new QuietPeriod({
    pane: { foreground },
    store: { state: { running: [] }, journal: { end: { offset: 0 } } },
    follower: { shaper: { modes: {} }, pending: "" },
  }, false);
  for (const _ of interests) await period.gather(0);
  return (await period.gather(0)).job.interest;
}

test("a look that fell between two programs is not the last", async (box) => {
  assertEquals(await concludes(box, ["none"]), "reads");
});

test("nor is one at a thread whose wait could not be read yet", async (box) => {
  assertEquals(await concludes(box, ["unknown", "unknown", "unknown"]), "reads");
});
