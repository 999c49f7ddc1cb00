import { listSegments } from "../../journal/segment.ts";
import type { RecorderSpec } from "../../protocol/messages.ts";
import type { Size } from "../../protocol/state.ts";
import { chooseShell } from "../../shell/choose.ts";
import { quote } from "../../shell/quote.ts";
import { programStartup, shellStartup } from "../../shell/startup.ts";
import { badArgs, messageOf, PairmuxError } from "../../system/errors.ts";
import { attempt, findProgram, remove, sizeOf, userPath } from "../../system/files.ts";
import { DEFAULT_JOURNAL_BYTES, KIB } from "../../system/limits.ts";
import { identify, isAlive } from "../../system/processes.ts";
import { byteLength, randomId } from "../../system/text.ts";
import { poll, sleep } from "../../system/time.ts";
import { findTmux, requireTmuxVersion, runTmux, tmuxFault } from "../../tmux/client.ts";
import { escapeFormats, paneTarget, sessionName, sessionTarget } from "../../tmux/names.ts";
import { metExitingServer, startingCommand, tmuxCommand } from "../../tmux/server.ts";
import { secretsOf, terminalEnvironment } from "./environment.ts";
import type { Home } from "../connect/home.ts";
import { Link } from "../connect/link.ts";
import { removeRunDir, removeTerminal } from "./remove.ts";
import { writeRunFiles } from "./run_files.ts";
import { hasRecorder, storedState } from "../connect/stored_state.ts";

export interface OpenOptions {
  cwd?: string;
  shell?: string;
  env?: string[];
  noRc?: boolean;
  size?: Size;
  program?: string;
  maxJournal?: number;
  redact?: string[];
  record?: boolean;
}

const DEFAULT_SIZE: Size = { columns: 200, rows: 50 };
const MAX_PROGRAM_BYTES = 64 * KIB;
/** How long a session of this name may go without a terminal behind it. */
const ORPHAN_PATIENCE_MS = 10_000;
/** A server that keeps turning us away is not just exiting: it is of another version. */
const MOST_REFUSALS = 30;

/**
 * Opens a terminal, and links to it as soon as its recorder is up. tmux allows one session of a
 * name, which settles races, and only that session's recorder writes the terminal's folder.
 */
export async function openTerminal(
  home: Home,
  { name, signal, ...options }: OpenOptions & { name: string; signal: AbortSignal },
): Promise<Link> {
  const setup = checkedSetup(options);
  // The version is checked on first use, so that too old a tmux leaves no folders behind. Checking
  // on every call would cost a process, so after that it is checked only when a server starts.
  const program = findTmux();
  if (!sizeOf(home.folder)) await requireTmuxVersion(program, signal);
  home.create();
  listSegments(`${home.terminalFolder(name)}/journal`);
  await requireFree(home, name, signal);
  const tmux = await startingCommand(home, signal);
  const spec = writeSetup(home, name, setup);
  let pane: number;
  try {
    pane = await startSession(home, { spec, tmux, signal });
  } catch (error) {
    remove(spec.runDir);
    throw error;
  }
  return await linkTo(home, { spec, pane, signal });
}

type Setup = ReturnType<typeof checkedSetup>;

/** Checks every option before anything is made. */
function checkedSetup(options: OpenOptions): OpenOptions & {
  cwd: string;
  environment: Record<string, string>;
  secrets: string[];
  chosen: ReturnType<typeof chooseShell>;
} {
  const cwd = workingDirectory(options.cwd);
  const environment = terminalEnvironment(options.env ?? []);
  const { SHELL, PATH: path } = environment;
  const { program } = options;
  const chosen = chooseShell(options.shell, { preferred: program ? undefined : SHELL, path });
  if (program !== undefined && (!program.trim() || byteLength(program) > MAX_PROGRAM_BYTES)) {
    throw badArgs("--cmd needs a command line, of at most 64 KiB");
  }
  if (program) programStartup(chosen, { line: program, cwd, path });
  if (options.shell || !findProgram(SHELL ?? "", path) || /(nologin|false)$/.test(SHELL!)) {
    environment.SHELL = chosen.command.length > 1 ? "/bin/sh" : chosen.command[0]!;
  }
  return {
    ...options,
    cwd,
    environment,
    chosen,
    secrets: secretsOf(options.redact ?? [], environment),
  };
}

export function workingDirectory(given: string | undefined): string {
  try {
    const path = Deno.realPathSync(userPath(given ?? "."));
    // Asking for the folder's `.` entry fails if it is a file, or can't be entered.
    Deno.statSync(`${path}/.`);
    return path;
  } catch (error) {
    throw badArgs(
      `cannot open a terminal in "${given ?? "."}": ${messageOf(error).split(" (os")[0]}`,
    );
  }
}

