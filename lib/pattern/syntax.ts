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
