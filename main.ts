import { main } from "./lib/fronts/cli/main.ts";
import { findCommand } from "./lib/fronts/cli/registry.ts";

// No top-level await: in the bundle, what is loaded later imports this module, and would deadlock.
if (Deno.args[0] === "__record") {
  import("./lib/recorder/main.ts").then(({ record }) => record(Deno.args.slice(1)));
} else main(Deno.args, findCommand).then(Deno.exit);
