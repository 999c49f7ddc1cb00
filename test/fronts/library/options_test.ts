import { assertEquals } from "@std/assert";
import { ROOT, test } from "../../support/sandbox.ts";

const PROGRAM = `
import type * as pairmux from "${ROOT}/lib/mod.ts";

const conditions: pairmux.Conditions = { pattern: ["a"], port: 80, idle: "1s", timeout: Infinity };
export const run: pairmux.RunOptions = { ...conditions, pattern: "a", replace: true, maxBytes: "1M" };
export const send: pairmux.SendOptions = { ...conditions, key: ["Up"], click: [1, 2], scroll: -1 };
export const wait: pairmux.WaitOptions = { ...conditions, cmd: "last", since: "cmd" };
export const open: pairmux.OpenOptions = { cmd: "sh", env: { A: "b" }, maxJournal: 0, noRc: true };
export const log: pairmux.LogOptions = { cmd: 1, grep: "a", fixed: true, context: 2, follow: true };
export const peek: pairmux.PeekOptions = { screen: true, tail: 1, signal: AbortSignal.abort() };

// @ts-expect-error A flag of another command.
export const foreign: pairmux.PeekOptions = { grep: "a" };
// @ts-expect-error A flag of the command line alone.
export const cliOnly: pairmux.RunOptions = { check: true };
// @ts-expect-error A value of the wrong kind.
export const mistyped: pairmux.WaitOptions = { done: "yes" };
`;

test("each type of options takes its command's flags, and no others", async (box) => {
  box.write("app.ts", PROGRAM);
  const { code, stderr } = await box.exec([Deno.execPath(), "check", "-q", "app.ts"]);
  assertEquals({ code, stderr }, { code: 0, stderr: "" });
});
