import { decode, encode } from "../../system/text.ts";
import type { Redactor } from "./redactor.ts";

/** Masks a stream of settled lines, in which a value may lie across the split of a long line. */
export class LineMasker {
  /** The end of a split line that could begin a value. It moves to the start of the next line. */
  #carried = "";

  constructor(readonly redactor: Redactor) {}

  /** Gives as many lines as it takes. */
  lines(bytes: Uint8Array, continues: boolean): Uint8Array {
    const { redactor } = this;
    if (!redactor.active) return bytes;
    const text = this.#carried + decode(bytes.subarray(0, -1));
    const end = continues ? redactor.decidedLength(text) : text.length;
    this.#carried = text.slice(end);
    return encode(redactor.mask(text.slice(0, end)) + "\n");
  }

  /** Masks the text that follows those lines and has yet to settle. */
  pending(text: string): string {
    return this.redactor.maskUnfinished(this.#carried + text);
  }
}
