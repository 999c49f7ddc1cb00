// Usage: deadline.ts SECONDS PROGRAM ARG...
// Stands in for timeout(1), which macOS lacks.

const [seconds, program, ...args] = Deno.args;
const signal = AbortSignal.timeout(Number(seconds) * 1000);
const { code } = await new Deno.Command(program!, { args, signal }).spawn().status;
if (signal.aborted) {
  Deno.stderr.writeSync(new TextEncoder().encode(`Gave up after ${seconds} s\n`));
}
Deno.exit(code);
