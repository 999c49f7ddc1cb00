/** What the next writer does about a crash. Readers never repair: they ignore what is torn. */
import { attempt, openPrivate, sizeOf, unlessMissing, writeAll } from "../system/files.ts";
import { countLines } from "../pattern/count_lines.ts";
import { type Command, COMMAND_BYTES, CommandIndex, type CommandText } from "./command_index.ts";
import { encodeLineEntry, LINE_INDEX_STRIDE } from "./line_index.ts";
import { JournalReader } from "./reader.ts";
import type { Position, Segment } from "./segment.ts";
import type { Slot } from "./segment_writer.ts";
import { SPLIT_BYTES, splitsOf } from "./split_index.ts";

export interface OpenCommand {
  command: Command;
  text: CommandText;
  /** Missing while the disk has refused the record. */
  slot?: Slot;
}

export interface Recovered {
  segments: Segment[];
  /** The end of the text that survived. */
  end: Position;
  /** The furthest position that a command record refers to, which may be past `end`. */
  claimed: Position;
  lastCommand: number;
  open: OpenCommand[];
}

/** Cuts torn tails off the newest segment, rebuilds its line index and finds open commands. */
export function recover(folder: string): Recovered {
  const reader = new JournalReader(folder);
  try {
    const { segments } = reader;
    const end = reader.end();
    const newest = segments.at(-1);
    if (!newest) return { segments, end, claimed: end, lastCommand: 0, open: [] };
    truncate(`${newest.stem}.log`, end.offset - newest.offset);
    const recordsSize = sizeOf(`${newest.stem}.commands`);
    truncate(`${newest.stem}.commands`, recordsSize - recordsSize % COMMAND_BYTES);
    // The rest of a line that was being split died with its recorder.
    const splits = splitsOf(newest).filter(({ offset }) => offset < end.offset);
    truncate(`${newest.stem}.splits`, splits.length * SPLIT_BYTES);
    attempt(() => rebuildLineIndex(reader, newest));
    const last = reader.command(Infinity);
    return {
      segments,
      end,
      claimed: last?.end ?? last?.start ?? end,
      lastCommand: Math.max(last?.id ?? 0, newest.firstCommand - 1),
      open: openCommands(newest),
    };
  } finally {
    reader.close();
  }
}

function truncate(path: string, size: number): void {
  if (sizeOf(path) > size) unlessMissing(() => Deno.truncateSync(path, size));
}

function rebuildLineIndex(reader: JournalReader, segment: Segment): void {
  const file = openPrivate(`${segment.stem}.lines`);
  try {
    file.truncateSync(0);
    let { lines } = segment;
    for (const { bytes, offset } of reader.blocks(segment.offset, Infinity, LINE_INDEX_STRIDE)) {
      if (offset > segment.offset) writeAll(file, encodeLineEntry({ offset, lines }));
      lines += countLines(bytes, 0, bytes.length);
    }
  } finally {
    file.close();
  }
}

function openCommands(segment: Segment): OpenCommand[] {
  const index = new CommandIndex(segment);
  const open: OpenCommand[] = [];
  for (let at = 0; at < index.count; at++) {
    const command = index.at(at);
    if (!command || command.end) continue;
    open.push({ command, text: index.text(at), slot: { index: at, text: index.textSpan(at) } });
  }
  index.close();
  return open;
}
