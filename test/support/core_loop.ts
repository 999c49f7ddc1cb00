import { assertEquals, assertMatch } from "@std/assert";
import { assertFields } from "./sandbox.ts";

/**
 * The run, wait, peek and log loop that defines `pairmux.v1`.
 * @param call Takes a command line's words and resolves to the reply.
 */
export async function coreLoop(call) {
  const base = { schema: "pairmux.v1", ok: true, mode: "hooks" };
  assertFields(await call("new", "--name", "build"), {
    ...base,
    status: "created",
    terminal: "build",
  });

  const done = await call("run", "build", "echo hello world");
  assertEquals(
    JSON.stringify({ ...done, duration_ms: 101 }),
    '{"schema":"pairmux.v1","ok":true,"status":"done","terminal":"build","mode":"hooks",' +
      '"exit_code":0,"duration_ms":101,"output":"hello world"}',
  );

  const steps = 'for step in 1 2 3; do echo "step $step"; sleep 1; done';
  const running = await call("run", "build", steps, "--timeout", "1s");
  assertFields(running, { ...base, status: "running", terminal: "build" });
  assertMatch(running.output, /^step 1/);
  assertEquals(running.next.slice(0, 2), ["pairmux peek build", "pairmux log build --cmd 2"]);
  assertEquals((await call("run", "build", "true")).error.code, "E_BUSY");

  assertFields(await call("wait", "build", "--idle", "800"), {
    ...base,
    status: "idle",
    next: ["pairmux peek build", 'pairmux run build "..."'],
  });
  assertMatch((await call("peek", "build")).output, /step 1\nstep 2\nstep 3$/);

  await call("new", "--name", "web");
  const server =
    'sleep 5; printf "listening on %s\\n" "127.0.0.1:3000"; while :; do sleep 60; done';
  assertFields(await call("run", "web", server, "--timeout", "1s"), { status: "running" });
  assertFields(await call("wait", "web", "--pattern", "listening on 127", "--timeout", "10s"), {
    ...base,
    status: "pattern-found",
    terminal: "web",
    output: "listening on 127.0.0.1:3000",
    next: ["pairmux peek web"],
  });
  assertFields(await call("log", "web", "--grep", "listening on 127"), {
    output: "2:listening on 127.0.0.1:3000",
  });
  assertFields(await call("kill", "web"), { ok: true, status: "killed" });

  const long = await call("run", "build", "seq 1436; echo FAIL");
  assertFields(long.truncated, { omitted_lines: 1187, get_full: "pairmux log build --cmd 3" });
  const numbers = Array.from({ length: 1436 }, (_, index) => String(index + 1));
  assertFields(await call("log", "build", "--cmd", "3"), {
    output: [...numbers, "FAIL"].join("\n"),
  });
  assertFields(await call("log", "build", "--grep", "error|FAIL"), { output: "1444:FAIL" });
  assertFields(await call("log", "build", "--range", "400:460"), {
    output: numbers.slice(392, 453).join("\n"),
  });
  assertEquals((await call("log", "build", "--range", "1:end")).output.split("\n").length, 1444);
  const bare = await call("log", "build");
  assertEquals(bare.output.split("\n").length, 500);
  assertEquals(bare.truncated.get_full, "pairmux log build --range 1:end");
}
