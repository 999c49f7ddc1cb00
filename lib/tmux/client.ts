import { type Environment, variable } from "../system/environment.ts";
import { messageOf, PairmuxError } from "../system/errors.ts";
import { findProgram } from "../system/files.ts";
import { type Finished, runProgram } from "../system/subprocess.ts";

const INSTALL = Deno.build.os === "darwin" ? "brew install tmux" : "sudo apt-get install -y tmux";

/** Homebrew's and MacPorts' folders, which are not on the PATH that a desktop app gives its servers. */
const PACKAGE_FOLDERS =
  "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:/home/linuxbrew/.linuxbrew/bin";

/** What tmux itself needs. Its server outlives the caller, so it gets nothing more. */
export const SERVER_VARIABLES = [
  ...["PATH", "HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TERMINFO", "TERMINFO_DIRS"],
  ...["LANG", "LC_ALL", "LC_CTYPE", "LOCPATH", "DENO_DIR", "XDG_CACHE_HOME"],
];

/**
 * Set for our servers and their helpers. One that was started from inside a terminal serves others,
 * so `kill` must not take it for a daemon of that terminal.
 */
export const SERVER_MARKER = "PAIRMUX_SERVER";

/** The failures that callers act on, and tmux's wording of each, which is all that tells them apart. */
const FAULTS = {
  "socket-denied": /error (creating|connecting to) .*\(Operation not permitted\)/,
  "no-server": /server exited|lost server|no server running|error connecting/,
  "option-already-set": /already set/,
};

type TmuxFault = keyof typeof FAULTS;

/** tmux ran, and refused a command. */
class TmuxError extends PairmuxError {
  readonly fault: TmuxFault | undefined;

  constructor(stderr: string) {
    const advice = /version mismatch|server exited unexpectedly/.test(stderr)
      ? "; if tmux was upgraded under the running server, commands still run, and terminals " +
        "that are opened now work in full"
      : "";
    super("E_TMUX", `tmux: ${stderr.trim() || "failed"}${advice}`, { command: "doctor" });
    this.fault = (Object.keys(FAULTS) as TmuxFault[]).find((one) => FAULTS[one].test(stderr));
  }
}

/** Which known failure an error from `runTmux` is, if any. */
export function tmuxFault(error: unknown): TmuxFault | undefined {
  return error instanceof TmuxError ? error.fault : undefined;
}

export function findTmux(): string {
  const named = Deno.env.get("PAIRMUX_TMUX");
  const program = findProgram(named || "tmux", variable("PATH")) ??
    (named ? undefined : findProgram("tmux", PACKAGE_FOLDERS));
  if (program) return program;
  const cause = named
    ? `PAIRMUX_TMUX names "${named}", which is not a program`
    : "tmux is not on PATH";
  throw new PairmuxError("E_TMUX", `${cause}; install tmux 3.2 or newer`, INSTALL);
}

export function serverEnvironment(): Record<string, string> {
  const environment: Record<string, string> = { [SERVER_MARKER]: "1" };
  for (const name of SERVER_VARIABLES) {
    const value = variable(name);
    if (value !== undefined) environment[name] = value;
  }
  return environment;
}

/** Joins commands into one argv. tmux takes an argument's last `;` for a separator. */
export function commandList(commands: string[][]): string[] {
  return commands.flatMap((command) => [";", ...command.map((arg) => arg.replace(/;$/, "\\;"))])
    .slice(1);
}

async function start(
  argv: string[],
  signal: AbortSignal,
  variables?: Environment,
): Promise<Finished> {
  try {
    return await runProgram(argv, { signal, env: { ...serverEnvironment(), ...variables } });
  } catch (error) {
    signal.throwIfAborted();
    throw new PairmuxError("E_TMUX", `cannot run ${argv[0]}: ${messageOf(error)}`, INSTALL);
  }
}

/** Runs commands in one go, and returns what they print. */
export async function runTmux(
  tmux: string[],
  commands: string[][],
  signal: AbortSignal,
  variables?: Environment,
): Promise<string> {
  const argv = [...tmux, ...commandList(commands)];
  const { success, stdout, stderr } = await start(argv, signal, variables);
  // tmux exits 0 although its new server could not make a socket.
  if (success && !stderr.startsWith("error creating ")) return stdout;
  throw new TmuxError(stderr);
}

const soundVersions = new Map<string, string>();

/** Returns tmux's version, or throws if it is too old. */
export async function requireTmuxVersion(program: string, signal: AbortSignal): Promise<string> {
  if (soundVersions.has(program)) return soundVersions.get(program)!;
  const { stdout, stderr } = await start([program, "-V"], signal);
  const version = /^tmux (\S+)/.exec(stdout)?.[1];
  const [, major, minor] = /^(?:next-)?(\d+)\.(\d+)/.exec(version ?? "") ?? [];
  if (version && !(Number(major) * 100 + Number(minor) < 302)) {
    soundVersions.set(program, version);
    return version;
  }
  const cause = version
    ? `tmux ${version} is too old`
    : `${program} does not run as tmux (${(stderr || stdout).trim()})`;
  throw new PairmuxError("E_TMUX", `${cause}; install tmux 3.2 or newer`, INSTALL);
}
