import { assertFields, NEEDS_PROC, test } from "../../support/sandbox.ts";
import { checkPrograms } from "./program_table.ts";

test("programs are still judged where the kernel hides their system calls", (box) => {
  box.env.PAIRMUX_IGNORE_EVIDENCE = "syscall";
  return checkPrograms(box, { blind: true });
}, NEEDS_PROC);

test("with no /proc at all, the tty's modes and the wording decide", async (box) => {
  box.env.PAIRMUX_IGNORE_EVIDENCE = "proc";
  await box.open();
  for (
    const [command, prompt] of [
      ["read -p 'Name: ' x", { text: "Name: ", kind: "line", certain: false }],
      ["read -p 'Go on? [y/N] ' x", {
        text: "Go on? [y/N] ",
        kind: "confirm",
        certain: false,
        options: ["yes", "no"],
        selected: "no",
      }],
      ["read -s -p 'Widget ' x", { text: "Widget ", kind: "secret", certain: true }],
      ["read -e -p '>>> ' x", { text: ">>> ", kind: "line", certain: true }],
    ]
  ) {
    assertFields(await box.run(command), { status: "awaiting-input", prompt });
    assertFields(await box.json("send", "t", "--enter", "--done"), { status: "done" });
  }
  assertFields(await box.run("printf working; sleep 1; echo; echo 'Why:'; sleep 1"), {
    status: "done",
  });
});

test("a prompt that rests on wording ends only one wait", async (box) => {
  box.env.PAIRMUX_IGNORE_EVIDENCE = "proc";
  const asked = await box.run("printf 'Total: '; sleep 2; echo 5", "--create");
  assertFields(asked.prompt, { certain: false });
  assertFields(await box.json("wait", "t", "--done"), { status: "done", output: "Total: 5" });
});
