import { coreLoop } from "../support/core_loop.ts";
import { test } from "../support/sandbox.ts";

const COMPILED = Deno.env.get("PAIRMUX_TEST_COMPILED");

test("the core loop gives its documented replies", (box) => coreLoop(box.json.bind(box)));

test("the core loop works through the single compiled binary", (box) => {
  box.bin = COMPILED;
  return coreLoop(box.json.bind(box));
}, { ignore: !COMPILED });
