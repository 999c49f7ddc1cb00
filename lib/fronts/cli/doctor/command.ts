import {
  checkRecorders,
  checkSandbox,
  checkServer,
  checkShell,
  checkStateDir,
  checkTmux,
} from "./checks.ts";
import { examine, type Finding } from "./finding.ts";
import { checkRoundTrip } from "./round_trip.ts";
import type { ArgsOf, CommandRecord } from "../../../commands/flags/record.ts";
import type { Context } from "../../../client/reply/context.ts";
import type { Draft } from "../../../client/reply/reply.ts";
import { escapeControls } from "../../../system/text.ts";

export const record = {
  name: "doctor",
  summary: "Check that pairmux can work here, and say how to fix what fails",
  details:
    "It checks for a sandbox, checks tmux, the shell, the state dir and the live terminals, runs one command in " +
    "a terminal of its own that it then removes, and sees which evidence of a prompt can be " +
    "read. It exits 1 if a check fails; a warning doesn't count.",
  operands: [],
  required: 0,
  flags: [],
  statuses: ["ok"],
  examples: ["doctor", "doctor --json"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(_args: Args, context: Context): Promise<Draft> {
  const sandbox = await examine("sandbox", checkSandbox, context);
  const checks = [
    sandbox,
    await examine("tmux", checkTmux, context),
    await examine("shell", checkShell, context),
    // In such a sandbox, another state dir would be a fix that leads nowhere.
    ...sandbox.result === "failed" ? [] : [await examine("state dir", checkStateDir, context)],
  ];
  if (checks.every(({ result }) => result !== "failed")) {
    const more = await Promise.all([
      examine("server", checkServer, context),
      examine("recorders", checkRecorders, context),
      checkRoundTrip(context),
    ]);
    checks.push(...more.flat());
  }
  const draft = { output: checks.map(describe).join("\n"), data: { checks } };
  const failed = checks.find(({ result }) => result === "failed");
  if (!failed) return { status: "ok", ...draft };
  const { name, code = "E_INTERNAL", detail, fix } = failed;
  return { status: "error", ...draft, error: { code, message: `${name}: ${detail}`, hint: fix } };
}

function describe({ name, result, detail, fix }: Finding): string {
  const line = `${result.padEnd(8)} ${name.padEnd(16)} ${detail}`;
  return escapeControls(fix ? `${line}\n${"fix:".padStart(25)} ${fix}` : line);
}
