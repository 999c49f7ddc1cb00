/** Keeps to one label for each option, though some show a hint only while they are selected. */
export class SteadyLabels {
  readonly #firstSeenAs = new Map<string, string>();

  /** A frame's labels, with those that were in the frame before as they were there. */
  of(shown: string[], before: string[]): string[] {
    const labels = shown.map((label) => this.#firstSeenAs.get(label) ?? label);
    return labels.map((label, at) => {
      if (before.includes(label)) return label;
      // Elsewhere in the list, `Node (LTS)` is another option than `Node`.
      const isInPlace = (was: number): boolean =>
        was === at || [-1, 1].some((side) => before[was + side] === (labels[at + side] ?? ""));
      const earlier = before.find((other, was) =>
        !labels.includes(other) && differByHint(label, other) && isInPlace(was)
      );
      if (earlier) this.#firstSeenAs.set(label, earlier);
      return earlier ?? label;
    });
  }
}

function differByHint(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return long.startsWith(short) && /^ [^\p{L}\p{N}]/u.test(long.slice(short.length));
}
