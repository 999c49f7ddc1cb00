/** Runs each case in namespaces of its own, and says how it went. `run` starts this. */
import { CASES } from "./cases.ts";

/** Most of a case is waiting, so this is more than there are cores. */
const AT_ONCE = 5;
const DEADLINE_MS = 300_000;

const [stage, clients, ...words] = Deno.args as [string, string, ...string[]];
const transcripts = `${clients}/transcripts`;
const names = Object.keys(CASES).filter((name) => words.every((word) => name.includes(word)));

function say(line: string): void {
  Deno.stdout.writeSync(new TextEncoder().encode(`${line}\n`));
}

function secondsSince(start: number): string {
  return `${Math.round((Date.now() - start) / 1000)}s`;
}

async function passes(name: string): Promise<boolean> {
  const start = Date.now();
  const inside = ["deno", "run", "-A", "--no-config", "/opt/scripts/clients/case.ts", name];
  const child = new Deno.Command(`${stage}/scripts/clients/isolate`, {
    args: [stage, clients, ...inside],
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH")! },
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS);
  const { success, stdout, stderr } = await child.output();
  clearTimeout(deadline);
  const transcript = `${transcripts}/${name.replace(/\W+/g, "_")}.txt`;
  Deno.writeFileSync(transcript, stdout);
  say(`${success ? "ok    " : "FAILED"} ${name} (${secondsSince(start)})`);
  if (!success) say(`${new TextDecoder().decode(stderr) || "It timed out.\n"}See ${transcript}\n`);
  return success;
}

const start = Date.now();
const queue = names.values();
let failed = 0;
Deno.mkdirSync(transcripts, { recursive: true });
await Promise.all(Array.from({ length: AT_ONCE }, async () => {
  for (const name of queue) if (!await passes(name)) failed++;
}));
say(`${names.length - failed} passed, ${failed} failed, in ${secondsSince(start)}`);
Deno.exit(failed > 0 || names.length === 0 ? 1 : 0);
