import { assert, assertEquals, assertMatch } from "@std/assert";
import { later } from "../../support/faults.ts";
import {
  assertFields,
  eventually,
  exists,
  freePort,
  NEEDS_PROC,
  test,
} from "../../support/sandbox.ts";
import { follow, gate, processesWith, serve } from "../../support/waits.ts";

const SHORT = ["--timeout", "200ms"];

test("a port, a file and a probe need no terminal, and a timeout's hint runs", async (box) => {
  const port = freePort();
  const conditions = [`--port=${port}`, "--file=a b/it's", `--probe=test -e "a b/it's"`];
  const replies = await Promise.all(conditions.map((one) => box.json("wait", one, "--timeout=1s")));
  await using _server = serve(port);
  box.write("a b/it's", "");
  assertEquals(replies.map(({ last_failure }) => last_failure), [
    "port: Connection refused",
    "file: No such file or directory",
    "probe: exit code 1",
  ]);
  for (const reply of replies) {
    assertEquals(Object.keys(reply), ["schema", "ok", "status", "last_failure", "next"]);
    assertFields(reply, { status: "timeout" });
    assertFields(await follow(box, reply.next[0]), { status: "ready", held_before: undefined });
  }
  assert(!exists(box.state));
});

test("a file is noticed when it appears, even in a folder that is yet to be made", async (box) => {
  const waits = ["here", "new/folder/file"].map((path) =>
    box.json("wait", "--file", path, "--probe", `touch ${path.length}; false`)
  );
  await eventually(() => exists(`${box.work}/4`) && exists(`${box.work}/15`));
  box.write("here", "");
  box.write("new/folder/file", "");
  for (const reply of await Promise.all(waits)) assertFields(reply, { status: "ready" });
});

test("localhost means IPv6 too", async (box) => {
  let server;
  try {
    server = serve(0, undefined, "::1");
  } catch {
    return void Deno.stderr.writeSync(new TextEncoder().encode("SKIPPED, no IPv6 loopback\n"));
  }
  await using _server = server;
  const { port } = server.addr;
  for (const one of [`--port=${port}`, `--port=[::1]:${port}`, `--http=http://localhost:${port}`]) {
    assertFields(await box.json("wait", one), { status: "ready" });
  }
  assertFields(await box.json("wait", `--port=127.0.0.1:${port}`, ...SHORT), { status: "timeout" });
});

test("a URL is ready on 2xx and 3xx, asked directly", async (box) => {
  const hang = Promise.withResolvers();
  await using server = serve(0, async (request) => {
    const path = new URL(request.url).pathname.slice(1);
    if (path === "hang") await hang.promise;
    const known = request.headers.get("authorization") === `Basic ${btoa("me:a@%")}`;
    return new Response(null, { status: Number(path) || (known ? 200 : 401) });
  });
  const host = `127.0.0.1:${server.addr.port}`;
  const env = { HTTP_PROXY: `http://127.0.0.1:${freePort()}` };
  const wait = (url, ...flags) => box.json("wait", "--http", url, ...flags, { env });
  for (const url of [`http://${host}/204`, `${host}/302`, `http://me:a%40%@${host}/`]) {
    assertFields(await wait(url), { status: "ready" });
  }
  for (const path of ["404", "503", "hang", "login"]) {
    assertFields(await wait(`http://${host}/${path}`, ...SHORT), { status: "timeout" });
  }
  assertFields(await wait(`https://${host}/200`, ...SHORT), { status: "timeout" });
  hang.resolve();
});

test("a probe is tried again, and one that hangs is gone at the deadline", async (box) => {
  const third = "echo >> tries; [ $(wc -l < tries) = 3 ]";
  assertFields(await box.json("wait", "--probe", third, "--interval=5ms"), { status: "ready" });
  const seconds = `99.${Deno.pid}`;
  const hanging = `trap '' TERM; (setsid sleep ${seconds} &); touch began; sleep ${seconds}`;
  assertFields(await box.json("wait", "--probe", hanging, "--timeout=1s"), { status: "timeout" });
  assert(exists(`${box.work}/began`));
  await eventually(() => processesWith(seconds).length === 0);
}, NEEDS_PROC);

