import { variable } from "../../system/environment.ts";
import { badArgs, messageOf, PairmuxError, readOnlySandbox } from "../../system/errors.ts";
import { attempt, makeFolder, unlessMissing, userPath } from "../../system/files.ts";
import { byteLength, fingerprint } from "../../system/text.ts";
import type { IdleWires } from "./idle_wires.ts";
import { Names } from "./names.ts";
import { currentPlace, isCommonGround } from "./project.ts";
import { defaultStateDir, makeDefaultStateDir } from "./state_dir.ts";
import { bareName, NAME, NAME_RULE, namesTerminal } from "./terminal_key.ts";
import type { Caller } from "./viewpoint.ts";

export const DEFAULT_SOCKET = "default";

/** The fix for a state dir that can't be used. */
export const NEW_STATE_DIR = 'export PAIRMUX_STATE_DIR="$(mktemp -d)"';

/** Leaves room for a terminal's folder and socket within the shortest `sun_path`, 104 bytes. */
const LONGEST_RUN_DIR = 84;

export interface HomeOptions {
  /** Default: `$PAIRMUX_STATE_DIR`, else under `$XDG_STATE_HOME` or `~/.local/state`. */
  stateDir?: string;
  /** Picks one of the state dir's sets of terminals. Default: `$PAIRMUX_SOCKET`. */
  socket?: string;
  /** A folder, to name terminals as a caller in it would. Default: the current directory. */
  project?: string;
}

/** An MCP server keeps the last two from one call to the next. */
type Options = HomeOptions & Pick<Caller, "adopted"> & { idleWires?: IdleWires };

/** Where one set of terminals, and its tmux server, keep their files. */
export class Home {
  readonly socket: string;
  /** The real path of the `project` option. */
  readonly project: string | undefined;
  readonly idleWires: IdleWires | undefined;
  #stateDir: string;
  readonly #isDefault: boolean;
  readonly #adopted: Set<string> | undefined;
  #names: Names | undefined;

  constructor(options: Options = {}) {
    const socket = options.socket ?? (Deno.env.get("PAIRMUX_SOCKET") || DEFAULT_SOCKET);
    if (!NAME.test(socket)) throw badArgs(`bad socket name "${socket}": use ${NAME_RULE}`);
    this.socket = socket.toLowerCase();
    this.project = options.project === undefined ? undefined : projectFolder(options.project);
    this.#adopted = options.adopted;
    this.idleWires = options.idleWires;
    const named = options.stateDir ?? (Deno.env.get("PAIRMUX_STATE_DIR") || undefined);
    this.#isDefault = named === undefined;
    const stateDir = userPath(named ?? defaultStateDir() ?? temporaryStateDir());
    this.#stateDir = attempt(() => Deno.realPathSync(stateDir)) ?? stateDir;
    requireOurs(this.folder);
  }

  get stateDir(): string {
    return this.#stateDir;
  }

  get folder(): string {
    return `${this.#stateDir}/${this.socket}`;
  }

  /** Sockets and short-lived files. Not under $TMPDIR, on which two callers may disagree. */
  get runDir(): string {
    const beside = `${this.folder}/run`;
    if (byteLength(beside) <= LONGEST_RUN_DIR) return beside;
    return `${privateTemp("/tmp")}/${fingerprint(this.folder).toString(36)}`;
  }

  /** Touched when a terminal is opened or pruned, for those who watch them all. */
  get changeFile(): string {
    return `${this.folder}/changed`;
  }

  /** Holds a folder for each terminal, of every project. */
  get terminalsFolder(): string {
    return `${this.folder}/terminals`;
  }

  /** What names mean to this caller. Only the default set has projects. */
  get names(): Names {
    return this.#names ??= new Names(
      this.terminalsFolder,
      this.socket === DEFAULT_SOCKET ? this.#caller() : undefined,
    );
  }

  /** The terminal that this process runs in, if it is one of these. */
  get inside(): string | undefined {
    const key = this.#insideKey();
    return key && this.names.nameOf(key);
  }

  terminalFolder(name: string): string {
    return `${this.terminalsFolder}/${this.names.keyOf(name)}`;
  }

  /** This project's terminals, or those of every project. */
  terminalNames(everywhere: boolean | undefined): string[] {
    return everywhere ? this.names.everywhere() : this.names.here();
  }

  /** A run dir in /tmp may have been cleaned away, and made again by someone else. */
  requireTrusted(runDir: string): void {
    if (runDir.startsWith(`/tmp/pairmux-ts-${Deno.uid()}/`)) privateTemp("/tmp");
  }

  /** Makes the folders. Only what is about to write calls this. */
  create(): void {
    try {
      if (this.#isDefault) makeDefaultStateDir(this.#stateDir);
      makeFolder(this.folder);
      this.#stateDir = Deno.realPathSync(this.#stateDir);
      makeFolder(this.runDir);
    } catch (error) {
      if (error instanceof PairmuxError) throw error;
      throw readOnlySandbox(error) ?? new PairmuxError(
        "E_STATE",
        `cannot write to the state dir ${this.#stateDir} (set PAIRMUX_STATE_DIR to another): ` +
          messageOf(error),
        NEW_STATE_DIR,
      );
    }
    requireOurs(this.folder);
    requireOurs(this.runDir);
  }

  #caller(): Caller {
    const adopted = this.#adopted;
    const place = this.project ? { folder: this.project } : currentPlace();
    return {
      ...place,
      inside: this.#insideKey(),
      adopted: adopted && isCommonGround(place.folder) ? adopted : undefined,
    };
  }

  #insideKey(): string | undefined {
    const folder = variable("PAIRMUX_INSIDE") ?? "";
    const key = folder.slice(this.terminalsFolder.length + 1);
    const isOurs = folder === `${this.terminalsFolder}/${key}` && namesTerminal(key);
    return isOurs && bareName(key) === variable("PAIRMUX_TERMINAL") ? key : undefined;
  }
}

/** One that has gone is still taken, or a handle could no longer kill its terminal. */
function projectFolder(given: string): string {
  const path = userPath(given);
  return attempt(() => Deno.realPathSync(path)) ?? path;
}

function temporaryStateDir(): string {
  return `${privateTemp(Deno.env.get("TMPDIR") || "/tmp")}/state`;
}

function privateTemp(temp: string): string {
  const folder = `${temp}/pairmux-ts-${Deno.uid()}`;
  requireOurs(folder);
  return folder;
}

/** Refuses a folder that someone else made or can write to: they could stand in for a recorder. */
function requireOurs(folder: string): void {
  const info = unlessMissing(() => Deno.lstatSync(folder));
  if (!info) return;
  const fault = info.uid !== Deno.uid()
    ? `belongs to another user (uid ${info.uid})`
    : info.isSymlink
    ? "is a symbolic link"
    : info.mode! & 0o022 && "can be written by other users";
  if (!fault) return;
  throw new PairmuxError(
    "E_STATE",
    `refusing to use ${folder}, which ${fault}; remove it, or set PAIRMUX_STATE_DIR to another`,
    NEW_STATE_DIR,
  );
}
