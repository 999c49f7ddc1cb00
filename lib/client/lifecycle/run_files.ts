/** The files in a terminal's run dir, from which tmux starts its pane and its recorder. */
import { markerFor } from "../../protocol/members.ts";
import type { RecorderSpec } from "../../protocol/messages.ts";
import drain from "../../shell/drain.sh" with { type: "text" };
import launch from "../../shell/launch.sh" with { type: "text" };
import quietExit from "../../shell/quiet_exit.bash" with { type: "text" };
import { quote } from "../../shell/quote.ts";
import type { Startup } from "../../shell/startup.ts";
import supervise from "../../shell/supervise.sh" with { type: "text" };
import { toBytes } from "../../system/byte_strings.ts";
import { variable } from "../../system/environment.ts";
import { makeFolder, PRIVATE_FILE } from "../../system/files.ts";
import { TABLE_VARIABLE } from "../../system/processes.ts";
import { selfCommand } from "../../system/self.ts";
import { holdFile, tmuxVariable } from "../../tmux/channel_server.ts";
import { SERVER_MARKER, SERVER_VARIABLES } from "../../tmux/client.ts";
import { sharedServer } from "../../tmux/pane.ts";
import configuration from "../../tmux/terminal.conf" with { type: "text" };

/** What Deno needs to find its cache. */
const RECORDER_VARIABLES = ["HOME", "DENO_DIR", "XDG_CACHE_HOME", "NPM_CONFIG_REGISTRY"];

function words(command: string[]): string {
  return command.map(quote).join(" ");
}

function exports(variables: [name: string, value: string][]): string {
  // `command` keeps a variable that this sh holds read-only from ending it.
  return variables.map(([name, value]) => `command export ${name}=${quote(value)}\n`).join("");
}

/** Values go by file, which is deleted as soon as it is read: an argv is public. */
export function writeRunFiles(
  spec: RecorderSpec,
  { startup, environment }: { startup: Startup; environment: Record<string, string> },
): void {
  const { runDir } = spec;
  makeFolder(runDir);
  const history = `${runDir}/history`;
  // Not /dev/null itself, which a shell running as root could replace in saving its history.
  Deno.symlinkSync("/dev/null", history);
  const variables = {
    TMUX: tmuxVariable(sharedServer(spec)),
    ...environment,
    HISTFILE: history,
    fish_history: "",
    ...startup.variables,
  };
  const files = {
    ...startup.files,
    drain,
    quiet_exit: quietExit,
    // Made now, so that the shell has their disk blocks when the disk is full.
    status: "\n",
    exit: "\n",
    trap: "",
    jobs: "",
    "tmux.conf": configuration,
    launch: launchScript(spec, startup, variables),
    supervise: superviseScript(spec),
  };
  for (const [name, text] of Object.entries(files)) {
    Deno.writeFileSync(`${runDir}/${name}`, toBytes(text), { mode: PRIVATE_FILE });
  }
}

function launchScript(
  { runDir, nonce, folder, cwd }: RecorderSpec,
  { command, quiet }: Startup,
  variables: Record<string, string>,
): string {
  const all = Object.entries(variables);
  const isPlain = ([name]: [string, string]): boolean => /^[A-Za-z_]\w*$/.test(name);
  return `dir=${quote(runDir)} nonce=${nonce} marker=${markerFor(folder)}\n` +
    `open_files=${quote(variable("PAIRMUX_OPEN_FILES") ?? "")}\nstart() {\n` +
    `cd ${quote(cwd)} || exit\numask ${Deno.umask().toString(8)}\n` +
    `unset OLDPWD TMUX_PANE ${SERVER_MARKER} ${SERVER_VARIABLES.join(" ")}\n` +
    (quiet ? "exec >/dev/null\n" : "") +
    `{\n${exports(all.filter(isPlain))}} 2>/dev/null\n` +
    execWithOddNames(command, all.filter((entry) => !isPlain(entry))) +
    `exec ${words(command)}\n}\n${launch}`;
}

/**
 * sh can't set a name such as `a.b` or an exported bash function's, but `env -S` can copy a variable
 * to it, which keeps the value out of its argv. Where `env` has no `-S`, the script goes on.
 */
function execWithOddNames(command: string[], variables: [name: string, value: string][]): string {
  // env would take such a program for one more variable.
  if (variables.length === 0 || command[0]!.includes("=")) return "";
  const unsets = variables.map((_, index) => `-u _PM${index}`);
  const copies = variables.map(([name], index) =>
    `'${name.replace(/['\\]/g, "\\$&")}'=\${_PM${index}}`
  );
  return `if /usr/bin/env -S '/bin/sh -c :' 2>/dev/null; then\n` +
    exports(variables.map(([, value], index) => [`_PM${index}`, value])) +
    `exec /usr/bin/env -S ${quote([...unsets, "--", ...copies].join(" "))} ${words(command)}\nfi\n`;
}

function superviseScript(spec: RecorderSpec): string {
  const variables = [...RECORDER_VARIABLES, TABLE_VARIABLE].flatMap((name): [string, string][] => {
    const value = variable(name);
    return value === undefined ? [] : [[name, value]];
  });
  return exports([
    ...variables,
    ["DENO_NO_UPDATE_CHECK", "1"],
    ["DENO_DISABLE_NODE_SHIM", "1"],
    // For lib/recorder/memory_trim.ts. With one arena, V8's threads keep no free memory apart.
    ["DENO_USR2_MEMORY_TRIM", "1"],
    ["MALLOC_ARENA_MAX", "1"],
    ["PAIRMUX_RECORDER", JSON.stringify(spec)],
  ]) +
    `hold=${quote(holdFile(sharedServer(spec)))}\n` +
    `record() { ${words(selfCommand("recorder"))} __record "$@" 2>/dev/null; }\n` +
    `close_pane() { ${words([...spec.tmux, "kill-server"])}; }\n` +
    supervise;
}
