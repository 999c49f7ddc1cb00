/** Matches what a caller wrote with a menu's labels. */
import type { PairmuxError } from "../../system/errors.ts";
import { notDelivered } from "../delivery/refusals.ts";

const MOST_LISTED = 50;

function folded(text: string): string {
  return text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

function indexesOf(labels: string[], test: (label: string) => boolean): number[] {
  return labels.flatMap((label, at) => test(label) ? [at] : []);
}

/** The labels that `wanted` spells in full. Letter case counts only between labels that differ in it. */
export function wholeMatches(labels: string[], wanted: string): number[] {
  const exact = indexesOf(labels, (label) => label === wanted.trim());
  if (exact.length > 0) return exact;
  const like = indexesOf(labels, (label) => folded(label) === folded(wanted));
  // A dialog shows each option's tag, which is often a number, before its words.
  return like.length > 0
    ? like
    : indexesOf(labels, (label) => folded(label).replace(/^\d+ /, "") === folded(wanted));
}

/** The labels that `wanted` may mean. It is a choice only if there is just one. */
function matches(labels: string[], wanted: string): number[] {
  const whole = wholeMatches(labels, wanted);
  const part = folded(wanted);
  if (whole.length > 0 || !/[\p{L}\p{N}]/u.test(part)) return whole;
  // A lone letter is meant as a key, so `s` is no part of `yes`.
  const has = (label: string): boolean =>
    /^[a-z\d]$/.test(part)
      ? label.split(" ").some((word) => word.startsWith(part))
      : label.includes(part);
  return indexesOf(labels, (label) => has(folded(label)));
}

/** The index of the one label that `wanted` means. It refuses if there is none, or several. */
export function resolve(labels: string[], wanted: string): number {
  const found = matches(labels, wanted);
  if (found.length === 1) return found[0]!;
  if (found.length > 1) throw ambiguous(wanted, found.map((at) => labels[at]!));
  const name = JSON.stringify(wanted.slice(0, 80));
  throw notDelivered("E_BAD_ARGS", `no option is ${name}; the options are ${listed(labels)}`);
}

export function ambiguous(wanted: string, meanings: string[]): PairmuxError {
  return notDelivered("E_BAD_ARGS", `${JSON.stringify(wanted)} may mean ${listed(meanings)}`);
}

export function listed(labels: string[]): string {
  const shown = labels.slice(0, MOST_LISTED).map((label) => JSON.stringify(label)).join(", ");
  return labels.length > MOST_LISTED ? `${shown} and ${labels.length - MOST_LISTED} more` : shown;
}
