import type { Stroke } from "./strokes.ts";
import { decode } from "../../system/text.ts";

const CR = 13;
const LF = 10;
const PASTE_START = "\x1b[200~";

export function holdsByte(strokes: Stroke[], ...wanted: number[]): boolean {
  return strokes.some(({ bytes }) => wanted.some((byte) => bytes.includes(byte)));
}

export function submits(strokes: Stroke[]): boolean {
  return strokes.some(({ bytes }) => !isPaste(bytes) && (bytes.includes(CR) || bytes.includes(LF)));
}

export function isPaste(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1b && decode(bytes.subarray(0, PASTE_START.length)) === PASTE_START;
}

/** Input that is handed out a line at a time. CRLF is one line end, and a bracketed paste has none. */
export class InputLines {
  readonly #strokes: Stroke[];

  constructor(strokes: Stroke[]) {
    this.#strokes = [...strokes];
  }

  get nextByte(): number | undefined {
    return this.#strokes[0]?.bytes[0];
  }

  takeLine(): Stroke[] {
    const line: Stroke[] = [];
    for (let stroke; (stroke = this.#strokes.shift());) {
      const { bytes } = stroke;
      const end = isPaste(bytes) ? -1 : bytes.findIndex((byte) => byte === CR || byte === LF);
      line.push(end < 0 ? stroke : { ...stroke, bytes: bytes.subarray(0, end + 1), pauseMs: 0 });
      if (end < 0) continue;
      const rest = bytes.subarray(end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1));
      if (rest.length > 0) this.#strokes.unshift({ ...stroke, bytes: rest });
      break;
    }
    return line;
  }

  takeAll(): Stroke[] {
    return this.#strokes.splice(0);
  }
}
