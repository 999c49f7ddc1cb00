import type { Input, InputStep } from "../../protocol/messages.ts";
import type { Size } from "../../protocol/state.ts";
import { badArgs } from "../../system/errors.ts";
import { encode } from "../../system/text.ts";
import { keyBytes } from "../../protocol/keys.ts";

export interface InputModes {
  applicationCursor: boolean;
  bracketedPaste: boolean;
  mouse: boolean;
  sgrMouse: boolean;
}

/** Bytes to write in one go, and how long to leave the program before any more. */
export interface Stroke {
  bytes: Uint8Array;
  pauseMs: number;
}

/** Some programs take an Enter that follows a paste closely as part of it. */
const AFTER_PASTE_MS = 200;
/** Bytes that follow Escape closely would read as Alt and a key. */
const AFTER_ESCAPE_MS = 120;
/** Programs that treat each read as one key press would miss a second key in it. */
const BETWEEN_KEYS_MS = 5;
const WHEEL_UP = 64;
const WHEEL_DOWN = 65;

/** Turns input into what a terminal in these modes would send. Throws before anything is typed. */
export function strokesFor(input: Input, screen: InputModes & Size): Stroke[] {
  return stepsOf(input).flatMap((step) => strokesOfStep({ ...step, paste: input.paste }, screen));
}

function stepsOf(input: Input): InputStep[] {
  return [...input.steps ?? [], input];
}

function strokesOfStep(input: Input, screen: InputModes & Size): Stroke[] {
  const strokes: Stroke[] = [];
  const add = (text: string, pauseMs: number): number =>
    strokes.push({ bytes: encode(text), pauseMs });
  const { text, paste, keys, click, scroll, enter } = input;
  // In one write, so that the program is never seen waiting between a line and its Enter.
  if (text && enter && !(paste || keys?.length || click || scroll)) {
    return [{ bytes: encode(text + "\r"), pauseMs: 0 }];
  }
  if (text) {
    add(paste && screen.bracketedPaste ? bracketed(text) : text, paste ? AFTER_PASTE_MS : 0);
  }
  for (const key of keys ?? []) {
    const bytes = keyBytes(key, screen.applicationCursor);
    add(bytes, bytes === "\x1b" ? AFTER_ESCAPE_MS : BETWEEN_KEYS_MS);
  }
  for (const bytes of mouseReports(input, screen)) strokes.push({ bytes, pauseMs: 0 });
  if (enter) add("\r", 0);
  return strokes;
}

/** The part of some input that a terminal would show if it echoed it. */
export function echoedText(input: Input): string {
  return stepsOf(input).map(({ text = "", keys = [], enter }) => {
    const typed = keys.map((key) => keyBytes(key)).filter((bytes) => /^(\r|\P{Cc})$/u.test(bytes));
    return text + typed.join("") + (enter ? "\r" : "");
  }).join("").replace(/\r+$/, "");
}

/** An end marker inside the text would let the rest run as key presses. */
function bracketed(text: string): string {
  // deno-lint-ignore no-control-regex
  return `\x1b[200~${text.replace(/\x1b+\[201~/g, "[201~")}\x1b[201~`;
}

function mouseReports({ click, scroll }: Input, screen: InputModes & Size): Uint8Array[] {
  if (!click && !scroll) return [];
  if (!screen.mouse) throw badArgs("the program has not asked for the mouse; use --key");
  const [column, row] = click ?? [Math.ceil(screen.columns / 2), Math.ceil(screen.rows / 2)];
  if (column > screen.columns || row > screen.rows) {
    throw badArgs(`${column},${row} is outside the ${screen.columns}x${screen.rows} screen`);
  }
  if (!screen.sgrMouse && Math.max(column, row) > 223) {
    throw badArgs("the program's mouse protocol reaches only column and row 223");
  }
  const report = (button: number, release = false): Uint8Array =>
    screen.sgrMouse
      ? encode(`\x1b[<${button};${column};${row}${release ? "m" : "M"}`)
      : Uint8Array.of(0x1b, 0x5b, 0x4d, 32 + (release ? 3 : button), 32 + column, 32 + row);
  const wheel = report((scroll ?? 0) < 0 ? WHEEL_UP : WHEEL_DOWN);
  return [
    ...click ? [report(0), report(0, true)] : [],
    ...Array(Math.abs(scroll ?? 0)).fill(wheel),
  ];
}
