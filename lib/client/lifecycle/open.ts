import { makingSocketsIsDenied, requireSockets, socketsDenied } from "../connect/confinement.ts";
import { listSegments } from "../../journal/segment.ts";
import type { RecorderSpec } from "../../protocol/messages.ts";
import type { Size } from "../../protocol/state.ts";
import { readState } from "../../protocol/state_file.ts";
import { chooseShell } from "../../shell/choose.ts";
import { programStartup, shellStartup } from "../../shell/startup.ts";
import { badArgs, messageOf, PairmuxError } from "../../system/errors.ts";
import { attempt, findProgram, remove, sizeOf, userPath } from "../../system/files.ts";
import { KIB } from "../../system/limits.ts";
import { byteLength, randomId } from "../../system/text.ts";
import { poll, within } from "../../system/time.ts";
import { channelsAreKept, holdChannels, joinChannels } from "../../tmux/channel_server.ts";
import { findTmux, requireTmuxVersion, tmuxFault } from "../../tmux/client.ts";
import { closePane } from "../../tmux/pane.ts";
import { serverListens, tmuxCommand } from "../../tmux/server.ts";
import { secretsOf, terminalEnvironment } from "./environment.ts";
import type { Home } from "../connect/home.ts";
import { Link } from "../connect/link.ts";
import { withNameLock } from "./name_lock.ts";
import type { Claim } from "../connect/names.ts";
import { type Identity, identityOf } from "./origin.ts";
import { removeRunDir, removeTerminal } from "./remove.ts";
import { writeRunFiles } from "./run_files.ts";
import { startPane } from "./start_pane.ts";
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

const MAX_PROGRAM_BYTES = 64 * KIB;
const CHANNELS_PATIENCE_MS = 1000;
/** A recorder is nearly always up by then, so asking after its server sooner would only slow it. */
const USUAL_START_MS = 100;

/** Opens a terminal, and links to it as soon as its recorder is up. */
export async function openTerminal(
  home: Home,
  { name, project, signal, ...options }: OpenOptions & Claim & { signal: AbortSignal },
): Promise<Link> {
  const setup = checkedSetup(options);
  await requireSockets();
  const identity = await identityOf(home, { name, project, setup, signal });
  // The version is checked on first use, so that too old a tmux leaves no folders behind.
  const program = findTmux();
  if (!sizeOf(home.folder)) await requireTmuxVersion(program, signal);
  home.create();
  listSegments(`${home.terminalFolder(name)}/journal`);
  return await withNameLock(home, { name, signal }, async () => {
    const follows = readState(home.terminalFolder(name))?.id;
    await requireFree(home, name, signal);
    const hold = await holdChannels(home, signal);
    try {
      const written = writeSetup(home, name, { ...setup, identity, follows, tmux: program });
      return await start(home, { name, ...written, signal });
    } finally {
      hold.close();
    }
  });
}

interface Opening {
  name: string;
  spec: RecorderSpec;
  /** What its tmux server is started with. */
  variables: Record<string, string>;
  signal: AbortSignal;
}

async function start(home: Home, opening: Opening): Promise<Link> {
  const { spec, signal } = opening;
  // A terminal works without channels, and its recorder goes on trying.
  const join = async (): Promise<void> => {
    if (await channelsAreKept(home)) return;
    await within(CHANNELS_PATIENCE_MS, (signal) => joinChannels(home, { signal }), signal)
      .catch(() => {});
  };
  try {
    // A program may use a channel at once. A shell is given its first command only after this.
    if (spec.program) await join();
    await startPane(opening);
  } catch (error) {
    await closePane(spec);
    remove(spec.runDir);
    // A policy may deny only the making of a socket, or only the use of one that exists.
    throw tmuxFault(error) === "socket-denied" ? socketsDenied() : error;
  }
  const [link] = await Promise.all([linkTo(home, opening), spec.program || join()]);
  return link;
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
  if (program?.includes("\0")) throw badArgs("a shell can't take a NUL in --cmd");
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

function writeSetup(
  home: Home,
  name: string,
  setup: Setup & { identity: Identity; follows?: string; tmux: string },
): Pick<Opening, "spec" | "variables"> {
  const { cwd, chosen, program, environment } = setup;
  const id = randomId(8);
  const runDir = `${home.runDir}/${id}`;
  const spec: RecorderSpec = {
    ...setup.identity,
    id,
    folder: home.terminalFolder(name),
    runDir,
    follows: setup.follows,
    announceAt: home.changeFile,
    nonce: randomId(12),
    tmux: tmuxCommand({ runDir }, setup.tmux),
    shell: program ? undefined : chosen.kind,
    program: program?.slice(0, 8 * KIB),
    cwd,
    ignoredEvidence: Deno.env.get("PAIRMUX_IGNORE_EVIDENCE")?.split(",") ?? [],
  };
  const startup = program
    ? programStartup(chosen, { line: program, cwd, path: environment.PATH })
    : shellStartup(chosen, { ...spec, rc: setup.noRc ? "none" : "user", environment });
  Object.assign(environment, {
    PAIRMUX_STATE_DIR: home.stateDir,
    PAIRMUX_SOCKET: home.socket,
    PAIRMUX_TERMINAL: spec.name,
    PAIRMUX_INSIDE: spec.folder,
  });
  try {
    return { spec, variables: writeRunFiles(spec, { startup, environment }) };
  } catch (error) {
    attempt(() => remove(spec.runDir));
    throw error;
  }
}

async function requireFree(home: Home, name: string, signal: AbortSignal): Promise<void> {
  const state = storedState(home, name);
  if (!state || state.phase === "dead") return;
  const link = new Link(home, name, state);
  if (!hasRecorder(state)) await link.refresh({ signal }).finally(() => link.close());
  if (!link.dead) throw exists(name);
  // Its shell may have outlived its recorder.
  await closePane(state);
  removeRunDir(home, state);
}

function exists(name: string): PairmuxError {
  return new PairmuxError("E_EXISTS", `terminal "${name}" already exists`, {
    command: "peek",
    args: { terminal: name },
  });
}

async function linkTo(home: Home, { name, spec, signal }: Opening): Promise<Link> {
  const startedAt = Date.now();
  const state = await poll(async () => {
    const paneLives = Date.now() - startedAt < USUAL_START_MS || await serverListens(spec);
    const stored = storedState(home, name);
    if (stored?.id === spec.id) return stored;
    if (paneLives) return undefined;
    if (stored?.id && stored.id !== spec.follows) throw exists(name);
    const failure = attempt(() => JSON.parse(Deno.readTextFileSync(`${spec.runDir}/failure`)));
    // tmux 3.2 says nothing, and exits 0, when its server can't make a socket.
    const isDenied = !failure && await makingSocketsIsDenied(spec.runDir);
    remove(spec.runDir);
    if (!stored) await removeTerminal(home, { name }, signal).catch(() => {});
    if (isDenied) throw socketsDenied();
    throw new PairmuxError(
      failure?.code ?? "E_INTERNAL",
      failure?.message ?? "the terminal closed before its recorder had started",
      { command: "doctor" },
    );
  }, { signal, min: 1 });
  return new Link(home, name, state);
}
