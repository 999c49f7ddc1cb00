import { type CharSet, complement, type Range, union } from "./char_set.ts";
import { PatternError } from "./pattern_error.ts";
import type { Syntax } from "./syntax.ts";

/** A node of re2js's simplified tree. It isn't public API, which is why the version is exact. */
interface Re2Node {
  constructor: { Op: Record<number, string> };
  op: number;
  flags: number;
  runes: ArrayLike<number>;
  subs: Re2Node[];
}

const FOLD_CASE = 1;
const MAX_UNICODE_CLASSES = 500;
const MAX_FOLDED_CODE_POINTS = 2_000_000;
const LAST_CASED_CODE_POINT = 0x1e943;

/** Parses any RE2 pattern with re2js, or throws a `PatternError`. */
export async function parseRe2(source: string, ignoreCase: boolean): Promise<Syntax> {
  refuseCostlyClasses(source, ignoreCase);
  const { RE2JS, RE2JSSyntaxException, RE2Set } = await import("../vendor/re2js.js");

  // A set parses what is added to it, and compiles nothing until it is asked to match.
  function parse(text: string, folded: boolean): Re2Node {
    const set = new RE2Set(RE2Set.UNANCHORED, folded ? RE2JS.CASE_INSENSITIVE : 0);
    set.add(text);
    return set.regexps[0] as Re2Node;
  }

  // re2js keeps its folding tables private, but spells them out in a negated class.
  const casesOf = (codePoint: number) =>
    complement(setOf(parse(`[^\\x{${codePoint.toString(16)}}]`, true)));

  try {
    return translate(parse(source, ignoreCase), casesOf);
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    throw new PatternError(explain(error.getDescription(), error.getPattern() ?? ""));
  }
}

/** re2js copies a table for each `\p` and folds a range one code point at a time, without limit. */
function refuseCostlyClasses(source: string, ignoreCase: boolean): void {
  let tables = 0;
  let folded = 0;
  const end = String.raw`(\\x\{\p{AHex}+\}|\\.|.)`;
  const valueOf = (text: string) =>
    text.startsWith("\\x{") ? parseInt(text.slice(3), 16) : text.codePointAt(0)!;
  for (const [, first, last] of source.matchAll(new RegExp(`${end}(?=-${end}|)`, "gsu"))) {
    if (first === "\\p" || first === "\\P") tables++;
    if (!last) continue;
    folded += Math.max(0, Math.min(valueOf(last), LAST_CASED_CODE_POINT) - valueOf(first!));
  }
  if (tables > MAX_UNICODE_CLASSES) {
    throw new PatternError(`the pattern has more than ${MAX_UNICODE_CLASSES} Unicode classes`);
  }
  if (folded > MAX_FOLDED_CODE_POINTS && (ignoreCase || /\(\?[msU]*i/.test(source))) {
    throw new PatternError("the pattern has too many wide ranges to ignore their case");
  }
}

function explain(fault: string, fragment: string): string {
  if (/^\(\?<?[=!]/.test(fragment) && !fault.startsWith("missing")) {
    return "RE2 has no look-around, such as (?=…), (?!…), (?<=…) or (?<!…)";
  }
  if (/^\\[1-9gk]$|^\(\?P=?$/.test(fragment)) return "RE2 has no back-references, such as \\1";
  if (!fragment) return fault;
  return `${fault}: ${fragment.length > 60 ? `${fragment.slice(0, 60)}…` : fragment}`;
}

function setOf({ runes }: Re2Node): CharSet {
  const ranges: Range[] = [];
  for (let at = 0; at < runes.length; at += 2) ranges.push([runes[at]!, runes[at + 1]!]);
  return union(ranges);
}

function translate(root: Re2Node, casesOf: (codePoint: number) => CharSet): Syntax {
  // A counted repeat arrives as many references to one node, which is translated once.
  const translated = new Map<Re2Node, Syntax>();
  const cases = new Map<number, CharSet>();

  function literal(codePoint: number, folded: boolean): Syntax {
    if (!folded || codePoint < 0x41) return { kind: "char", set: [[codePoint, codePoint]] };
    if (!cases.has(codePoint)) cases.set(codePoint, casesOf(codePoint));
    return { kind: "char", set: cases.get(codePoint)! };
  }

  function visit(node: Re2Node): Syntax {
    if (!translated.has(node)) {
      const parts: Syntax[] = [];
      for (const sub of node.subs) parts.push(visit(sub));
      translated.set(node, combine(node, parts));
    }
    return translated.get(node)!;
  }

  function combine(node: Re2Node, parts: Syntax[]): Syntax {
    const op = node.constructor.Op[node.op];
    switch (op) {
      case "LITERAL": {
        const folded = (node.flags & FOLD_CASE) !== 0;
        return { kind: "sequence", parts: Array.from(node.runes, (rune) => literal(rune, folded)) };
      }
      case "CHAR_CLASS":
        return { kind: "char", set: setOf(node) };
      case "NO_MATCH":
        return { kind: "char", set: [] };
      case "ANY_CHAR":
      case "ANY_CHAR_NOT_NL":
        return { kind: "char", set: complement([]) };
      case "BEGIN_LINE":
      case "BEGIN_TEXT":
        return { kind: "line-start" };
      case "END_LINE":
      case "END_TEXT":
        return { kind: "line-end" };
      case "WORD_BOUNDARY":
        return { kind: "word-edge" };
      case "NO_WORD_BOUNDARY":
        return { kind: "no-word-edge" };
      case "STAR":
        return { kind: "repeat", part: parts[0]!, min: 0, max: Infinity };
      case "PLUS":
        return { kind: "repeat", part: parts[0]!, min: 1, max: Infinity };
      case "QUEST":
        return { kind: "repeat", part: parts[0]!, min: 0, max: 1 };
      case "EMPTY_MATCH":
      case "CAPTURE":
      case "CONCAT":
        return { kind: "sequence", parts };
      case "ALTERNATE":
        return { kind: "choice", parts };
      default:
        throw new Error(`Cannot translate the pattern: re2js gave an unknown node, ${op}`);
    }
  }

  return visit(root);
}
