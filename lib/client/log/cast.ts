import { badArgs } from "../../system/errors.ts";
import { readAt, unlessMissing } from "../../system/files.ts";
import { KIB } from "../../system/limits.ts";
import { encode, NEWLINE } from "../../system/text.ts";
import type { View } from "../read/view.ts";

/** Longer than any event. */
const BLOCK_BYTES = 1024 * KIB;
/** Players skip pauses longer than this many seconds. */
const IDLE_LIMIT = 2;

/** The recording as asciicast v2. */
export function castOf({ state, journal }: View): Iterable<Uint8Array> {
  const { recording, name } = state;
  if (!recording) {
    throw badArgs(`terminal "${name}" was not opened with --record`, {
      command: "new",
      args: { record: true },
    });
  }
  const header = {
    version: 2,
    width: recording.columns,
    height: recording.rows,
    timestamp: Math.floor(recording.since / 1000),
    idle_time_limit: IDLE_LIMIT,
    title: name,
  };
  return (function* (): Generator<Uint8Array> {
    yield encode(JSON.stringify(header) + "\n");
    const buffer = new Uint8Array(BLOCK_BYTES);
    for (const { stem } of journal.segments) {
      const file = unlessMissing(() => Deno.openSync(`${stem}.cast`));
      try {
        for (let position = 0; file;) {
          const bytes = readAt(file, buffer, position);
          const length = bytes.lastIndexOf(NEWLINE) + 1;
          if (length === 0) break;
          yield bytes.subarray(0, length);
          position += length;
        }
      } finally {
        file?.close();
      }
    }
  })();
}
