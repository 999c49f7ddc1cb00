/** After a reboot, a terminal's stored pids belong to strangers. */
import { assertEquals } from "@std/assert";
import { editState, processesOf, untilFile, untilNothingRuns } from "../support/faults.ts";
import { assertFields, test } from "../support/sandbox.ts";
import { signalProcess } from "../../lib/system/processes.ts";

/** Leads a session, as a pane does, and notes each signal that can be caught. */
const BYSTANDER = `
import os, signal, sys
os.setsid()
for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
    signal.signal(number, lambda number, _: print(signal.Signals(number).name, flush=True))
open(sys.argv[1], "w").close()
sys.stdin.read()
print("untouched")`;

/** What the stored identity says after a reboot, and what version 0.1.0 stored with no /proc. */
const IDENTITIES = {
  "an earlier boot's": (process) => ({
    ...process,
    started: process.started.replace(/^(ps:.*) \d+$/, "$1 1999").replace(/^[\da-f]{8}:/, "0:"),
  }),
  "bare": () => ({}),
};

for (const table of ["proc", "ps", "none"]) {
  test(`with the table "${table}", no stranger with a stored pid gets a signal`, async (box) => {
    box.env.PAIRMUX_PROCESS_TABLE = table;
    await box.run("sleep 900", "--create", "--timeout=1ms");
    const stored = box.stateOf();
    const { supervisor, recorder } = stored.processes;
    const everything = processesOf(box);
    const first = everything.filter(({ pid }) => pid === supervisor.pid || pid === recorder.pid);
    for (const one of [...first, ...everything]) signalProcess(one, "SIGKILL");
    await untilNothingRuns(box);

    const roles = Object.keys(stored.processes);
    const strangers = roles.map((role) =>
      box.spawn(["python3", "-c", BYSTANDER, role], { stdin: "piped", stderr: "null" })
    );
    for (const role of roles) await untilFile(box, role);
    for (const identity of Object.values(IDENTITIES)) {
      const processes = Object.fromEntries(roles.map((role, index) => [
        role,
        { ...identity(stored.processes[role]), pid: strangers[index].pid },
      ]));
      for (const phase of ["running", "dead"]) {
        editState(box, "t", { ...stored, phase, processes });
        assertFields((await box.json("ls")).terminals[0], { status: "dead" });
        assertFields((await box.run("true", "--replace")).error, { code: "E_DEAD" });
        assertFields(await box.json("kill", "t", "--daemons"), {
          status: "killed",
          survivors: undefined,
        });
      }
    }

    assertFields(await box.run("echo ok", "--create"), { output: "ok" });
    await box.run("sleep 900", "--timeout=1ms");
    assertFields(await box.json("kill", "t"), { status: "killed" });
    for (const stranger of strangers) {
      await stranger.stdin.close();
      assertEquals(new TextDecoder().decode((await stranger.output()).stdout), "untouched\n");
    }
    await untilNothingRuns(box);
  }, { needs: ["python3", "ps"] });
}
