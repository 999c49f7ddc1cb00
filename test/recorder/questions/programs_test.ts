import { NEEDS_PROC, test } from "../../support/sandbox.ts";
import { checkPrograms } from "./program_table.ts";

test(
  "real programs that wait are all found, and quiet ones raise no alarm",
  (box) => checkPrograms(box),
  NEEDS_PROC,
);
