import type { Input, InputStep } from "../../protocol/messages.ts";
import type { Size } from "../../protocol/state.ts";
import { badArgs } from "../../system/errors.ts";
import { concat, encode } from "../../system/text.ts";
import { keyBytes } from "../../protocol/keys.ts";
import type { Modes } from "../../shape/modes.ts";
import { isPaste } from "./input_lines.ts";
import type { Reader } from "./readers.ts";

/** Bytes to write in one go, and how long to leave the program before any more. */
export interface Stroke {
  bytes: Uint8Array;
  pauseMs: number;
  /** It is text, and not a control key or the mouse. */
  isText?: boolean;
}

/** Bytes that follow Escape closely would read as Alt and a key. */
const AFTER_ESCAPE_MS = 120;
/** Where it can't be seen that a key has been read, this keeps the next out of the same read. */
const BETWEEN_KEYS_MS = 5;
const ENTER: Stroke = { bytes: encode("\r"), pauseMs: BETWEEN_KEYS_MS };
const WHEEL_UP = 64;
const WHEEL_DOWN = 65;
/** Lines that an editor would change as they are typed: it indents, and a blank line ends a block. */
const BLOCK = /\n[ \t\n]+\S|[:([{] *\n./;
const QUOTE_NEXT = "\x16";

/** The terminal, and the program that reads it. */
type Target = Modes & Size & { reader?: Reader };

/** Turns input into what a terminal in these modes would send. Throws before anything is typed. */
export function strokesFor(input: Input, screen: Target): Stroke[] {
  const { paste } = input;
  const strokes: Stroke[] = [];
  for (
    const stroke of stepsOf(input).flatMap((step) => strokesOfStep({ ...step, paste }, screen))
  ) {
    const last = strokes.at(-1);
    // In one write, so that the program is never seen waiting between a line and its Enter.
    if (
      last?.isText && !paste && !isPaste(last.bytes) && last.bytes.at(-1) !== 13 && isEnter(stroke)
    ) {
      strokes[strokes.length - 1] = {
        ...stroke,
        bytes: concat([last.bytes, stroke.bytes]),
        isText: true,
      };
    } else strokes.push(stroke);
  }
  return strokes;
}

function stepsOf(input: Input): InputStep[] {
  return [...input.steps ?? [], input];
}

function strokesOfStep(input: Input, screen: Target): Stroke[] {
  const strokes: Stroke[] = [];
  const { text, keys, enter } = input;
  if (text) strokes.push(...textStrokes(text, input, screen));
  for (const key of keys ?? []) {
    const bytes = keyBytes(key, screen.applicationCursor);
    const pauseMs = bytes === "\x1b" ? AFTER_ESCAPE_MS : BETWEEN_KEYS_MS;
    strokes.push({ bytes: encode(bytes), pauseMs, isText: /^\P{Cc}$/u.test(bytes) });
  }
  for (const bytes of mouseReports(input, screen)) strokes.push({ bytes, pauseMs: 0 });
  if (enter) strokes.push(ENTER);
  return strokes;
}

export function isEnter({ bytes, isText }: Stroke): boolean {
  return !isText && bytes.length === 1 && bytes[0] === 13;
}

/** Parts a line from its Enter again, for a program that can't take them in one read. */
export function withEnterApart(stroke: Stroke): Stroke[] {
  const { bytes, isText } = stroke;
  if (!isText || bytes.length < 2 || bytes.at(-1) !== 13) return [stroke];
  return [{ bytes: bytes.subarray(0, -1), pauseMs: 0, isText }, ENTER];
}

function textStrokes(text: string, { paste, enter }: Input, target: Target): Stroke[] {
  const asText = (text: string): Stroke => ({ bytes: encode(text), pauseMs: 0, isText: true });
  if (paste) return [asText(target.bracketedPaste ? bracketed(text) : text)];
  if (takesBlockAsPaste(target) && BLOCK.test(text)) {
    // A newline in a paste submits nothing, so an Enter does the work of the last.
    const submits = !enter && text.endsWith("\n");
    return [asText(bracketed(text)), ...submits ? [ENTER] : []];
  }
  // Among several lines a tab is indentation, and not a request for completions.
  const quotesTabs = target.reader === "readline" && /\n./.test(text);
  return [asText(quotesTabs ? text.replaceAll("\t", `${QUOTE_NEXT}\t`) : text)];
}

/**
 * Editors that indent draw their own rows, which shows even beyond ssh. readline and the shells don't
 * indent, and would hand a paste over as one line, which sqlite3 and gdb can't take.
 */
function takesBlockAsPaste(target: Target): boolean {
  const { reader = "shell", bracketedPaste, alternateScreen, hidesCursorToDraw } = target;
  if (!bracketedPaste || alternateScreen || reader === "shell" || reader === "lines") return false;
  return hidesCursorToDraw || reader === "keys" || reader === "repl";
}

/** The part of some input that a terminal would show if it echoed it. */
export function echoedText(input: Input): string {
  return stepsOf(input).map(({ text = "", keys = [], enter }, at, steps) => {
    const typed = keys.map((key) => keyBytes(key)).filter((bytes) => /^(\r|\P{Cc})$/u.test(bytes));
    return text + typed.join("") + (enter && at < steps.length - 1 ? "\r" : "");
  }).join("");
}

/** An end marker inside the text would let the rest run as key presses. */
function bracketed(text: string): string {
  // deno-lint-ignore no-control-regex
  return `\x1b[200~${text.replace(/\x1b+\[201~/g, "[201~")}\x1b[201~`;
}

function mouseReports({ click, scroll }: Input, screen: Target): Uint8Array[] {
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
