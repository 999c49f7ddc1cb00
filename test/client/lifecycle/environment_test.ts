import { assertEquals } from "@std/assert";
import { assertFields, BIN, ROOT, test } from "../../support/sandbox.ts";

const COMPILED = Deno.env.get("PAIRMUX_TEST_COMPILED");

/** Each is a word of bash's. */
const ODD = [
  "a.b=dotted",
  "A-B=$'two\\nLINES=here\\n'",
  "-x=",
  `"it's a \\\\ \\\${name} #"='$HOME "'`,
  "1st=é",
  "LATIN=$'caf\\xe9 \\xef\\xbf\\xbd \\xed\\xb2\\x80 \\xf0\\x9f\\x92\\x80\\xf0\\x9f'",
  "$'N\\xff'=$'\\xfe'",
  "big.1=$(printf %090000d 1)",
  "big.2=$(printf %090000d 2)",
  "PATH=$PATH:$'/opt/caf\\xe9'",
].join(" ");

/** Runs the program given to it with a function and those variables, and lists what they are. */
const CALLER = `g() { echo "g got $1"; }; export -f g
  printf '%s\\0' ${ODD} | sort -z >wanted
  exec env -- ${ODD} "$@"`;

const LIBRARY = `import { open } from "${ROOT}/lib/mod.ts";
  Deno.env.set("LATE", "set");
  Deno.env.delete("GONE");
  await open({ name: "t", noRc: true });`;

const FRONTS = {
  "the installed program": [BIN, "new", "--name", "t", "--no-rc"],
  "run --create": [BIN, "run", "t", "true", "--create", "--no-rc"],
  "the checkout's script": [`${ROOT}/scripts/pairmux`, "new", "--name", "t", "--no-rc"],
  "the compiled binary": [COMPILED, "new", "--name", "t", "--no-rc"],
  "the library": [Deno.execPath(), "run", "-A", "-q", "app.js"],
};

for (const [front, command] of Object.entries(FRONTS)) {
  test(`the caller's whole environment arrives through ${front}`, async (box) => {
    box.write("app.js", LIBRARY);
    const env = { GONE: "here", DENO_DISABLE_NODE_SHIM: "1" };
    const opened = await box.exec(["bash", "-c", CALLER, "caller", ...command], { env });
    assertFields(opened, { code: 0, stderr: "" });
    assertFields(await box.run("g it; env -0 | LC_ALL=C sort -z >got"), { output: "g got it" });
    const missing = "LC_ALL=C comm -z -23 wanted got | cut -zc-40; grep -azc PAIRMUX_DROPPED got";
    assertEquals((await box.shell(missing)).stdout, "0\n");
    if (front !== "the library") return;
    assertFields(await box.run("echo $LATE ${GONE-unset}"), { output: "set unset" });
  }, { ignore: !command[0] });
}

test("a value that isn't UTF-8 can be redacted", async (box) => {
  await box.shell("TOKEN=$'hunter\\xff2' pairmux new --name t --redact TOKEN");
  assertFields(await box.run("echo $TOKEN"), { output: "[redacted]" });
});
