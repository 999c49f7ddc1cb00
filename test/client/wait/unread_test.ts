import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { assertFields, eventually, freePort, test } from "../../support/sandbox.ts";
import { checked, follow, gate } from "../../support/waits.ts";

const SETTLED = ["--settled", "--quiet=100"];
const SHORT = "--timeout=400ms";

function append(box, text) {
  Deno.writeTextFileSync(`${box.work}/feed`, text, { append: true });
}

function untilShown(box, text) {
  return eventually(async () => (await box.json("peek", "t")).output?.includes(text));
}

async function startWatcher(box) {
  await box.open();
  append(box, "watching\n");
  assertFields(await box.run("tail -f feed", ...SETTLED), {
    status: "settled",
    output: "watching",
  });
}

test("a watcher's cycle is one call, whether it came before the call or after", async (box) => {
  await startWatcher(box);
  append(box, "1 error\n");
  await untilShown(box, "1 error");
  const first = await checked(box, "wait", "t", ...SETTLED);
  assertFields(first, { status: "settled", output: "1 error", code: 0 });

  const late = await box.json("wait", "t", ...SETTLED, SHORT);
  assertFields(late, { status: "timeout", output: undefined });
  const waiting = follow(box, late.next[0].replace("400ms", "20s"));
  append(box, "0 errors\n");
  assertFields(await waiting, { status: "settled", output: "0 errors" });
  const again = await box.json("wait", "t", ...SETTLED, "--since", first.cursor);
  assertFields(again, { status: "settled", output: "0 errors" });
});

async function assertWorkIsNotSettled(box, step) {
  await box.open();
  const work = `echo compiling; until [ -e stop ]; do ${step}; done; echo built; sleep 99`;
  assertFields(await box.run(work, ...SETTLED, "--timeout=1s"), { status: "running" });
  box.write("stop", "");
  assertFields(await box.json("wait", "t", ...SETTLED), { status: "settled", output: "built" });
}

test("silent work is not settled", (box) => assertWorkIsNotSettled(box, ":"));

test(
  "nor is silent work in many short processes",
  (box) => assertWorkIsNotSettled(box, "sh -c 'i=0; while [ $i -lt 3000 ]; do i=$((i+1)); done'"),
);

test("an echo settles nothing, an end is a result, and --quiet needs --settled", async (box) => {
  await box.open();
  assertFields(await box.run("echo no; false", ...SETTLED), { status: "done", exit_code: 1 });
  assertFields(await box.run("echo yes", ...SETTLED), { status: "done", output: "yes" });
  await box.run("echo up; sleep 99", ...SETTLED);
  const sent = await box.json("send", "t", "--text=x", "--enter", ...SETTLED, "--timeout=700ms");
  assertFields(sent, { status: "timeout" });
  assertMatch((await box.json("wait", "t", "--quiet=1s")).error.message, /needs --settled/);
});

test("a match has the unread lines before it, each once, and an earlier match is the latest", async (box) => {
  await startWatcher(box);
  append(box, "a\nfound 1\nb\nc\nfound 2\nd\n");
  await untilShown(box, "found 2\nd");
  const first = await box.json("wait", "t", "--pattern=found", "--since=cmd");
  assertFields(first, { output: "found 1", before: "watching\na" });
  const second = await box.json("wait", "t", "--pattern=found", "--since", first.cursor);
  assertFields(second, { output: "found 2", before: "b\nc" });
  assertFields(await box.json("wait", "t", "--screen-text=^d$"), { output: "d", before: "d" });
  const late = await box.json("wait", "t", "--pattern=found", SHORT);
  assertEquals(late.earlier_match.text, "found 2");

  const long = await box.run("seq 500; echo end; sleep 99", "--replace", "--pattern=^end");
  assertMatch(long.before, /^1\n[^]*\n20\n…\n441\n[^]*\n500$/);
  assertEquals((await follow(box, long.truncated.get_full)).output.split("\n").length, 500);
  const raw = await box.cli(
    "run",
    "t",
    "seq 500; echo end",
    "--replace",
    "--pattern=^end",
    "--raw",
  );
  assertEquals(raw.stdout, "end\n");
  assert(!raw.stderr.includes("left out"));
});

test("--since leaves out what came before it, and a hint to wait again loses nothing", async (box) => {
  await box.open();
  const { cursor } = await box.run(`echo old; ${gate("go")}; echo new`, "--pattern=old");
  const late = await box.json("wait", "t", "--done", SHORT);
  box.write("go", "");
  assertFields(await box.json("wait", "t", "--done", "--since", cursor), { output: "new" });
  assertFields(await follow(box, late.next[0]), { status: "done", output: "old\nnew" });
});

const SERVER = `
import http.server, os, sys
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        broken = os.path.exists("broken")
        if broken: print("SyntaxError: unexpected token in page.js", flush=True)
        self.send_response(500 if broken else 200)
        self.end_headers()
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Page)
print("Serving the shop", flush=True)
server.serve_forever()
`;

test("a server that keeps failing ends the wait, and a ready one shows its lines", async (box) => {
  await box.open();
  box.write("server.py", SERVER);
  box.write("broken", "");
  const port = freePort();
  const start = ["run", "t", `python3 server.py ${port}`, `--http=127.0.0.1:${port}`];
  const failing = await checked(box, ...start);
  assertFields(failing, { status: "server-error", last_failure: "http: status 500", code: 125 });
  assertStringIncludes(failing.output, "SyntaxError: unexpected token");
  Deno.removeSync(`${box.work}/broken`);
  assertFields(await follow(box, failing.next[0]), { status: "ready" });
  const ready = await box.json(...start, "--replace");
  assertFields(ready, { status: "ready", output: undefined });
  assertMatch(ready.before, /^Serving the shop/);
}, { needs: ["python3"] });
