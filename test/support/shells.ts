import { assertEquals } from "@std/assert";
import { find } from "../../lib/mod.ts";
import { assertFields, eventually, test } from "./sandbox.ts";

export const SHELLS = ["bash", "zsh", "fish", "dash", "busybox"];
export const POSIX_SHELLS = SHELLS.filter((shell) => shell !== "fish");
export const HOOKED_SHELLS = ["bash", "zsh", "fish"];

/** Such as 502. Before 404 the mode is `sentinel`, and docs/shells.md has what else differs. */
export const BASH_VERSION = Number(
  new TextDecoder().decode(
    new Deno.Command("bash", { args: ["-c", "echo $((BASH_VERSINFO * 100 + BASH_VERSINFO[1]))"] })
      .outputSync().stdout,
  ),
);
export const IS_BASH_3 = BASH_VERSION < 400;

export const RC_FILES = { bash: "~/.bashrc", zsh: "~/.zshrc", fish: "~/.config/fish/config.fish" };

/** The terminal `t`, driven through the library, which spares each row a process. */
class Driver {
  constructor(box, terminal) {
    Object.assign(this, { box, terminal });
  }

  run(command, options = {}) {
    return this.terminal.run(command, { timeout: "30s", maxBytes: "64k", ...options });
  }

  /** Asserts that a command ends with exactly this output and code. */
  async gives(command, output, code = 0) {
    assertFields(await this.run(command), {
      status: "done",
      exit_code: code,
      output: output || undefined,
    });
  }

  /** Presses keys as an attached person would, once the prompt is on the screen. */
  async press(...keys) {
    await eventually(async () => /[#$%>❯]/.test(await this.#lastRow()));
    assertEquals((await this.box.tmux("send-keys", "-t", "=t:", ...keys)).code, 0);
  }

  /** A person runs a command, of one or more lines. Returns its record once it has ended. */
  async personRuns(...lines) {
    const before = (await this.terminal.commands()).length;
    for (const line of lines) await this.press(line, "Enter");
    return await eventually(async () => {
      const command = (await this.terminal.commands())[before];
      return command?.exit_code !== undefined && command;
    });
  }

  journal() {
    return Array.fromAsync(this.terminal.log({ range: "1:end" }));
  }

  untilJournalHas(line) {
    return eventually(async () => (await this.journal()).includes(line));
  }

  async #lastRow() {
    const { output = "" } = await this.terminal.peek({ screen: true });
    const rows = output.trimEnd().split("\n");
    // A caption is no prompt.
    return rows.at(-1).startsWith("$ ") ? "" : rows.slice(-1).join("");
  }
}

export async function drive(box) {
  return new Driver(box, await find("t", { stateDir: box.state, project: box.work }));
}

/** Opens `t` in a shell, with this rc file if one is given. */
export async function openShell(box, shell, { rc, flags = [] } = {}) {
  // Without these, fish spends many seconds of CPU on making completions from the manual pages.
  for (const base of [".local/share", ".cache"]) {
    box.write(`~/${base}/fish/generated_completions/none`, "");
  }
  if (rc !== undefined) box.write(RC_FILES[shell], rc + "\n");
  await box.open("t", "--shell", shell, ...flags);
  return drive(box);
}

/** Declares a test for each shell. Its body gets the open terminal, the shell and the sandbox. */
export function inShells(shells, name, body, { rc = {}, flags, needs = [], ignore } = {}) {
  for (const shell of shells) {
    test(`${shell}: ${name}`, async (box) => {
      await body(await openShell(box, shell, { rc: rc[shell], flags }), shell, box);
    }, { needs: [shell, ...needs], ignore });
  }
}
