import { type CharSet, clip, complement, contains, type Range, union, WORD } from "./char_set.ts";
import type { Assertion, Syntax } from "./syntax.ts";

// Within these, a pattern is clear of every limit that re2js sets on size and nesting.
const MAX_LENGTH = 2000;
const MAX_DEPTH = 20;

/** A group's opening, a bracketed class, an escape or one character. */
const TOKEN = /\(\?:|\[\^?(?:\\.|[^\\[\]])+\]|\\x[\da-f]{2}|\\.|./suy;
const REPEAT = /(?:[*+?]|\{(0|[1-9]\d{0,2})(,([1-9]\d{0,2})?)?\})\??/y;
const CLASS_MEMBER = /(\\x[\da-f]{2}|\\.|.)(?:-(\\x[\da-f]{2}|\\.|.))?/gsu;
const ESCAPED_PUNCTUATION = /^\\[ -/:-@[-`{-~]$/;

const ASSERTIONS = new Map<string, Assertion>([
  ["^", "line-start"],
  ["$", "line-end"],
  ["\\b", "word-edge"],
  ["\\B", "no-word-edge"],
]);
const PERL_CLASSES = new Map<string, CharSet>([
  ["\\d", [[0x30, 0x39]]],
  ["\\s", [[0x09, 0x0a], [0x0c, 0x0d], [0x20, 0x20]]],
  ["\\w", WORD],
]);

/** Thrown on anything that is left to re2js, valid or not. */
class Uncommon extends Error {}

/**
 * Parses the everyday part of RE2's syntax, to spare the 8 ms that loading re2js takes. Returns
 * `undefined` for all else, faulty patterns included.
 */
export function parseCommon(source: string, ignoreCase: boolean): Syntax | undefined {
  if (source.length > MAX_LENGTH) return undefined;
  let at = source.startsWith("(?i)") ? "(?i)".length : 0;
  const folded = ignoreCase || at > 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    const found = token.exec(source);
    if (found) at = token.lastIndex;
    return found;
  }

  function group(depth: number): Syntax {
    if (depth > MAX_DEPTH) throw new Uncommon();
    const branches: Syntax[][] = [[]];
    let token: string | undefined;
    while ((token = take(TOKEN)?.[0]) && token !== ")") {
      if (token === "|") {
        branches.push([]);
        continue;
      }
      const part = token.startsWith("(") ? group(depth + 1) : atom(token, folded);
      const repeat = take(REPEAT);
      branches.at(-1)!.push(repeat ? repeated(part, repeat) : part);
    }
    if ((token === ")") !== (depth > 0)) throw new Uncommon();
    return { kind: "choice", parts: branches.map((parts) => ({ kind: "sequence", parts })) };
  }

  try {
    return group(0);
  } catch (error) {
    if (error instanceof Uncommon) return undefined;
    throw error;
  }
}

function repeated(part: Syntax, [[sign], least, comma, most]: RegExpExecArray): Syntax {
  if (least === undefined) {
    return { kind: "repeat", part, min: sign === "+" ? 1 : 0, max: sign === "?" ? 1 : Infinity };
  }
  const min = Number(least);
  const max = comma ? Number(most ?? Infinity) : min;
  if (part.kind !== "char" || min > max) throw new Uncommon();
  return { kind: "repeat", part, min, max };
}

function atom(token: string, folded: boolean): Syntax {
  const assertion = ASSERTIONS.get(token);
  if (assertion) return { kind: assertion };
  if (token === ".") return { kind: "char", set: complement([]) };
  if ("*+?{[".includes(token)) throw new Uncommon();
  if (!token.startsWith("[")) return { kind: "char", set: member([token], folded) };

  const negated = token.startsWith("[^");
  const members = [...token.slice(negated ? 2 : 1, -1).matchAll(CLASS_MEMBER)];
  if (members.length === 0) throw new Uncommon();
  const set = union(members.flatMap(([, first, last]) => member([first!, last], folded)));
  return { kind: "char", set: negated ? complement(set) : set };
}

/** The set of a character, of a range of them, or of an escape such as `\d`. */
function member([first, last]: [string, string?], folded: boolean): CharSet {
  const named = last === undefined ? PERL_CLASSES.get(first.toLowerCase()) : undefined;
  const plain = named ?? [range(first, last ?? first)];
  const set = folded ? withOtherCases(plain) : plain;
  return named && !PERL_CLASSES.has(first) ? complement(set) : set;
}

function range(first: string, last: string): Range {
  const low = literal(first);
  const high = literal(last);
  if (low > high) throw new Uncommon();
  return [low, high];
}

function literal(token: string): number {
  if (!token.startsWith("\\")) return token.codePointAt(0)!;
  // `--fixed` escapes many characters as `\x2d`.
  if (token.length === 4) return parseInt(token.slice(2), 16);
  if (!ESCAPED_PUNCTUATION.test(token)) throw new Uncommon();
  return token.charCodeAt(1);
}

function withOtherCases(set: CharSet): CharSet {
  if (set.at(-1)![1] > 0x7f) throw new Uncommon();
  const letters = [...clip(set, [0x41, 0x5a]), ...clip(set, [0x61, 0x7a])];
  const both = union([...set, ...letters.map(([low, high]): Range => [low ^ 0x20, high ^ 0x20])]);
  const beyondAscii: Range[] = [];
  if (contains(both, 0x73)) beyondAscii.push([0x17f, 0x17f]); // s and the long s
  if (contains(both, 0x6b)) beyondAscii.push([0x212a, 0x212a]); // k and the Kelvin sign
  return [...both, ...beyondAscii];
}
