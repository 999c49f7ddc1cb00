import { assertEquals, assertMatch } from "@std/assert";
import { ROOT, test } from "../../support/sandbox.ts";

/** It leaves its terminal open, and needs re2js, which is loaded only for a pattern like this. */
const PROGRAM = `
import { channel, open, type Reply, retryUntil, waitFor } from "${ROOT}/lib/mod.ts";

const terminal = await open({ name: "t" });
const reply: Reply = await terminal.run("echo héllo; sleep 99", { pattern: "^\\\\pL+$" });
const name: string = await waitFor(([first]) => first?.name);
const answer: number = await retryUntil(() => 42);
await channel("c").signal();
console.log(reply.output, name, answer, await channel("c").wait({ timeout: "1h" }));
`;

const PROJECTS = {
  "no config": {},
  "its own deno.json": {
    "deno.json": { imports: { "@std/assert": "./missing.ts" }, compilerOptions: { strict: true } },
  },
  "a package.json": { "package.json": { name: "app", type: "module" } },
};

for (const [name, files] of Object.entries(PROJECTS)) {
  test(`a program with ${name} type-checks, runs with no packages, and exits by itself`, async (box) => {
    for (const [path, content] of Object.entries(files)) box.write(path, JSON.stringify(content));
    box.write("app.ts", PROGRAM);
    const { code, stdout, stderr } = await box.exec(
      [Deno.execPath(), "run", "--check", "--no-npm", "--no-remote", "-A", "-q", "app.ts"],
      { env: { NO_COLOR: "1" } },
    );
    assertEquals({ code, stdout, stderr }, {
      code: 0,
      stdout: "héllo t 42 signalled\n",
      stderr: "",
    });
    assertMatch((await box.cli("ls")).stdout, /running/);
  });
}
