import { isAbsolute } from "../vendor/path.js";
import { badArgs } from "./errors.ts";
import { encode } from "./text.ts";

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

export function makeFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

export function writePrivate(path: string, text: string): void {
  Deno.writeFileSync(path, encode(text), { mode: PRIVATE_FILE });
}

export function openPrivate(path: string): Deno.FsFile {
  return Deno.openSync(path, { read: true, write: true, create: true, mode: PRIVATE_FILE });
}

/** Runs a file operation, giving `undefined` if the file is not there. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Runs an operation whose failure changes nothing for the caller. */
export function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

export function remove(path: string): void {
  unlessMissing(() => Deno.removeSync(path, { recursive: true }));
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => Array.from(Deno.readDirSync(path), (entry) => entry.name)) ?? [];
}

export function sizeOf(path: string): number {
  return unlessMissing(() => Deno.statSync(path).size) ?? 0;
}

/** Fills `buffer` from `position`, and returns the part that the file had. */
export function readAt(file: Deno.FsFile, buffer: Uint8Array, position: number): Uint8Array {
  file.seekSync(position, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < buffer.length) {
    const count = file.readSync(buffer.subarray(filled));
    if (!count) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

export function writeAll(file: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

export function writeAt(file: Deno.FsFile, bytes: Uint8Array, position: number): void {
  file.seekSync(position, Deno.SeekMode.Start);
  writeAll(file, bytes);
}

/** Pads with newlines to whole pages, so that rewriting it in place works on a full disk. */
export function padded(text: string, atLeast = 0): Uint8Array {
  const bytes = encode(text);
  const page = new Uint8Array(Math.max(atLeast, (Math.floor(bytes.length / 4096) + 1) * 4096));
  page.fill(10, bytes.length).set(bytes);
  return page;
}

/** Finds a program as a shell would. */
export function findProgram(name: string, path: string | undefined): string | undefined {
  const candidates = name.includes("/")
    ? [name]
    : (path ?? "/usr/local/bin:/usr/bin:/bin").split(":").map((dir) => `${dir || "."}/${name}`);
  const found = candidates.find((candidate) => {
    const info = attempt(() => Deno.statSync(candidate));
    return info?.isFile && ((info.mode ?? 0) & 0o111) !== 0;
  });
  return found && absolute(found);
}

export function absolute(path: string): string {
  if (isAbsolute(path)) return path;
  // The launcher has moved to / if the caller's directory was deleted.
  const cwd = Deno.env.get("PAIRMUX_CWD_GONE") ? undefined : attempt(Deno.cwd);
  if (!cwd) {
    throw badArgs(`the current directory has been deleted, so "${path}" names nothing`, "cd /");
  }
  return `${cwd}/${path}`;
}

/** Resolves a user's path. `~` is expanded too, as MCP and `--x=~/y` pass through no shell. */
export function userPath(path: string): string {
  const isInHome = path === "~" || path.startsWith("~/");
  return absolute(isInHome ? (Deno.env.get("HOME") ?? "~") + path.slice(1) : path);
}
