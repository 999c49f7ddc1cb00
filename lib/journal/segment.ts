/**
 * A journal is a folder of segments. A segment is a set of files with one stem,
 * `OFFSET-LINE-COMMAND`: its first byte offset, first line number and lowest command id. As the
 * name holds the numbering, damage to one segment or any index never renumbers a line.
 */
import { PairmuxError } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";

export const JOURNAL_FORMAT = 1;

/** An empty file whose name is the version, so that the listing alone tells it. */
export const FORMAT_FILE = `format-${JOURNAL_FORMAT}`;

export const EXTENSIONS = [".log", ".lines", ".splits", ".commands", ".texts", ".cast"] as const;

const BLOCK_BYTES = 4096;

/** What a file of this size takes on a usual disk. */
export function allocated(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

/** A place between two lines. */
export interface Position {
  offset: number;
  /** How many lines come before it. */
  lines: number;
}

export interface Segment extends Position {
  firstCommand: number;
  /** The files' path, less the extension. */
  stem: string;
}

export function segmentAt(folder: string, start: Position, firstCommand: number): Segment {
  const digits = (value: number, width: number): string => String(value).padStart(width, "0");
  const name = `${digits(start.offset, 16)}-${digits(start.lines + 1, 14)}-${
    digits(firstCommand, 10)
  }`;
  return { offset: start.offset, lines: start.lines, firstCommand, stem: `${folder}/${name}` };
}

export function newerFormat(what: string, found: number): PairmuxError {
  return new PairmuxError(
    "E_STATE",
    `${what} ${found} is newer than this pairmux understands; upgrade pairmux (nothing was changed)`,
    { command: "version" },
  );
}

/** Lists the segments, oldest first. Throws if a newer pairmux wrote them. */
export function listSegments(folder: string): Segment[] {
  const segments: Segment[] = [];
  for (const name of listFolder(folder).sort()) {
    if (name.startsWith("format-") && Number(name.slice(7)) > JOURNAL_FORMAT) {
      throw newerFormat("journal format", Number(name.slice(7)));
    }
    if (!name.endsWith(".log") || !/^\d{16}-\d{14}-\d{10}\.log$/.test(name)) continue;
    segments.push({
      offset: Number(name.slice(0, 16)),
      lines: Number(name.slice(17, 31)) - 1,
      firstCommand: Number(name.slice(32, 42)),
      stem: `${folder}/${name.slice(0, -4)}`,
    });
  }
  return segments;
}

/** The highest index below `count` at which `holds`, or -1. `holds` must be true, then false. */
export function lastIndexWhere(count: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
