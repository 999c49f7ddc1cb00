import { assert, assertEquals, assertRejects } from "@std/assert";
import { PairmuxError, retryUntil, TimeoutError } from "../../../lib/mod.ts";

const test = (name, fn) => Deno.test({ name, sanitizeOps: true, sanitizeResources: true, fn });

test("retryUntil passes over throws and empty results, and returns any other value", async () => {
  for (const value of [0, "", { a: 1 }]) {
    const attempts = [() => false, () => null, () => {}, () => Promise.reject(1), () => value];
    assertEquals(await retryUntil(() => attempts.shift()(), { interval: 1 }), value);
  }
  assertEquals(await retryUntil(() => "now", { timeout: 0 }), "now");
});

test("a timeout carries the last failure", async () => {
  let last;
  const fail = () => {
    throw last = new Error("refused");
  };
  const retry = () => retryUntil(fail, { timeout: "30ms", interval: 0 });
  const error = await assertRejects(retry, TimeoutError, "within 30 ms: refused");
  assert(error.lastFailure === last && error.cause === last);
});

test("an attempt that hangs is abandoned at the deadline, and told", async () => {
  let given;
  const hang = (signal) => new Promise(() => given = signal);
  await assertRejects(() => retryUntil(hang, { timeout: 10 }), TimeoutError);
  assert(given.aborted);
});

test("an abort ends the pause between attempts, with its reason", async () => {
  const controller = new AbortController();
  const options = { timeout: "30d", interval: "1h", signal: controller.signal };
  let attempts = 0;
  const attempt = () => void (attempts++, setTimeout(() => controller.abort(new RangeError()), 5));
  await assertRejects(() => retryUntil(attempt, options), RangeError);
  await assertRejects(() => retryUntil(attempt, options), RangeError);
  assertEquals(attempts, 1);
});

test("a bad duration is refused", async () => {
  await assertRejects(() => retryUntil(() => true, { timeout: "soon" }), PairmuxError, "soon");
});
