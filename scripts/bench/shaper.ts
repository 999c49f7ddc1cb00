/** The shaper alone, against a terminal emulator on the same bytes. */
import xterm from "@xterm/headless";
import { Shaper } from "../../lib/shape/shaper.ts";
import { KIB, MIB } from "../../lib/system/limits.ts";
import { check, medians, type Rig, type Row } from "./rig.ts";
import { cjkLine, colouredLine } from "./texts.ts";

const SIZE = { columns: 200, rows: 50 };
const CHUNK_BYTES = 64 * KIB;

export async function* shaper(rig: Rig): AsyncGenerator<Row> {
  for (const [name, line] of Object.entries({ coloured: colouredLine, CJK: cjkLine })) {
    const lines = rig.writeLines("raw", 8e6, (index) => line(index) + "\r");
    const bytes = Deno.readFileSync(`${rig.dir}/raw`);
    const chunks = Array.from(
      { length: Math.ceil(bytes.length / CHUNK_BYTES) },
      (_, index) => bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
    );
    const [ours, value] = await medians(5, [() => shape(chunks, lines), () => emulate(chunks)]);
    const baseline = { name: "@xterm/headless", value: value! };
    yield {
      work: `Shaping 8 MB of ${name} text`,
      ours: ours!,
      unit: "ms",
      baseline,
      atMost: 1 / 3,
    };
  }
}

function shape(chunks: Uint8Array[], lines: number): void {
  const shaper = new Shaper({
    ...SIZE,
    maxLineBytes: MIB,
    onLines: (_, count) => lines -= count,
    onMark: () => {},
  });
  for (const chunk of chunks) shaper.write(chunk);
  check(lines === 0, "every line shaped");
}

async function emulate(chunks: Uint8Array[]): Promise<void> {
  const terminal = new xterm.Terminal({ cols: SIZE.columns, rows: SIZE.rows });
  for (const chunk of chunks) terminal.write(chunk);
  await new Promise<void>((resolve) => terminal.write("", resolve));
  terminal.dispose();
}
