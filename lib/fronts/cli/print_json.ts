import { type Draft, present, type SpellCall } from "../../client/reply/reply.ts";
import { wholeLines } from "../../client/read/long_lines.ts";
import { KIB } from "../../system/limits.ts";
import { characterBoundary, decode, NEWLINE } from "../../system/text.ts";
import { jsonText } from "./json_text.ts";
import { print } from "./stdio.ts";

/** With its escapes this fits a pipe, so the reader takes one piece while the next is being made. */
const PIECE_BYTES = 56 * KIB;

/** Prints a reply as one line. A body goes out as it is read, inside the `output` string. */
export async function printJson(draft: Draft, spellCall: SpellCall): Promise<void> {
  const whole = (): string => JSON.stringify(present(draft, spellCall));
  // The reply is serialised with a placeholder for the output, and split there, so that the body
  // can be streamed between the halves.
  const around = (): string[] => {
    const line = JSON.stringify(present({ ...draft, output: "\0" }, spellCall));
    const at = line.indexOf('"output":"\\u0000"') + '"output":"'.length;
    return [line.slice(0, at), line.slice(at + "\\u0000".length)];
  };
  let opened = false;
  let newline = "";
  try {
    for await (const chunk of draft.body ?? []) {
      if (chunk.length === 0) continue;
      // Each chunk's last newline waits for the next chunk, since the output's own last is dropped.
      const endsLine = chunk.at(-1) === NEWLINE;
      print(opened ? newline : around()[0]!);
      printInString(endsLine ? chunk.subarray(0, -1) : chunk);
      newline = endsLine ? "\\n" : "";
      opened = true;
    }
  } catch (error) {
    // The line is left unfinished, so that nobody parses a part for the whole.
    if (opened) print("\n");
    throw error;
  }
  print((opened ? around()[1] : whole()) + "\n");
}

function printInString(bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) {
    const end = characterBoundary(bytes, at + PIECE_BYTES, 1);
    print(jsonText(bytes.subarray(at, end)));
    at = end;
  }
}

/** Prints a reply for each batch of lines, and a last one with how the stream ended. */
export async function printJsonStream(draft: Draft, spellCall: SpellCall): Promise<void> {
  for await (const chunk of wholeLines(draft.body)) {
    const { status, terminal } = draft;
    const batch = present({ status, terminal, lost: draft.lost?.splice(0) }, spellCall);
    print(JSON.stringify({ ...batch, output: decode(chunk.subarray(0, -1)) }) + "\n");
  }
  await printJson({ ...draft, body: undefined }, spellCall);
}
