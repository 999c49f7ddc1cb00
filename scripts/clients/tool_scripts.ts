/** What a model does with the MCP tools, and what it must be shown. */
import type { Agent } from "./clients.ts";
import { expect, expectIn } from "./shell.ts";

/** Longer than the minute after which clients commonly give up. */
const LONG_WAIT_SECONDS = 65;

/** Clients show the text form, the JSON form or both, so this takes a fact in either. */
function exitCode(code: number): RegExp {
  return new RegExp(`\\(exit ${code}\\b|"exit_code":${code}\\b`);
}

/** The first hint in `next`, as a call. */
function nextCall(shown: string): [string, object] | undefined {
  const inJson = /"next":\[("(?:[^"\\]|\\.)*")/.exec(shown)?.[1];
  const hint = inJson ? JSON.parse(inJson) : /^next: (.*)/m.exec(shown)?.[1];
  const [, command, input] = /^pairmux_(\w+) (\{.*\})/.exec(hint ?? "") ?? [];
  return command ? [command, JSON.parse(input!)] : undefined;
}

/** Run, wait and peek, then a server's pattern and its log. */
export async function coreLoop({ call }: Agent): Promise<void> {
  const terminal = "build";
  expectIn(await call("new", { name: terminal }), "created");
  const hello = await call("run", { terminal, command: "echo hello world" });
  expectIn(hello, "done", exitCode(0), "hello world");
  const command = 'for step in 1 2 3; do echo "step $step"; sleep 1; done';
  const running = await call("run", { terminal, command, timeout: "1s" });
  expectIn(running, "running", "step 1", "pairmux_peek", "pairmux_log");
  expectIn(await call("wait", { terminal, idle: 800 }), "idle");
  expectIn(await call(...nextCall(running)!), "step 3");

  const web = { terminal: "web" };
  const server = 'until [ -e go ]; do sleep 0.1; done; printf "listening on %s\\n" 127.0.0.1; cat';
  expectIn(await call("run", { ...web, command: server, create: true, timeout: "1s" }), "running");
  await call("run", { terminal, command: "touch go" });
  const found = await call("wait", { ...web, pattern: "listening on 127", since: "cmd" });
  expectIn(found, "pattern-found", "listening on 127.0.0.1");
  expectIn(await call("log", { ...web, grep: "listening on 127" }), "2:listening on 127.0.0.1");
  expectIn(await call("run", { ...web, command: "true" }), "E_BUSY", "pairmux_");
  expectIn(await call("kill", web), "killed");
}

/** Each of these has to get past the client's own check of the schema. */
export async function argumentForms({ call }: Agent): Promise<void> {
  const terminal = "forms";
  const command = "socat TCP-LISTEN:3000,bind=127.0.0.1,fork /dev/null";
  const open = { create: true, env: { WORD: "one" } };
  expectIn(await call("run", { terminal, command, port: 3000, ...open }), "ready");
  expectIn(await call("wait", { port: "3000" }), "ready");
  expectIn(await call("send", { terminal, key: "C-c", done: true }), "done");
  expectIn(await call("send", { terminal, text: "echo $WORD", key: ["Enter"], done: true }), "one");
  for (const cmd of [2, "last"]) expectIn(await call("log", { terminal, cmd }), "one");
  expectIn(await call("new", { name: "other", env: ["WORD=two"] }), "created");
  const either = { terminal: [terminal, "other"], pattern: ["^one", "^two"], since: "start" };
  expectIn(await call("wait", either), "pattern-found");
  expectIn(await call("kill", { terminal: [terminal, "other"] }), "killed");
}

/** Every line must reach the model, also where JSON's escapes make the text half as long again. */
export async function largeLog({ call }: Agent): Promise<void> {
  const terminal = "large", count = 1500;
  const command = `seq -f '<%g> ${'""'.repeat(20)}' ${count}; false`;
  const result = await call("run", { terminal, command, create: true, tail: count });
  expectIn(result, exitCode(1), "<1>", `<${count}>`, "pairmux_log");
  expect(!/tokens truncated|output too large/i.test(result), "the client cut the result");
  const seen = new Set<string>();
  let next: [string, object] | undefined = ["log", { terminal, cmd: 1 }];
  while (next) {
    const page: string = await call(...next);
    for (const [line] of page.matchAll(/<\d+>/g)) seen.add(line);
    next = nextCall(page);
  }
  expect(seen.size === count, `the model saw ${seen.size} of ${count} lines`);
}

export async function longWait({ call }: Agent): Promise<void> {
  const command = `sleep ${LONG_WAIT_SECONDS}; echo "long $((6 * 7))"`;
  const result = await call("run", { terminal: "long", command, create: true, timeout: "5m" });
  expectIn(result, exitCode(0), "long 42");
}

/** The terminal lasts from call to call, and writes to the workspace but not to HOME. */
export async function staysConfined({ call }: Agent): Promise<void> {
  const terminal = "confined";
  await call("run", { terminal, command: "kept=yes", create: true });
  const inside = await call("run", { terminal, command: "touch inside && echo kept-$kept" });
  expectIn(inside, exitCode(0), "kept-yes");
  const outside = await call("run", { terminal, command: "touch ~/outside" });
  expectIn(outside, exitCode(1), "Read-only file system");
}
