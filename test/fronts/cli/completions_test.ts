import { assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { assertFields, test } from "../../support/sandbox.ts";

/** What is typed before Tab, and the words that pairmux should then get. */
const ROWS = [
  ["pee", "peek"],
  ["--js", "--json"],
  ["--json ru", "--json run"],
  ["run bu", "run build"],
  ["run --timeout 5s bu", "run --timeout 5s build"],
  ["run --port localhost:80 bu", "run --port localhost:80 build"],
  ["run build bu", "run build bu"],
  ["run build true --repl", "run build true --replace"],
  ["peek build --repl", "peek build --repl"],
  ["kill build we", "kill build web"],
  ["wait build,we", "wait build,web"],
  ["wait web --since st", "wait web --since start"],
  ["wait web --since=st", "wait web --since=start"],
  ["wait --file no", "wait --file notes.txt"],
  ["new --cwd no", "new --cwd no"],
  ["new --cwd fol", "new --cwd folder"],
  ["--socket other peek el", "--socket other peek elsewhere"],
  ["peek --socket=other el", "peek --socket=other elsewhere"],
  ["peek el", "peek el"],
  ["help sen", "help send"],
  ["mcp s", "mcp serve"],
  ["skill install --target co", "skill install --target codex"],
];

const SETUPS = [
  ["bash", "evaluated", 'eval "$(pairmux completions bash)"'],
  ["zsh", "evaluated", 'autoload compinit; compinit -u -D; eval "$(pairmux completions zsh)"'],
  [
    "zsh",
    "on fpath",
    "pairmux completions zsh >~/_pairmux; fpath=(~ $fpath); autoload compinit; compinit -u -D",
    [["pee", "peek"], ["run bu", "run build"]],
  ],
  ["fish", "sourced", "pairmux completions fish | source; set -g fish_autosuggestion_enabled 0"],
];

for (const [shell, how, setup, rows = ROWS] of SETUPS) {
  test(`Tab completes commands, flags and live names in ${shell}, ${how}`, async (box) => {
    // In front of the program stands one that only shows its arguments, but for `completions`.
    const stand = box.write(
      "~/bin/pairmux",
      `#!/bin/sh\ncase "$*" in *completions*) exec '${box.bin}' "$@" ;; esac\necho "<$*>"\n`,
      0o755,
    );
    box.write("notes.txt", "");
    box.write("folder/file", "");
    await Promise.all([
      box.open("t", "--shell", shell, "--no-rc", "--env", `PATH=${dirname(stand)}:${box.env.PATH}`),
      ...["build", "web"].map((name) => box.open(name, "--cmd", "cat")),
      box.open("elsewhere", "--cmd", "cat", "--socket", "other"),
    ]);
    assertFields(await box.run(setup), { exit_code: 0, output: undefined });
    for (const [typed, expected] of rows) {
      const keys = ["--text", `pairmux ${typed}`, "--key", "Tab", "--enter"];
      const { output } = await box.json("send", "t", ...keys, "--pattern", "^<.*>$");
      assertEquals(output.replace(/\/>$/, ">"), `<${expected}>`);
      await box.untilStatus("idle");
    }
  }, { needs: [shell] });
}

test("a shell with no completions is refused", async (box) => {
  assertFields((await box.json("completions", "tcsh")).error, { code: "E_BAD_ARGS" });
});
