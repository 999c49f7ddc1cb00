import { assertEquals } from "@std/assert";
import { eventually, freePort, which } from "./sandbox.ts";

/** What a test that calls `startSshd` needs. */
export const SSH_PROGRAMS = ["sshd", "ssh", "ssh-keygen"];

/**
 * Starts an sshd on a loopback port, with throwaway keys. It ends with the sandbox. A login gets
 * `shell`, with the sandbox's HOME, so that the account's own files are never read or written.
 *
 * @returns `command`, a line that logs in, and `args`, the same as words.
 */
export async function startSshd(box, { shell = "bash --norc", passphrase = "" } = {}) {
  const folder = `${box.dir}/ssh`;
  Deno.mkdirSync(folder, { mode: 0o700 });
  for (const [key, phrase] of [["host", ""], ["user", passphrase]]) {
    const made = await box.exec(
      ["ssh-keygen", "-q", "-t", "ed25519", "-N", phrase, "-f", `${folder}/${key}`],
    );
    assertEquals(made.code, 0, made.stderr);
  }
  // Run as root, sshd insists on this empty folder, which its service would have made.
  if (Deno.uid() === 0) Deno.mkdirSync("/run/sshd", { recursive: true });
  const port = freePort();
  const hostKey = Deno.readTextFileSync(`${folder}/host.pub`);
  Deno.writeTextFileSync(`${folder}/known_hosts`, `[127.0.0.1]:${port} ${hostKey}`);
  Deno.writeTextFileSync(
    `${folder}/config`,
    `ListenAddress 127.0.0.1:${port}
HostKey ${folder}/host
AuthorizedKeysFile ${folder}/user.pub
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
PermitUserRC no
DisableForwarding yes
SetEnv HOME=${box.home} HISTFILE=${folder}/history
ForceCommand cd && exec ${shell}
`,
  );
  const log = `${folder}/log`;
  box.spawn([which("sshd"), "-D", "-f", `${folder}/config`, "-E", log], {
    stdout: "null",
    stderr: "null",
  });
  await eventually(() => Deno.readTextFileSync(log).includes("Server listening"));
  const args = [
    ...["ssh", "-F", "none", "-p", `${port}`, "-i", `${folder}/user`],
    ...["IdentitiesOnly=yes", "IdentityAgent=none", `UserKnownHostsFile=${folder}/known_hosts`]
      .flatMap((option) => ["-o", option]),
    "127.0.0.1",
  ];
  return { command: args.join(" "), args, port };
}

/** sshd refuses an account that has no login shell, such as `nobody`. */
export function canLogIn() {
  const entry = Deno.readTextFileSync("/etc/passwd").split("\n").map((line) => line.split(":"))
    .find((fields) => fields[2] === `${Deno.uid()}`);
  return entry !== undefined && !/nologin|false/.test(entry[6]);
}
