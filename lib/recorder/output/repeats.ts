import { KIB } from "../../system/limits.ts";
import { decode } from "../../system/text.ts";

const LONGEST_FRAME = 8 * KIB;
/** It sets modes and colours, and draws only after it has put the cursor in a fixed place. */
// deno-lint-ignore no-control-regex
const FRAME = /^(\x1b\[[?\d; ]*[hlmqJ]|\x1b\(B)*(\x1b\[[\d;]*H|$)/;

/** Many full-screen programs draw the same frame at every tick of a clock, which is no activity. */
export class Repeats {
  #last: string | undefined;

  /** Whether this output leaves the screen as the last did. */
  isRepeat(bytes: Uint8Array, onAlternateScreen: boolean): boolean {
    const last = this.#last;
    this.#last = onAlternateScreen && bytes.length <= LONGEST_FRAME ? decode(bytes) : undefined;
    return last !== undefined && last === this.#last && FRAME.test(last);
  }
}
