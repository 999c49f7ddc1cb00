/**
 * Names the sandbox that this process is in, and words the ways on. A variable only gives a name,
 * since a client may set it for an exempt call too: what is denied is learnt by trying.
 */

export interface Sandbox {
  name: string;
  /** Its first process is the PID namespace's, so all that it started dies with it. */
  takesAllAlong: boolean;
  /** Whether it is known to be made anew for each of an agent's calls. */
  isPerCall: boolean;
  /** What a person can do, in order of preference. */
  waysOn: string;
}

const STATE_DIR = "PAIRMUX_STATE_DIR=/tmp/pairmux-confined";
const CONFINED =
  "run pairmux's MCP server inside the sandbox, where terminals last and stay confined";
const EXEMPT = "exempt pairmux, whose commands then run outside the sandbox";
const BARE = "An exemption holds only for a bare call: no cd &&, pipe, redirection or $(...)";

const CODEX = {
  name: "Codex's sandbox",
  waysOn: `(1) ${CONFINED}: with ${STATE_DIR}, the server's command is \`codex sandbox ` +
    "-c sandbox_mode=workspace-write -c sandbox_workspace_write.network_access=true -- pairmux mcp " +
    `serve\`, which also opens the network to it; or (2) ${EXEMPT}: prefix_rule(pattern=` +
    `["pairmux"], decision="allow") in ~/.codex/rules/default.rules. ${BARE}`,
};
const SRT = {
  name: "Claude Code's sandbox (srt)",
  waysOn: `(1) ${CONFINED}: with ${STATE_DIR}, the server's command is \`srt -s SETTINGS -c ` +
    "'pairmux mcp serve'`, where the settings allow writing to /tmp and set " +
    `network.allowAllUnixSockets, which opens every Unix socket to it; or (2) ${EXEMPT}: ` +
    `"sandbox": {"excludedCommands": ["pairmux *"]} in Claude Code's settings. ${BARE}`,
};
const OTHER_WAYS = "(1) run `pairmux mcp serve` inside one lasting sandbox that allows Unix " +
  `sockets and has a writable PAIRMUX_STATE_DIR; or (2) ${EXEMPT}`;

/** The programs that stand as pid 1 in a sandbox. */
const INITS = ["bwrap", "codex-linux-sandbox", "apply-seccomp"];

function initProgram(): string {
  try {
    return Deno.readTextFileSync("/proc/1/cmdline").split("\0", 1)[0]!.split("/").at(-1)!;
  } catch {
    return "";
  }
}

export function currentSandbox(): Sandbox | undefined {
  const init = initProgram();
  const isSet = (name: string): boolean => Boolean(Deno.env.get(name));
  const isCodex = init === "codex-linux-sandbox" || isSet("CODEX_SANDBOX") ||
    isSet("CODEX_SANDBOX_NETWORK_DISABLED");
  const client = isCodex ? CODEX : isSet("SANDBOX_RUNTIME") ? SRT : undefined;
  const takesAllAlong = INITS.includes(init) || Deno.pid === 1;
  if (client) return { ...client, takesAllAlong, isPerCall: takesAllAlong };
  if (!takesAllAlong) return undefined;
  const name = init === "bwrap" ? "a bubblewrap sandbox" : "a sandbox";
  return { name, takesAllAlong, isPerCall: false, waysOn: OTHER_WAYS };
}

/** What to tell an agent. pairmux never tries to get out, and neither should the agent. */
export function askThePerson(sandbox: Sandbox | undefined): string {
  return "Do not work around this, or change the sandbox's settings yourself. Ask the person to " +
    `either ${sandbox?.waysOn ?? OTHER_WAYS}`;
}