function writeSetup(home: Home, name: string, setup: Setup): RecorderSpec {
  const { cwd, chosen, program, environment } = setup;
  const id = randomId(8);
  const spec: RecorderSpec = {
    name,
    id,
    folder: home.terminalFolder(name),
    runDir: `${home.runDir}/${id}`,
    announceAt: home.changeFile,
    nonce: randomId(12),
    tmux: tmuxCommand(home),
    shell: program ? undefined : chosen.kind,
    program: program?.slice(0, 8 * KIB),
    parent: home.inside === name ? undefined : home.inside,
    cwd,
    size: setup.size ?? DEFAULT_SIZE,
    maxJournal: setup.maxJournal ?? DEFAULT_JOURNAL_BYTES,
    record: setup.record,
    secrets: setup.secrets,
    ignoredEvidence: Deno.env.get("PAIRMUX_IGNORE_EVIDENCE")?.split(",") ?? [],
  };
  const startup = program
    ? programStartup(chosen, { line: program, cwd, path: environment.PATH })
    : shellStartup(chosen, { ...spec, rc: setup.noRc ? "none" : "user", environment });
  Object.assign(environment, {
    PAIRMUX_STATE_DIR: home.stateDir,
    PAIRMUX_SOCKET: home.socket,
    PAIRMUX_TERMINAL: name,
    PAIRMUX_INSIDE: spec.folder,
  });
  try {
    writeRunFiles(spec, { startup, environment });
  } catch (error) {
    attempt(() => remove(spec.runDir));
    throw error;
  }
  return spec;
}

async function requireFree(home: Home, name: string, signal: AbortSignal): Promise<void> {
  const state = storedState(home, name);
  if (!state || state.phase === "dead") return;
  const link = new Link(home, name, state);
  if (!hasRecorder(state)) await link.refresh({ signal }).finally(() => link.close());
  if (!link.dead) throw exists(name);
  removeRunDir(home, state);
}

function exists(name: string): PairmuxError {
  return new PairmuxError("E_EXISTS", `terminal "${name}" already exists`, {
    command: "peek",
    args: { terminal: name },
  });
}

/** Returns the pane's pid. */
async function startSession(
  home: Home,
  { spec, tmux, signal }: { spec: RecorderSpec; tmux: string[]; signal: AbortSignal },
): Promise<number> {
  const { name, runDir, size } = spec;
  const pane = ["-t", paneTarget(name)];
  const dimensions = ["-x", `${size.columns}`, "-y", `${size.rows}`];
  const script = escapeFormats(quote(`${runDir}/supervise`)).replaceAll("%", "%%");
  // tmux runs the whole list before it reads the pane, so no output can get ahead of the pipe.
  const commands = [
    ["new-session", "-dP", "-F", "#{pane_pid}", "-s", sessionName(name), ...dimensions]
      .concat("/bin/sh", `${runDir}/launch`),
    ["pipe-pane", "-IO", ...pane, `exec /bin/sh ${script} #{pane_pid} #{pane_tty}`],
    // This also fixes the size, so that a person's window doesn't change it.
    ["resize-window", ...pane, ...dimensions],
    ["set", ...pane, "@pairmux-name", name],
  ];
  const dropOrphan = [
    "if",
    "-F",
    ...pane,
    "#{pane_pipe}",
    "",
    `kill-sess -t '${sessionTarget(name)}'`,
  ];
  let turnedAway = 0;
  for (const giveUpAt = Date.now() + ORPHAN_PATIENCE_MS;; await sleep(10, signal)) {
    try {
      return parseInt(await runTmux(tmux, commands, signal));
    } catch (error) {
      const taken = tmuxFault(error) === "duplicate-session";
      if (!taken && !metExitingServer(error)) throw error;
      if (Date.now() > giveUpAt) throw taken ? exists(name) : error;
      if (!taken && ++turnedAway > MOST_REFUSALS) throw error;
      // The session is a rival's that is still starting, or a dead terminal's that is closing.
      await sleep(20, signal);
      await requireFree(home, name, signal);
      if (taken) await runTmux(spec.tmux, [dropOrphan], signal).catch(() => {});
    }
  }
}

async function linkTo(
  home: Home,
  { spec, pane, signal }: { spec: RecorderSpec; pane: number; signal: AbortSignal },
): Promise<Link> {
  const process = identify(pane);
  const state = await poll(async () => {
    const paneLives = isAlive(process);
    const stored = storedState(home, spec.name);
    if (stored?.id === spec.id) return stored;
    if (paneLives) return undefined;
    const failure = attempt(() => JSON.parse(Deno.readTextFileSync(`${spec.runDir}/failure`)));
    remove(spec.runDir);
    if (!stored) await removeTerminal(home, { name: spec.name }, signal).catch(() => {});
    throw new PairmuxError(
      failure?.code ?? "E_INTERNAL",
      failure?.message ?? "the terminal closed before its recorder had started",
      { command: "doctor" },
    );
  }, { signal, min: 1 });
  return new Link(home, spec.name, state);
}
