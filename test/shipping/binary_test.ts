import { assert, assertMatch } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { assertFields, ROOT, test } from "../support/sandbox.ts";

const COMPILED = Deno.env.get("PAIRMUX_TEST_COMPILED");

test("an MCP server opens terminals after its binary was replaced, or moved", async (box) => {
  const install = async (folder) =>
    assertFields(
      await box.shell(`mkdir -p ${folder} && cp "$NEW" new && mv -f new ${folder}/pairmux`, {
        env: { NEW: COMPILED },
      }),
      { code: 0 },
    );
  await install("first");
  box.env.PATH = `${box.work}/second:${box.env.PATH}`;
  await using mcp = await connect({ ...box, bin: `${box.work}/first/pairmux` });
  const run = (terminal) => mcp.call("run", { terminal, command: "echo up", create: true });
  await install("first");
  assertFields(await run("replaced"), { output: "up" });
  await install("second");
  Deno.removeSync(`${box.work}/first`, { recursive: true });
  assertFields(await run("moved"), { output: "up" });
}, { ignore: !COMPILED });

test("the release binary is built to load no code cache", async (box) => {
  // Any executable does as a base for reading the settings, and so no runtime is downloaded.
  const other = Deno.build.arch === "x86_64" ? "aarch64" : "x86_64";
  const built = await box.exec(
    [`${ROOT}/scripts/compile`, "--target", `${other}-unknown-linux-gnu`, "--output", "binary"],
    { env: { DENORT_BIN: "/bin/true" } },
  );
  assert(built.code === 0, built.stderr);
  assertMatch(Deno.readTextFileSync(`${box.work}/binary`), /"code_cache_key":null/);
}, { ignore: Deno.build.os !== "linux" });
