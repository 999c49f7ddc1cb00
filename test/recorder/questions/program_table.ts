import { assertEquals } from "@std/assert";
import { hidesSystemCalls } from "../../support/sandbox.ts";
import { FILES, QUIET, WAITING } from "./programs.ts";

/** Longer than the longest quiet that any grade of evidence needs. */
const WATCH = "1500ms";
const LANES = 8;

/**
 * Runs every row in one of a few terminals, and asserts that none is missed and none raises an alarm.
 * `options` go to each call of pairmux.
 */
export async function checkPrograms(
  box,
  { options = {}, blind = hidesSystemCalls(options.uid) } = {},
) {
  for (const [path, content] of Object.entries(FILES)) box.write(path, content);
  if (options.uid) await box.exec(["chown", "-R", `${options.uid}:${options.gid}`, box.dir]);
  const call = (...args) => box.json(...args, options);
  const isUser = (options.uid ?? Deno.uid()) !== 0;
  const rows = [...QUIET, ...WAITING].filter((row) => isUser || !row.user)
    .filter((row) => !(blind && row.needsSyscall));
  const missing = await missingPrograms(box, rows.flatMap(needsOf), options);
  const queue = rows.filter((row) => !needsOf(row).some((need) => missing.includes(need)));
  const faults = [];
  await Promise.all(Array.from({ length: LANES }, async (_, lane) => {
    for (let row; (row = queue.shift());) {
      const terminal = { name: `t${lane}`, call, blind };
      const fault = await (row.kind ? missed(row, terminal) : alarm(row, terminal));
      if (fault) faults.push(`${row.command} => ${JSON.stringify(fault).slice(0, 600)}`);
      // --replace does not end a nested shell.
      if (row.isShell) await call("kill", terminal.name);
    }
  }));
  assertEquals(faults, []);
}

async function missed(row, { name, call, blind }) {
  const reply = await call("run", name, row.command, "--create", "--replace", "--timeout", "20s");
  const { kind, text, certain } = reply.prompt ?? {};
  const isRight = reply.status === "awaiting-input" && kind === row.kind &&
    text === (row.text ?? text) && (certain || blind);
  return isRight ? undefined : reply;
}

async function alarm(row, { name, call }) {
  const until = row.screen ? ["--screen-text", row.screen] : ["--pattern", row.ready];
  const started = await call(
    "run",
    name,
    row.command,
    "--create",
    "--replace",
    ...until,
    "--timeout",
    "40s",
  );
  if (!started.status.endsWith("-found")) return started;
  const reply = await call("wait", name, "--done", "--timeout", WATCH);
  return reply.status === "timeout" && !reply.prompt ? undefined : reply;
}

function needsOf(row) {
  return row.needs ?? [row.command.split(" ")[0]];
}

async function missingPrograms(box, needs, options) {
  const script = `for each; do [ -r "$each" ] || command -v "$each" >&2 || echo "$each"; done`;
  const { stdout } = await box.exec(["sh", "-c", script, "sh", ...new Set(needs)], options);
  const missing = stdout.split("\n").filter(Boolean);
  if (missing.length > 0) {
    Deno.stderr.writeSync(
      new TextEncoder().encode(`SKIPPED, the rows for ${missing.join(", ")}\n`),
    );
  }
  return missing;
}
