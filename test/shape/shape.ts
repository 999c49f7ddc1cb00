import { Shaper } from "../../lib/shape/shaper.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const toBytes = (input) => typeof input === "string" ? encoder.encode(input) : input;

/** A shaper that collects its lines and marks, and checks what `onLines` promises. */
export function open({ onMark = () => {}, ...options } = {}) {
  const lines = [];
  const marks = [];
  /** The numbers of the lines that go on in the next. */
  const splits = [];
  const shaper = new Shaper({
    columns: 80,
    rows: 24,
    maxLineBytes: 1 << 20,
    ...options,
    onLines(bytes, count, continues) {
      const batch = decoder.decode(bytes).split("\n");
      if (batch.pop() !== "" || batch.length !== count) throw new Error("Not `count` whole lines");
      for (const line of batch) {
        if (/(?!\t)\p{Cc}/u.test(line)) throw new Error(`A control in ${JSON.stringify(line)}`);
        lines.push(line);
      }
      if (continues) splits.push(lines.length);
    },
    onMark(payload) {
      marks.push({ payload, after: lines.length });
      onMark(payload, shaper);
    },
  });
  return { shaper, lines, splits, marks, write: (input) => shaper.write(toBytes(input)) };
}

/** All the lines that the input gives, once flushed. */
export function shape(input, options = {}) {
  const { shaper, lines, write } = open(options);
  write(input);
  shaper.flush();
  return lines;
}
