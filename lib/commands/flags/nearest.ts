/** The candidate that a mistyped word is most like, if any is like it. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const typed = word.slice(0, 64).toLowerCase();
  const distances = candidates.map((candidate) =>
    typed.length > 1 && (candidate.startsWith(typed) || typed.startsWith(candidate))
      ? 1.5
      : distance(typed, candidate)
  );
  const least = Math.min(...distances);
  return least <= Math.max(2, typed.length / 2) ? candidates[distances.indexOf(least)] : undefined;
}

/** Edits between two words, where swapping neighbours is one. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const above = rows[i - 1]!;
    const row = rows[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
        ? rows[i - 2]?.[j - 2]
        : undefined;
      const replaced = above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min(above[j]! + 1, row[j - 1]! + 1, replaced, (swapped ?? Infinity) + 1);
    }
  }
  return rows[a.length]![b.length]!;
}
