/** What pairmux does for a Mac, simulated. */
import { assertEquals, assertMatch } from "@std/assert";
import { loginFor } from "../../lib/shell/login.ts";
import { BWRAP, NEEDS_BWRAP } from "../support/bubblewrap.ts";
import { assertFields, test, which } from "../support/sandbox.ts";

const FILES = {
  bash: { ".bash_profile": true, ".profile": false, ".bashrc": false },
  zsh: { ".zshenv": true, ".zprofile": true, ".zshrc": true, ".zlogin": true },
  dash: { ".profile": true },
  fish: { ".config/fish/config.fish": true },
};

Deno.test("login files are loaded on macOS, unless PAIRMUX_LOGIN says otherwise", () => {
  assertEquals(loginFor({ PATH: "/venv:/usr/bin:/late" }, "darwin"), { pathFirst: ["/venv"] });
  assertEquals(loginFor({ PAIRMUX_LOGIN: "0" }, "darwin"), undefined);
  assertEquals(loginFor({}, "linux"), undefined);
});

for (const [shell, files] of Object.entries(FILES)) {
  test(
    `${shell} loads its login files in order, and the caller's programs stay first`,
    async (box) => {
      for (const folder of ["it's a venv", "brew"]) {
        box.write(`${folder}/tool`, `#!/bin/sh\necho "${folder}"\n`, 0o755);
      }
      box.write("brew/brewed", "#!/bin/sh\necho brewed\n", 0o755);
      for (const file of Object.keys(files)) {
        const when = shell === "fish" ? "status is-login; and " : "";
        const path = /profile|fish/.test(file) ? `${when}export PATH="${box.work}/brew:$PATH"` : "";
        box.write(`~/${file}`, `${when}export SEEN="$SEEN${file} "\n${path}\n`);
      }
      box.env.PAIRMUX_LOGIN = "1";
      box.env.PATH = `${box.work}/it's a venv:${box.env.PATH}`;
      await box.open("t", "--shell", shell);
      const seen = Object.keys(files).filter((file) => files[file]).join(" ");
      assertFields(await box.run('echo "$SEEN."; tool; brewed'), {
        output: `${seen} .\nit's a venv\nbrewed`,
      });
      await box.open("bare", "--shell", shell, "--no-rc");
      assertFields(await box.json("run", "bare", 'echo "$SEEN."'), { output: "." });
    },
    { needs: [shell] },
  );
}

test("Homebrew's tmux is found although a desktop app's PATH lacks it", async (box) => {
  const script = `${box.bin} doctor --json; ${box.bin} run t 'echo up' --create --raw`;
  const brewed = box.write("tmux", `#!/bin/sh\nexec ${which("tmux")} "$@"\n`, 0o755);
  Deno.mkdirSync(`${box.work}/bin`);
  for (const name of ["bash", "sleep"]) Deno.symlinkSync(which(name), `${box.work}/bin/${name}`);
  const { stdout } = await box.exec([
    ...[...BWRAP, "--unshare-pid", "--proc", "/proc", "--tmpfs", "/home"],
    // The checkout and Deno's cache may be under /home.
    ...[...Deno.readDirSync("/home")].filter(({ name }) => name !== "linuxbrew")
      .flatMap(({ name }) => ["--bind-try", `/home/${name}`, `/home/${name}`]),
    ...["--ro-bind", brewed, "/home/linuxbrew/.linuxbrew/bin/tmux"],
    ...["--setenv", "PATH", `${box.work}/bin`, "/bin/sh", "-c", script],
  ], { env: { PAIRMUX_TMUX: undefined } });
  assertMatch(stdout, / at \/(home\/linuxbrew\/.linuxbrew|usr\/local)\/bin\/tmux.*\nup\n$/);
}, NEEDS_BWRAP);

test("Ctrl-C gets past unread input where processes are known only from ps", async (box) => {
  box.env.PAIRMUX_PROCESS_TABLE = "ps";
  await box.run("echo began; sleep 900", "--create", "--pattern", "began");
  await box.json("send", "t", "--text", "unread\n".repeat(1000));
  assertFields(await box.json("send", "t", "--key", "C-c", "--done"), { exit_code: 130 });
}, { needs: ["ps"] });
