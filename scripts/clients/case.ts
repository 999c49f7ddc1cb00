/** Runs the named case. `isolate` starts this, and everything that it leaves ends with it. */
import { CASES } from "./cases.ts";
import { expect, shell } from "./shell.ts";

try {
  const links = Deno.networkInterfaces().map(({ name }) => name);
  const isIsolated = Deno.uid() !== 0 && Deno.ppid === 1 && links.every((name) => name === "lo");
  expect(isIsolated, "a case runs only under scripts/clients/isolate");
  await shell("git init -q");
  await CASES[Deno.args[0]!]!();
  Deno.exit(0);
} catch (error) {
  Deno.stderr.writeSync(new TextEncoder().encode(`${(error as Error).message}\n`));
  Deno.exit(1);
}
