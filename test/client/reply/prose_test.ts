import { assertEquals } from "@std/assert";
import { table } from "../../../lib/client/reply/prose.ts";

Deno.test("a table's columns line up under wide and combining characters", () => {
  assertEquals(table(["CWD", "COMMAND"], [["/错误", "a"], ["/e\u0301", "b"]]), [
    "CWD    COMMAND",
    "/错误  a",
    "/e\u0301     b",
  ]);
});
