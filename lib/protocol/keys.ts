import { badArgs } from "../system/errors.ts";

const ALIASES: Record<string, string> = {
  return: "enter",
  cr: "enter",
  kpenter: "enter",
  esc: "escape",
  backspace: "bspace",
  bs: "bspace",
  delete: "dc",
  del: "dc",
  insert: "ic",
  ins: "ic",
  pageup: "ppage",
  pgup: "ppage",
  pagedown: "npage",
  pgdn: "npage",
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
};

const PLAIN: Record<string, string> = {
  enter: "\r",
  tab: "\t",
  btab: "\x1b[Z",
  escape: "\x1b",
  space: " ",
  bspace: "\x7f",
};

/** Keys sent as `CSI letter`, or `SS3 letter` to a program that asked for that. */
const ARROWS: Record<string, string> = { up: "A", down: "B", right: "C", left: "D" };
const LOW_FUNCTION_KEYS: Record<string, string> = { f1: "P", f2: "Q", f3: "R", f4: "S" };

/** Keys sent as `CSI number ~`, as the tmux and screen terminfo entries have them. */
const NUMBERED: Record<string, number> = {
  ...{ home: 1, ic: 2, dc: 3, end: 4, ppage: 5, npage: 6 },
  ...{ f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 },
};

/** What Control makes of keys that have no control code of their own. */
const WITH_CONTROL: Record<string, string> = {
  ...{ "2": "\0", "8": "\x7f", "?": "\x7f", "/": "\x1f", "-": "\x1f" },
  ...{ "\x7f": "\b", "\r": "\r", "\t": "\t" },
};

const MODIFIER = /^(?:(c|ctrl|control)[-+]|(\^)|(m|alt|meta|option)[-+]|(s|shift)[-+])(?=.)/iu;

function lookUp<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The bytes that a terminal sends for a key, named as tmux does or as `ctrl+c`. */
export function keyBytes(key: string, applicationCursor = false): string {
  let rest = key.length > 1 ? key.trim() : key;
  let control = false, meta = false, shift = false;
  for (let match; (match = MODIFIER.exec(rest)); rest = rest.slice(match[0].length)) {
    if (match[3]) meta = true;
    else if (match[4]) shift = true;
    else control = true;
  }
  // The keypad types what its keys show.
  rest = rest.replace(/^kp(?=[-+*/.\d]$)/i, "");
  const spelled = rest.toLowerCase().replace(/(?<=\w)[-_ ](?=\w)/g, "");
  const name = lookUp(ALIASES, spelled) ?? spelled;
  const modifiers = 1 + (shift ? 1 : 0) + (meta ? 2 : 0) + (control ? 4 : 0);

  const letter = lookUp(ARROWS, name) ?? lookUp(LOW_FUNCTION_KEYS, name) ??
    (modifiers > 1 ? lookUp({ home: "H", end: "F" }, name) : undefined);
  if (letter && modifiers > 1) return `\x1b[1;${modifiers}${letter}`;
  if (letter) return (applicationCursor || name in LOW_FUNCTION_KEYS ? "\x1bO" : "\x1b[") + letter;
  const number = lookUp(NUMBERED, name);
  if (number) return `\x1b[${number}${modifiers > 1 ? `;${modifiers}` : ""}~`;

  let bytes = lookUp(PLAIN, shift && name === "tab" ? "btab" : name);
  if (bytes === undefined && [...rest].length === 1) bytes = shift ? rest.toUpperCase() : rest;
  if (bytes !== undefined && control) bytes = withControl(bytes);
  if (bytes !== undefined) return meta ? "\x1b" + bytes : bytes;
  throw badArgs(
    `unknown key "${key}": a key is one character, or Enter, Tab, BTab, Escape, Space, BSpace, ` +
      "Up, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete or F1 to F12, after any " +
      "of C-, M- and S-; words go in --text",
  );
}

function withControl(bytes: string): string | undefined {
  if (/^[a-z@[\\\]^_ ]$/i.test(bytes)) return String.fromCharCode(bytes.charCodeAt(0) & 0x1f);
  if (/^[3-7]$/.test(bytes)) return String.fromCharCode(0x18 + Number(bytes));
  return lookUp(WITH_CONTROL, bytes);
}
