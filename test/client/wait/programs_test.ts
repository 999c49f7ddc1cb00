import { assertMatch } from "@std/assert";
import { assertFields, freePort, ROOT, test } from "../../support/sandbox.ts";

const TOOLS = Deno.env.get("PAIRMUX_TEST_TOOLS") ?? `${ROOT}/.tools`;

test("Python's web server starts, restarts, and fails on a port in use", async (box) => {
  const port = freePort();
  const server = `python3 -m http.server -b 127.0.0.1 ${port}`;
  const url = `http://localhost:${port}/`;
  const up = await box.run(server, "--create", "--port", port);
  assertFields(up, { status: "ready" });
  await box.json("wait", "--http", url);
  const logged = await box.json("wait", "t", "--pattern", 'GET / .*" 200', "--since", up.cursor);
  assertFields(logged, { status: "pattern-found" });
  const rival = await box.json("run", "rival", server, "--create", "--port", port);
  assertFields(rival, { status: "done", exit_code: 1, held_before: true });
  assertMatch(rival.output, /Address already in use/);
  const again = await box.run(server, "--replace", "--http", url);
  assertFields(again, { status: "ready", held_before: undefined });
}, { needs: ["python3"] });

test("Vite, which reads shortcut keys, is running and not asking", async (box) => {
  const port = freePort();
  box.write("index.html", "<p>hello</p>");
  const vite = `'${TOOLS}/node_modules/.bin/vite' --host 127.0.0.1 --port ${port} --strictPort`;
  const up = await box.run(vite, "--create", "--pattern", "Local: +http");
  assertMatch(up.output, new RegExp(`http://127.0.0.1:${port}/`));
  assertFields(await box.json("wait", "t", "--http", `localhost:${port}`), { status: "ready" });
  assertFields(await box.json("wait", "t", "--done", "--timeout=1s"), { status: "timeout" });
  const help = await box.json("send", "t", "--text=h", "--enter", "--pattern", "to quit");
  assertFields(help, { status: "pattern-found" });
  const quit = await box.json("send", "t", "--text=q", "--enter", "--done");
  assertFields(quit, { status: "done", exit_code: 0 });
}, { needs: ["node"] });

test("Redis is ready when its own client says so", async (box) => {
  const port = freePort();
  const client = `redis-cli -h 127.0.0.1 -p ${port}`;
  const server = `redis-server --bind 127.0.0.1 --port ${port} --save ''`;
  assertFields(await box.run(server, "--create", "--probe", `${client} ping`), { status: "ready" });
  await box.shell(`${client} shutdown`);
  assertFields(await box.json("wait", "t", "--done"), { exit_code: 0 });
  const broken = await box.run(`${server} --no-such-option`, "--probe", `${client} ping`);
  assertFields(broken, { status: "done", exit_code: 1 });
}, { needs: ["redis-server", "redis-cli"] });
