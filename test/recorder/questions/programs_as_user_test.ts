import { dirname } from "@std/path/dirname";
import { NEEDS_PROC, test } from "../../support/sandbox.ts";
import { checkPrograms } from "./program_table.ts";

const NOBODY = 65534;

test("an ordinary user's programs are judged as well as root's", async (box) => {
  const options = { uid: NOBODY, gid: NOBODY, env: { DENO_DIR: `${box.dir}/deno` } };
  // The installed program may lie under a folder that only root can enter.
  await box.exec(["cp", "-R", dirname(dirname(box.bin)), `${box.dir}/app`]);
  await using _ = { [Symbol.asyncDispose]: () => box.cli("kill", "--all", options) };
  box.bin = `${box.dir}/app/bin/pairmux`;
  await checkPrograms(box, { options });
}, { ignore: NEEDS_PROC.ignore || Deno.uid() !== 0 || !Deno.env.has("PAIRMUX_TEST_BIN") });
