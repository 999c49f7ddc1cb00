/** How each kind of value is read. Each parser throws an `Error` that says what is expected. */
import { keyBytes } from "../../protocol/keys.ts";
import type { Size } from "../../protocol/state.ts";
import {
  KIB,
  MAX_INPUT_BYTES,
  MAX_NOTE_BYTES,
  MAX_PATTERN_BYTES,
  MIN_JOURNAL_BYTES,
} from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import { NAME, NAME_RULE, namesTerminal } from "../../client/connect/terminal_key.ts";
import { parseDuration, parseRange, parseSize, parseWhole } from "./quantities.ts";

function limited(text: string, bytes: number, limit: string): string {
  if (text.length > bytes || text.length * 3 > bytes && byteLength(text) > bytes) {
    throw new Error(`it is over the limit of ${limit}`);
  }
  return text;
}

function filled(text: string): string {
  if (text.trim() === "") throw new Error("it is empty");
  return text;
}

/** Case is kept, since tmux's own `wait-for` keeps it. */
function channel(text: string): string {
  if (!NAME.test(text.trim())) throw new Error(`use ${NAME_RULE}`);
  return text.trim();
}

function name(text: string): string {
  if (!namesTerminal(text.trim())) throw new Error(`use ${NAME_RULE}`);
  return text.trim().toLowerCase();
}

function pair(text: string, separator: RegExp, example: string): [string, string] {
  const parts = text.split(separator);
  if (parts.length !== 2) throw new Error(`write it as ${example}`);
  return parts as [string, string];
}

function address(text: string): { host: string; port: number } {
  const [, host, port] = /^(?:(\[[\da-f:.]+\]|[\w.-]*):)?(\d+)$/i.exec(text.trim()) ?? [];
  if (!port) throw new Error("write PORT or HOST:PORT, such as 3000 or [::1]:3000");
  return {
    host: host?.replace(/[[\]]/g, "").toLowerCase() || "localhost",
    port: parseWhole(port, 1, 65535),
  };
}

function url(given: string): URL {
  const text = given.trim();
  const whole = /^(localhost|[\d.]+|\[[\da-f:]+\]|[\w.-]+(?=:\d))(:\d+)?(\/|$)/i.test(text)
    ? `http://${text}`
    : text;
  if (/^https?:\/\/\S+$/i.test(whole) && URL.canParse(whole)) return new URL(whole);
  throw new Error("write an http or https URL, such as http://localhost:3000/health");
}

export const YES = ["true", "yes", "1"];
const NO = ["false", "no", "0"];

function isWord(text: string, word: string): boolean {
  return text.trim().toLowerCase() === word;
}

/** One item of `input`. */
export interface Step {
  text?: string;
  key?: string[];
  click?: [column: number, row: number];
  scroll?: number;
  enter?: boolean;
}

const PARSERS = {
  switch: (text: string): boolean => {
    const word = text.toLowerCase();
    if (!YES.includes(word) && !NO.includes(word)) throw new Error("it is true or false");
    return YES.includes(word);
  },
  text: filled,
  path: filled,
  words: (text: string): string[] => text.toLowerCase().split(/[\s,]+/).filter(Boolean),
  input: (text: string): string => limited(text, MAX_INPUT_BYTES, "16 MiB"),
  label: (text: string): string => limited(filled(text), KIB, "1 KiB"),
  note: (text: string): string => limited(filled(text), MAX_NOTE_BYTES, "16 KiB"),
  pattern: (text: string): string => limited(text, MAX_PATTERN_BYTES, "64 KiB"),
  name,
  names: (text: string): string[] => [...new Set(text.replace(/,\s*$/, "").split(",").map(name))],
  channel,
  key: (text: string): string => (keyBytes(text), text),
  /** A step is an object, which `resolveArgs` takes apart. No text is one. */
  step: (): Step => {
    throw new Error('write a list of steps, such as [{"key":"Escape"},{"text":":wq"}]');
  },
  count: (text: string): number => parseWhole(text, 0),
  positive: (text: string): number => parseWhole(text, 1),
  steps: (text: string): number => parseWhole(text, -1000, 1000),
  /** `Infinity` is the latest. */
  commandId: (text: string): number => isWord(text, "last") ? Infinity : parseWhole(text, 1),
  duration: parseDuration,
  deadline: (text: string): number => isWord(text, "none") ? Infinity : parseDuration(text),
  quiet: (text: string): number => parseDuration(/^\s*[\d.]+\s*$/.test(text) ? `${text}ms` : text),
  bytes: (text: string): number => {
    if (parseSize(text) < 4) throw new Error("it must be at least 4 bytes, to fit a character");
    return parseSize(text);
  },
  cap: (text: string): number => {
    const bytes = parseSize(text);
    if (bytes > 0 && bytes < MIN_JOURNAL_BYTES) {
      throw new Error("the least is 64KiB, or 0 for no cap");
    }
    return bytes;
  },
  range: parseRange,
  screen: (text: string): Size => {
    const [columns, rows] = pair(text, /[x×*]/i, "COLSxROWS, such as 80x24");
    return { columns: parseWhole(columns, 10, 1000), rows: parseWhole(rows, 2, 1000) };
  },
  cell: (text: string): [number, number] => {
    const [column, row] = pair(text, /,/, "COL,ROW, such as 10,3");
    return [parseWhole(column, 1), parseWhole(row, 1)];
  },
  address,
  url,
};

export type Kind = keyof typeof PARSERS;
export type ValueOf<K extends Kind> = ReturnType<(typeof PARSERS)[K]>;

export function parseValue(kind: Kind, text: string): unknown {
  return PARSERS[kind](text);
}
