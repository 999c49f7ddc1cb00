import { badArgs, messageOf, PairmuxError } from "../../system/errors.ts";
import { attempt, listFolder, makeFolder, unlessMissing, userPath } from "../../system/files.ts";
import { byteLength, checksum, encode } from "../../system/text.ts";
import { isAbsolute } from "../../vendor/path.js";

export const DEFAULT_SOCKET = "default";
/** Written without the `i` flag, whose first use would cost every call 0.3 ms. */
export const NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;
export const NAME_RULE = "1 to 64 letters, digits, _ . or -, starting with a letter or digit";

/** The fix for a state dir that can't be used. */
export const NEW_STATE_DIR = 'export PAIRMUX_STATE_DIR="$(mktemp -d)"';

/** Leaves room for a terminal's folder and socket within the shortest `sun_path`, 104 bytes. */
const LONGEST_RUN_DIR = 84;

export interface HomeOptions {
  /** Default: `$PAIRMUX_STATE_DIR`, else under `$XDG_STATE_HOME` or `~/.local/state`. */
  stateDir?: string;
  /** Picks one of the state dir's sets of terminals. Default: `$PAIRMUX_SOCKET`. */
  socket?: string;
}

/** Where one set of terminals, and its tmux server, keep their files. */
export class Home {
  readonly socket: string;
  #stateDir: string;

  constructor(options: HomeOptions = {}) {
    const socket = options.socket ?? (Deno.env.get("PAIRMUX_SOCKET") || DEFAULT_SOCKET);
    if (!NAME.test(socket)) throw badArgs(`bad socket name "${socket}": use ${NAME_RULE}`);
    this.socket = socket.toLowerCase();
    const stateDir = userPath(options.stateDir ?? defaultStateDir());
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

  /** The terminal that this process runs in, if it is one of these. */
  get inside(): string | undefined {
    const name = Deno.env.get("PAIRMUX_TERMINAL");
    return name && Deno.env.get("PAIRMUX_INSIDE") === this.terminalFolder(name) ? name : undefined;
  }

  terminalFolder(name: string): string {
    return `${this.folder}/terminals/${name}`;
  }

  terminalNames(): string[] {
    return listFolder(`${this.folder}/terminals`).filter((name) => NAME.test(name)).sort();
  }

  /** A run dir in /tmp may have been cleaned away, and made again by someone else. */
  requireTrusted(runDir: string): void {
    if (runDir.startsWith(`/tmp/pairmux-ts-${Deno.uid()}/`)) privateTemp("/tmp");
  }

  /** Makes the folders. Only what is about to write calls this. */
  create(): void {
    try {
      makeFolder(this.folder);
      this.#stateDir = Deno.realPathSync(this.#stateDir);
      makeFolder(this.runDir);
    } catch (error) {
      if (error instanceof PairmuxError) throw error;
      throw new PairmuxError(
        "E_STATE",
        `cannot write to the state dir ${this.#stateDir} (set PAIRMUX_STATE_DIR to another): ` +
          messageOf(error),
        NEW_STATE_DIR,
      );
    }
    requireOurs(this.folder);
    requireOurs(this.runDir);
  }
}

/** 52 bits that stand for a path. */
export function fingerprint(path: string): number {
  const bytes = encode(path);
  return (checksum(bytes) >>> 12) * 2 ** 32 + checksum(bytes.reverse(), 0x9e3779b9);
}

function defaultStateDir(): string {
  const named = Deno.env.get("PAIRMUX_STATE_DIR");
  if (named) return named;
  // The XDG specification says to ignore a relative path.
  const xdg = Deno.env.get("XDG_STATE_HOME");
  if (xdg && isAbsolute(xdg)) return `${xdg}/pairmux-ts`;
  const home = Deno.env.get("HOME");
  if (home) return `${home}/.local/state/pairmux-ts`;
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
