/**
 * Usage: deno run -A test/recorder/shell_state/replay/record.ts
 *
 * Records what each real shell prints at each step of the session. Run it after a change to the
 * hooks or the steps.
 */
import { TextLineStream } from "@std/streams/text-line-stream";
import { eventually, Sandbox } from "../../../support/sandbox.ts";
import { openShell } from "../../../support/shells.ts";
import { RC, RECORDINGS, STEPS } from "./session.ts";

const SETTLED_MS = 700;

/** tmux's control mode gives a second reader the pane's bytes, with octal escapes. */
function tap(box) {
  const socket = `${box.stateOf().runDir}/tmux`;
  const client = box.spawn(["tmux", "-S", socket, "-C", "attach", "-f", "ignore-size"], {
    stdin: "piped",
  });
  let [printed, lastHeard] = ["", undefined];
  client.stdout.pipeThrough(new TextDecoderStream()).pipeThrough(new TextLineStream()).pipeTo(
    new WritableStream({
      write(line) {
        lastHeard = Date.now();
        printed += (/^%output %\d+ (.*)/s.exec(line)?.[1] ?? "")
          .replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
      },
    }),
  );
  return async function takeSettled() {
    const asked = Date.now();
    await eventually(() => Date.now() - Math.max(asked, lastHeard) > SETTLED_MS);
    const taken = printed;
    printed = "";
    return taken;
  };
}

for (const [shell, rc] of Object.entries(RC)) {
  await using box = new Sandbox();
  await box.exec(["mkfifo", "go", "stop"]);
  const t = await openShell(box, shell, { rc, flags: ["--env", "PS1=at> ", "--size", "200x50"] });
  const takeSettled = tap(box);
  await takeSettled();
  const printed = [];
  for (const { run, send, person, job } of STEPS) {
    if (run) await t.run(run);
    if (send) await t.terminal.send(send);
    if (person) await box.tmux("send-keys", "-t", "=t:", ...person);
    if (job) await Deno.writeTextFile(`${box.work}/go`, job);
    printed.push(await takeSettled());
  }
  const nonce = /7771;(\w+);/.exec(printed[0])[1];
  const neutral = printed.map((text) =>
    text.replaceAll(nonce, "N").replaceAll(box.dir, "/box").replaceAll(Deno.hostname(), "host")
  );
  Deno.writeTextFileSync(`${RECORDINGS}/${shell}.json`, JSON.stringify(neutral, null, 1) + "\n");
}
