/** The `pairmux` command under each setting of the clients' sandboxes. These need no model. */
import { append, expect, expectIn, quote, shell } from "./shell.ts";

export interface Sandbox {
  name: string;
  /** The line that runs a command in it, as a client does for each call of its shell tool. */
  wrap(command: string, setting: { sockets: boolean }): string;
  /** What its error must say of the ways on. */
  waysOn: string[];
}

export const SANDBOXES: Sandbox[] = [{
  name: "Codex's sandbox",
  wrap: (command, { sockets }) =>
    "codex sandbox -c sandbox_mode=workspace-write " +
    `-c sandbox_workspace_write.network_access=${sockets} -- sh -c ${quote(command)}`,
  waysOn: ["network_access=true", "prefix_rule"],
}, {
  name: "Claude Code's sandbox",
  wrap: (command, { sockets }) => {
    const file = `~/${crypto.randomUUID()}.json`;
    const filesystem = { allowWrite: [".", "/tmp"], denyWrite: [], denyRead: [] };
    const network = { allowAllUnixSockets: sockets, allowedDomains: [], deniedDomains: [] };
    append(file, JSON.stringify({ filesystem, network }));
    return `srt -s ${file} -c ${quote(command)}`;
  },
  waysOn: ["allowAllUnixSockets", "excludedCommands"],
}];

const WRITABLE = { PAIRMUX_STATE_DIR: "/tmp/state" };
/** A call that waited this out would overrun its case's deadline. */
const FOR_EVER = "--timeout 1h";

/** Gives what a call printed, whether or not it failed. */
function caller(sandbox: Sandbox, setting: { sockets: boolean }, env = {}) {
  return (args: string): Promise<string> =>
    shell(sandbox.wrap(`pairmux ${args} || true`, setting), env);
}

export async function byDefault(sandbox: Sandbox): Promise<void> {
  for (const env of [{}, WRITABLE]) {
    const call = caller(sandbox, { sockets: false }, env);
    for (const args of [`run t true --create ${FOR_EVER}`, "doctor"]) {
      expectIn(await call(args), "E_SANDBOX", sandbox.name, "Ask the person", ...sandbox.waysOn);
    }
  }
}

export async function socketsAllowed(sandbox: Sandbox): Promise<void> {
  const call = caller(sandbox, { sockets: true }, WRITABLE);
  expectIn(await call("new --name t"), "created", `dies with ${sandbox.name}`, ...sandbox.waysOn);
  expectIn(await call("run t true"), "E_DEAD", "died when the sandbox");
  expectIn(await call("run t true --create"), "died with its sandbox");
  expectIn(await call("doctor"), `dies with ${sandbox.name}`);
}

export async function outsideWithSocketsDenied(sandbox: Sandbox): Promise<void> {
  await shell(`pairmux run t 'echo kept' --create
    pairmux run asking 'read -p "Go on? "' --create
    pairmux run crashed 'sleep 600' --create --timeout 1ms`);
  const { processes } = JSON.parse(
    await shell("cat ~/.local/state/pairmux-ts/default/terminals/crashed@*/state.json"),
  );
  for (const one of [processes.supervisor, processes.recorder]) Deno.kill(one.pid, "SIGKILL");

  const call = caller(sandbox, { sockets: false });
  expectIn(await call("log t --cmd 1"), "kept");
  expectIn(await call("ls"), /^crashed +dead/m, /^t +idle/m, /^asking +awaiting|"asking" may be/m);
  for (const args of [`run t true ${FOR_EVER}`, "kill t", "doctor"]) {
    const refusal = await call(args);
    expectIn(refusal, "E_SANDBOX");
    expect(!/pairmux kill|killed/.test(refusal), `it speaks of killing: ${refusal}`);
  }
  expectIn(await shell("pairmux run t 'echo alive'"), "alive");
}

export async function outsideWithSocketsAllowed(sandbox: Sandbox): Promise<void> {
  await shell("pairmux run t 'sleep 600 & echo $! >pid' --create", WRITABLE);
  const call = caller(sandbox, { sockets: true }, WRITABLE);
  expectIn(await call("run t 'echo reached'"), "done (exit 0", "reached");
  expectIn(await call("new --name second"), "created");
  expectIn(await call("kill t"), "t: killed");
  expectIn(await shell("ps -o stat= -p $(cat pid) || echo gone"), /^(gone|Z)/);
}