test("a probe that hangs doesn't outlive a caller that is killed", async (box) => {
  for (const [index, signal] of ["SIGTERM", "SIGKILL"].entries()) {
    const seconds = `9${index}.${Deno.pid}`;
    const hanging = `trap '' TERM; (setsid sleep $S &); env -i sleep $S & sleep $S`;
    const caller = box.spawn([box.bin, "wait", "--probe", hanging], { env: { S: seconds } });
    await eventually(() => processesWith(seconds).length === 3);
    caller.kill(signal);
    await caller.output();
    await eventually(() => processesWith(seconds).length === 0);
  }
}, NEEDS_PROC);

test("an old server can't hide the new one's crash", async (box) => {
  await box.open();
  await using old = serve(0);
  const { port } = old.addr;
  for (const condition of [`--port=${port}`, `--http=http://localhost:${port}/`]) {
    const crashed = { status: "done", exit_code: 1, held_before: true };
    assertFields(await box.run("sleep 0.2; false", condition), crashed);
    const slow = await box.run(`${gate("go")}; rm go; false`, condition, ...SHORT);
    assertFields(slow, { status: "running", held_before: true });
    assertFields(await follow(box, slow.next.at(-1)), { status: "timeout", held_before: true });
    box.write("go", "");
    assertFields(await box.json("wait", "t", condition), { status: "done", exit_code: 1 });
    assertFields(await box.run("true", condition), { status: "ready", held_before: true });
  }
});

test("what held before counts once it has changed", async (box) => {
  await box.open();
  box.write("out", "old");
  const rewritten = await box.run("sleep 0.2; echo newer > out; sleep 99", "--file=out");
  assertFields(rewritten, { status: "ready", held_before: true });
  assertEquals(Deno.readTextFileSync(`${box.work}/out`), "newer\n");

  const old = serve(0);
  const { port } = old.addr;
  const waiting = later(box.run("touch typed; sleep 99", "--replace", `--port=${port}`));
  await eventually(() => exists(`${box.work}/typed`));
  await old.shutdown();
  // Another test's connection may have the port for a moment.
  await using _new = await eventually(() => serve(port));
  assertFields(await waiting, { status: "ready", held_before: true });
}, NEEDS_PROC);

test("a launcher may exit 0 before its daemon is ready", async (box) => {
  await box.open();
  const port = freePort();
  const early = await box.run("true", `--port=${port}`, ...SHORT);
  assertFields(early, { status: "timeout" });
  const daemon = `(sleep 0.3; exec python3 -m http.server -b 127.0.0.1 ${port}) >/dev/null 2>&1 &`;
  assertFields(await box.run(daemon, `--port=${port}`), {
    status: "ready",
    held_before: undefined,
  });
  assertFields(await follow(box, early.next[0]), { status: "ready" });
}, { needs: ["python3"] });

test("a bad condition is refused before anything is typed", async (box) => {
  await box.open();
  for (
    const flags of [
      ["--pattern", "(a"],
      ["--pattern", "ok", "--pattern", "a(?=b)"],
      ["--pattern", "a".repeat(65_537)],
      ["--screen-text", "["],
      ["--screen-gone", "*"],
      ["--port", "0"],
      ["--port", "65536"],
      ["--port", "http"],
      ["--http", "ftp://localhost/"],
      ["--http", "http://localhost:0/"],
      ["--file", ""],
      ["--probe", " "],
      ["--probe", "true", "--interval", "5"],
      ["--channel", "a;b"],
      ["--channel", "../x"],
      ["--idle", "-1"],
    ]
  ) {
    const replies = await Promise.all([
      box.run("touch typed", ...flags),
      box.json("send", "t", "--text", "touch typed", "--enter", ...flags),
      box.json("wait", "t", ...flags),
    ]);
    for (const { error } of replies) assertFields(error ?? {}, { code: "E_BAD_ARGS" });
    for (const { error } of replies.slice(0, 2)) assertMatch(error.message, /not delivered/);
  }
  for (const flags of [[], ["--done"], ["--pattern=x"], ["--file=x", "--all"], ["t", "--cmd=9"]]) {
    assertEquals((await box.cli("wait", ...flags)).code, 2, flags.join(" "));
  }
  assertFields(await box.run("ls"), { exit_code: 0, output: undefined });
});
