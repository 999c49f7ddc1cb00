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
import { Handover } from "./handover.ts";

/** What Deno needs to find its cache. */
const RECORDER_VARIABLES = ["HOME", "DENO_DIR", "XDG_CACHE_HOME", "NPM_CONFIG_REGISTRY"];

function words(command: string[]): string {
  return command.map(quote).join(" ");
}

/** Returns the environment that the terminal's server needs, for no value goes into a file. */
export function writeRunFiles(
  spec: RecorderSpec,
  { startup, environment }: { startup: Startup; environment: Record<string, string> },
): Record<string, string> {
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
  const handover = new Handover(spec.id);
  const [forPane, forRecorder] = [
    settingsOfPane(variables, handover),
    settingsOfRecorder(handover),
  ];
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
    launch: launchScript(spec, startup, { ...forPane, cleanUp: handover.cleanUp }),
    supervise: superviseScript(spec, forRecorder + handover.cleanUp),
  };
  for (const [name, text] of Object.entries(files)) {
    Deno.writeFileSync(`${runDir}/${name}`, toBytes(text), { mode: PRIVATE_FILE });
  }
  return { ...handover.variables, PAIRMUX_RECORDER: JSON.stringify(spec) };
}

interface PaneSettings {
  lines: string;
  /** Names that sh can't set, such as `a.b`. Their values are in `_PM0`, `_PM1` and so on. */
  oddNames: string[];
}

function settingsOfPane(variables: Record<string, string>, handover: Handover): PaneSettings {
  const oddNames: string[] = [];
  const lines = Object.entries(variables).map(([name, value]) =>
    /^[A-Za-z_]\w*$/.test(name)
      ? handover.assign(name, value)
      : handover.assign(`_PM${oddNames.push(name) - 1}`, value, { exported: false })
  );
  return { lines: lines.join(""), oddNames };
}

function launchScript(
  { runDir, nonce, folder, cwd }: RecorderSpec,
  { command, quiet }: Startup,
  { lines, oddNames, cleanUp }: PaneSettings & { cleanUp: string },
): string {
  return `dir=${quote(runDir)} nonce=${nonce} marker=${markerFor(folder)}\n` +
    `open_files=${quote(variable("PAIRMUX_OPEN_FILES") ?? "")}\nstart() {\n` +
    `cd ${quote(cwd)} || exit\numask ${Deno.umask().toString(8)}\n` +
    `unset OLDPWD TMUX_PANE PAIRMUX_RECORDER ${SERVER_MARKER} ${SERVER_VARIABLES.join(" ")}\n` +
    (quiet ? "exec >/dev/null\n" : "") +
    `{\n${lines}} 2>/dev/null\n${cleanUp}` +
    execWithOddNames(command, oddNames) +
    `exec ${words(command)}\n}\n${launch}`;
}

/**
 * `env -S` can copy a variable to any name, which keeps the value out of its argv. Where `env` has
 * no `-S`, the script goes on.
 */
function execWithOddNames(command: string[], names: string[]): string {
  // env would take such a program for one more variable.
  if (names.length === 0 || command[0]!.includes("=")) return "";
  const holders = names.map((_, index) => `_PM${index}`);
  const copies = names.map((name, index) =>
    `'${name.replace(/['\\]/g, "\\$&")}'=\${${holders[index]}}`
  );
  const settings = [...holders.map((holder) => `-u ${holder}`), "--", ...copies].join(" ");
  return `if /usr/bin/env -S '/bin/sh -c :' 2>/dev/null; then\nexport ${holders.join(" ")}\n` +
    `exec /usr/bin/env -S ${quote(settings)} ${words(command)}\nfi\n`;
}

function settingsOfRecorder(handover: Handover): string {
  return [...RECORDER_VARIABLES, TABLE_VARIABLE].map((name) => {
    const value = variable(name);
    return value === undefined ? "" : handover.assign(name, value);
  }).join("");
}

function superviseScript(spec: RecorderSpec, settings: string): string {
  return `${settings}hold=${quote(holdFile(sharedServer(spec)))}\n` +
    `record() { ${words(selfCommand("recorder"))} __record "$@" 2>/dev/null; }\n` +
    `close_pane() { ${words([...spec.tmux, "kill-server"])}; }\n` +
    supervise;
}
