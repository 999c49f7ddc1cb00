import xterm from "@xterm/headless";
import { Shaper } from "../../lib/shape/shaper.ts";

const SIZE = { columns: 200, rows: 50 };
const INPUT_BYTES = 8_000_000;
/** What one read of a pipe gives at most. */
const CHUNK_BYTES = 64 * 1024;
const ROUNDS = 3;

const LINES: Record<string, (index: number) => string> = {
  "coloured text": (index) =>
    `\x1b[1;32m   Compiling\x1b[0m module_${index} \x1b[38;5;${index % 256}mv1.${index % 97}.0` +
    `\x1b[0m \x1b[2m(src/module_${index}/lib.rs)\x1b[0m\r\n`,
  "CJK text": (index) =>
    `${index} 正在编译模块，请稍候。テストを実行しています。빌드가 완료되었습니다\r\n`,
};

interface BenchRow {
  work: string;
  ours: number;
  baseline: number;
  unit: "ms";
}

/** Times the shaper and @xterm/headless on the same bytes: the median of a few rounds each. */
export async function shaperRows(): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const [name, line] of Object.entries(LINES)) {
    const { chunks, lineCount } = makeInput(line);
    rows.push({
      work: `shaper, ${INPUT_BYTES / 1e6} MB of ${name}`,
      ours: await medianMs(() => runShaper(chunks, lineCount)),
      baseline: await medianMs(() => runXterm(chunks)),
      unit: "ms",
    });
  }
  return rows;
}

function makeInput(line: (index: number) => string): { chunks: Uint8Array[]; lineCount: number } {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(INPUT_BYTES + CHUNK_BYTES);
  let length = 0;
  let lineCount = 0;
  while (length < INPUT_BYTES) {
    length += encoder.encodeInto(line(lineCount++), bytes.subarray(length)).written;
  }
  const chunks: Uint8Array[] = [];
  for (let at = 0; at < length; at += CHUNK_BYTES) {
    chunks.push(bytes.subarray(at, Math.min(at + CHUNK_BYTES, length)));
  }
  return { chunks, lineCount };
}

function runShaper(chunks: Uint8Array[], lineCount: number): void {
  let shaped = 0;
  const shaper = new Shaper({
    ...SIZE,
    maxLineBytes: 1024 * 1024,
    onLines: (_, count) => shaped += count,
    onMark: () => {},
  });
  for (const chunk of chunks) shaper.write(chunk);
  if (shaped !== lineCount) throw new Error(`The shaper gave ${shaped} lines of ${lineCount}`);
}

async function runXterm(chunks: Uint8Array[]): Promise<void> {
  const terminal = new xterm.Terminal({ cols: SIZE.columns, rows: SIZE.rows });
  for (const chunk of chunks) terminal.write(chunk);
  await new Promise<void>((resolve) => terminal.write("", resolve));
  terminal.dispose();
}

async function medianMs(work: () => void | Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[ROUNDS >> 1]!;
}
