import { assert, assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { eventually } from "./sandbox.ts";

/** A person's window: a shell in a tmux server of their own, beside the sandbox's. */
export class Person {
  constructor(box, socket) {
    this.box = box;
    this.socket = socket;
  }

  static async at(box, { columns = 80, rows = 24, name = "person" } = {}) {
    const person = new Person(box, `${box.dir}/${name}.tmux`);
    await person.tmux(
      ...["-f", "/dev/null", "new-session", "-d", "-x", columns, "-y", rows],
      ...["env", "PS1=person$ ", `PATH=${dirname(box.bin)}:${box.env.PATH}`, "sh"],
    );
    await person.resize(columns, rows);
    await person.sees(/person\$/);
    return person;
  }

  async tmux(...args) {
    const program = this.box.env.PAIRMUX_TMUX ?? "tmux";
    const { code, stdout, stderr } = await this.box.exec([
      program,
      "-u",
      "-S",
      this.socket,
      ...args,
    ]);
    assertEquals(code, 0, stderr);
    return stdout;
  }

  press(...keys) {
    return this.tmux("send-keys", ...keys);
  }

  /** Types a line, and Enter. */
  enter(text) {
    return this.tmux("send-keys", "-l", "--", `${text}\r`);
  }

  resize(columns, rows) {
    return this.tmux("resize-window", "-x", columns, "-y", rows);
  }

  screen(...flags) {
    return this.tmux("capture-pane", "-p", ...flags);
  }

  async format(format) {
    return (await this.tmux("display", "-p", format)).trim();
  }

  /** Waits until the screen matches, and returns it. */
  sees(pattern) {
    return eventually(async () => {
      const screen = await this.screen();
      assert(pattern.test(screen), `no ${pattern} in:\n${screen}`);
      return screen;
    });
  }

  /** Runs a command that attaches, and waits for the status line. */
  async attach(command = "pairmux attach t") {
    await this.enter(`clear; ${command}; echo "left with $?"`);
    return await this.sees(/pairmux: .*to leave/);
  }

  async leave() {
    await this.press("C-q");
    return await this.sees(/left with 0/);
  }

  async [Symbol.asyncDispose]() {
    await this.tmux("kill-server");
  }
}

/** Asserts that no file in the state dir holds the text. */
export async function assertNotStored(box, text) {
  let found;
  // grep fails if a short-lived file goes as it looks, and its search is then made again.
  await eventually(async () => {
    found = await box.exec(["grep", "-rlF", "-D", "skip", text, box.state]);
    return found.code < 2 || found.stdout !== "";
  });
  assertEquals({ code: found.code, stdout: found.stdout }, { code: 1, stdout: "" });
}
