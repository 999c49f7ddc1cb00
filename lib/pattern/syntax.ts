import type { CharSet } from "./char_set.ts";

export type Assertion = "line-start" | "line-end" | "word-edge" | "no-word-edge";

/**
 * A parsed pattern, reduced to what decides where a match can end: captures and greed are gone,
 * and case folding is spelled out in the sets. Subtrees may be shared.
 */
export type Syntax =
  | { kind: "char"; set: CharSet }
  | { kind: Assertion }
  | { kind: "sequence"; parts: Syntax[] }
  | { kind: "choice"; parts: Syntax[] }
  | { kind: "repeat"; part: Syntax; min: number; max: number };

/** True only if every match begins at the start of the line. */
export function isAnchored(node: Syntax): boolean {
  if (node.kind === "choice") return node.parts.every(isAnchored);
  if (node.kind === "sequence") return node.parts.length > 0 && isAnchored(node.parts[0]!);
  return node.kind === "line-start";
}

/** A bound on the bytes of UTF-8 in a match, which may be `Infinity`. */
export function longestMatch(node: Syntax): number {
  if (node.kind === "char") return 4;
  if (node.kind === "repeat") {
    return node.max === Infinity ? Infinity : node.max && node.max * longestMatch(node.part);
  }
  if (node.kind !== "sequence" && node.kind !== "choice") return 0;
  let longest = 0;
  for (const part of node.parts) {
    const length = longestMatch(part);
    longest = node.kind === "sequence" ? longest + length : Math.max(longest, length);
  }
  return longest;
}
